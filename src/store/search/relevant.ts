import { sumOf } from "../../notes/group.ts";
import { asksForHistory } from "../../scripture/query/parse.ts";
import { EVERYDAY_WORDS, REQUEST_WORDS } from "../../scripture/query/words.ts";
import type { SearchResult } from "../../reports/search.ts";
import type { NoteIndex } from "../index.ts";
import { presentFirst, take } from "./present-first.ts";
import { isWord, queryTermsOf, rarity } from "./query-terms.ts";
import { type FullText, withFullText } from "./full-text.ts";
import { rank, type Ranking } from "./rank.ts";
import { resultsOf } from "./results.ts";
import { numberedNotesOf } from "./numbered-notes.ts";

const MOST_NOTES = 3;

/**
 * Those of the first notes whose score is high enough to offer them unasked.
 * Scores are measured in units of a word that only one note has, so one bar serves a vault of any size. Words that
 * no note has raise the bar too: they show that the prompt is about something else.
 */
function clearlyRelevant(
  text: FullText,
  { terms, scores, words, inNames }: Ranking,
  notes: readonly number[],
): number[] {
  const [asked, unit] = [terms.filter(isWord).length, rarity(text, 1)];
  const bar = Math.max(3.2 * unit * Math.sqrt(asked), 0.7 * (scores[notes[0] ?? 0] ?? 0));
  const whole = sumOf(terms.filter(isWord), ({ weight }) => weight);
  return notes.slice(0, MOST_NOTES).filter((note, place) => {
    // Many notes mention the current work, so its words are not rare. A note whose name has them all is still relevant.
    if (place === 0 && asked > 1 && words[note] === asked && (inNames[note] ?? 0) >= whole) return true;
    const hasEnoughWords = (words[note] ?? 0) >= Math.max(2, Math.min(asked / 2, 5));
    const isNamed = (inNames[note] ?? 0) >= unit * (asked === 1 ? 0.7 : 2);
    return (scores[note] ?? 0) >= bar && (hasEnoughWords || isNamed);
  });
}

/** Up to three notes that clearly bear on a prompt, best first. Most prompts get none. */
export const relevantTo = (index: NoteIndex, prompt: string): SearchResult[] =>
  withFullText(index, (text) => {
    // A small number in a prompt picks an option or counts something, and names no topic.
    const terms = queryTermsOf(text, prompt.replace(/(?<!\S)\d\d?(?![\w.-]*\w)/g, ""), {
      ignored: REQUEST_WORDS,
    });
    const everyday = new Set(text.stemsOf([EVERYDAY_WORDS])[0]);
    if (terms.every(({ stems }) => stems.every((stem) => everyday.has(stem)))) return [];
    const ranking = rank(text, terms);
    const best = clearlyRelevant(text, ranking, ranking.notes);
    if (best.length === 0) return [];
    const context = { index, text, numbered: numberedNotesOf(index, text), ranking };
    if (asksForHistory({ text: prompt })) return resultsOf(context, best);
    const present = clearlyRelevant(
      text,
      ranking,
      take(presentFirst(context, ranking.notes, MOST_NOTES), MOST_NOTES),
    );
    return resultsOf(context, present.length > 0 ? present : best);
  });
