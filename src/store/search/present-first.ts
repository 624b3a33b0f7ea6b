import type { SearchContext } from "./results.ts";

/** History ranks as if it had this share of its score, at most. */
const HISTORY_SHARE = 0.5;

/**
 * The notes in their order, except that history waits for each note of the present that has as many of the query's
 * words, or half its score. A journal that alone answers a question so still comes before a note that shares a word.
 * Facts are loaded in growing batches, the first of size `expected`, and only as far as the caller reads.
 */
export function* presentFirst(
  { numbered, ranking: { scores, words } }: SearchContext,
  notes: readonly number[],
  expected: number,
): Generator<number> {
  const lowestByWords = new Map<number, number>();
  for (const note of notes) {
    const count = words[note] as number;
    lowestByWords.set(count, Math.min(lowestByWords.get(count) ?? Infinity, scores[note] as number));
  }
  const lowered = (note: number): number =>
    Math.min(
      HISTORY_SHARE * (scores[note] as number),
      ...[...lowestByWords].flatMap(([count, score]) => (count >= (words[note] as number) ? score : [])),
    );

  const waiting: number[] = [];
  for (let done = 0, size = expected; done < notes.length; size *= 4) {
    const batch = notes.slice(done, (done += size));
    const history = numbered.historyAmong(batch);
    for (const note of batch) {
      if (history.has(note)) {
        waiting.push(note);
        continue;
      }
      while (waiting[0] !== undefined && lowered(waiting[0]) > (scores[note] as number))
        yield waiting.shift() as number;
      yield note;
    }
  }
  yield* waiting;
}

/** The next `count` items of an iterator, which stays open. */
export function take<Item>(items: Iterator<Item>, count: number): Item[] {
  const taken: Item[] = [];
  while (taken.length < count) {
    const next = items.next();
    if (next.done) break;
    taken.push(next.value);
  }
  return taken;
}
