import { CHATTER, EVERYDAY } from "../../scripture/query/chatter.ts";
import type { SearchResult } from "../../reports/search.ts";
import type { NoteIndex } from "../index.ts";
import { cluesOf, isWord, rarity } from "./clues.ts";
import { type FullText, withFullText } from "./full-text.ts";
import { rank, type Ranking } from "./rank.ts";
import { resultsOf } from "./results.ts";
import { numberedNotesOf } from "./numbered-notes.ts";

const MOST_NOTES = 3;

/**
 * Scores are measured in units of a word that only one note has, so one bar serves a vault of any size. Words that
 * no note has raise the bar too: they show that the prompt is about something else.
 */
function clearOnes(text: FullText, { clues, notes, scores, words, inNames }: Ranking): number[] {
  const [asked, unit] = [clues.filter(isWord).length, rarity(text, 1)];
  const bar = Math.max(3.2 * unit * Math.sqrt(asked), 0.7 * (scores[notes[0] ?? 0] ?? 0));
  const whole = clues.filter(isWord).reduce((sum, { weight }) => sum + weight, 0);
  return notes.slice(0, MOST_NOTES).filter((note, place) => {
    // The work in hand is much written about, so its words are not rare. A name that has them all is still clear.
    if (place === 0 && asked > 1 && words[note] === asked && (inNames[note] ?? 0) >= whole) return true;
    const hasEnoughWords = (words[note] ?? 0) >= Math.max(2, Math.min(asked / 2, 5));
    const isNamed = (inNames[note] ?? 0) >= unit * (asked === 1 ? 0.7 : 2);
    return (scores[note] ?? 0) >= bar && (hasEnoughWords || isNamed);
  });
}

/** Up to three notes that clearly bear on a prompt, best first. Most prompts get none. */
export const relevantTo = (index: NoteIndex, prompt: string): Promise<SearchResult[]> =>
  withFullText(index, (text) => {
    // A small number picks an option, or counts something.
    const clues = cluesOf(text, prompt.replace(/(?<!\S)\d\d?(?![\w.-]*\w)/g, ""), { idle: CHATTER });
    const everyday = new Set(text.termsOf([EVERYDAY])[0]);
    if (clues.every(({ terms }) => terms.every((term) => everyday.has(term)))) return [];
    const ranking = rank(text, clues);
    return resultsOf(
      { index, text, numbered: numberedNotesOf(index, text), ranking },
      clearOnes(text, ranking),
    );
  });
