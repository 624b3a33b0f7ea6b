import { sumOf } from "../../notes/group.ts";
import { sum } from "./catalog.ts";
import { isWord, type QueryTerm } from "./query-terms.ts";
import { type FullText, ROW } from "./full-text.ts";
import { FIRST_PASSAGE_ROW, NAMES_ROW } from "./passages.ts";

export interface Ranking {
  readonly terms: readonly QueryTerm[];
  /** The notes that match, best first. */
  readonly notes: readonly number[];
  /** By note: its score, and how many of the words it has. */
  readonly scores: Float64Array;
  readonly words: Uint8Array;
  /** By note: the weight of the terms that its names have, or that it defines. */
  readonly inNames: Float64Array;
  readonly rowScores: Float64Array;
}

/** BM25's k1. A whole note has room to repeat its subject, so repetition counts for longer there. */
const K_NOTE = 3;

/** A passage's k1 and weight. A question is answered in one place, which has many of its words rather than one often. */
const PASSAGE = { topic: { k: 1.2, share: 1 }, question: { k: 0.5, share: 2 } };

/** The bonus for each term in a note's id, title or aliases, and a further one that grows with their share of the query. */
const [IN_NAMES, ALL_IN_NAMES] = [0.8, 2];

/** Up to so many words are keywords, which the user expects a note to have all of. */
export const KEYWORDS = 3;

/** BM25's worth of `count` occurrences in a text of `length` times the average. */
const saturate = (count: number, length: number, k: number): number =>
  (count * (k + 1)) / (count + k * (0.25 + 0.75 * length));

/** A note's score is BM25 over the whole note, plus that of its best passage, plus that of its names. */
export function rank(text: FullText, terms: readonly QueryTerm[], isQuestion = false): Ranking {
  const passage = PASSAGE[isQuestion ? "question" : "topic"];
  const { owners, sizes, starts, counts, lengths } = text;
  const byNote = () => new Float64Array(starts.length);
  const [scores, best, inNames, words] = [byNote(), byNote(), byNote(), new Uint8Array(starts.length)];
  const rowScores = new Float64Array(sizes.length);
  const characters = sum(lengths) || 1;
  const noteLength = characters / starts.length;
  const rowLength = characters / Math.max(1, sum(counts) - FIRST_PASSAGE_ROW * starts.length);
  const notes: number[] = [];

  for (const term of terms) {
    const { occurrences, weight } = term;
    const word = Number(isWord(term));
    for (let at = 0; at < occurrences.length;) {
      const note = owners[Math.floor((occurrences[at] as number) / ROW)] as number;
      const start = starts[note] as number;
      const end = (start + (counts[note] as number)) * ROW;
      const firstInNote = at;
      do {
        const row = Math.floor((occurrences[at] as number) / ROW);
        const firstInRow = at++;
        while (at < occurrences.length && (occurrences[at] as number) < (row + 1) * ROW) at++;
        // A note that defines an identifier counts as named after it, once however many rows define it.
        if (term.kind === "definition" ? firstInRow === firstInNote : row === start + NAMES_ROW)
          (inNames[note] as number) += weight;
        if (row !== start + NAMES_ROW) {
          const worth =
            passage.share * weight * saturate(at - firstInRow, (sizes[row] as number) / rowLength, passage.k);
          best[note] = Math.max(best[note] as number, ((rowScores[row] as number) += worth));
        }
      } while (at < occurrences.length && (occurrences[at] as number) < end);
      if (scores[note] === 0) notes.push(note);
      (scores[note] as number) +=
        weight * saturate(at - firstInNote, (lengths[note] as number) / noteLength, K_NOTE);
      (words[note] as number) += word;
    }
  }

  const found = terms.filter((term) => term.notes > 0);
  const whole = sumOf(found, ({ weight }) => weight);
  const wanted = found.filter(isWord).length;
  for (const note of notes) {
    const named = inNames[note] as number;
    (scores[note] as number) += (best[note] as number) + named * (IN_NAMES + (ALL_IN_NAMES * named) / whole);
    if (wanted <= KEYWORDS) (scores[note] as number) *= (words[note] as number) / wanted;
  }
  notes.sort((a, b) => (scores[b] as number) - (scores[a] as number) || a - b);
  return { terms, notes, scores, words, inNames, rowScores };
}
