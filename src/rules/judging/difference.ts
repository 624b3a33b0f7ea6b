import { derived } from "../../notes/remember.ts";
import type { Scripture, TypedNote } from "../../scripture/scripture.ts";

// One version of a note is one object in every scripture that holds it, so two scriptures are quick to compare.

/** What only one of two lists holds. Most of both is the same, at each end. */
export function difference<T>(a: readonly T[], b: readonly T[]): T[] {
  const most = Math.min(a.length, b.length);
  let [start, end] = [a === b ? most : 0, 0];
  while (start < most && a[start] === b[start]) start++;
  while (end < most - start && a[a.length - 1 - end] === b[b.length - 1 - end]) end++;
  const left = new Set(a.slice(start, a.length - end));
  const right = b.slice(start, b.length - end).filter((item) => !left.delete(item));
  return [...left, ...right];
}

export const isSame = (a: unknown, b: unknown): boolean => a === b || JSON.stringify(a) === JSON.stringify(b);

/** Remembers what was derived from two scriptures. */
export const pairwise = <T>(make: (before: Scripture, after: Scripture) => T): typeof make => {
  const from = derived((before: Scripture) => derived((after: Scripture) => make(before, after)));
  return (before, after) => from(before)(after);
};

/** The notes that came, went or changed. */
export const editedPaths = pairwise((before, after) => [
  ...new Set(difference(before.notes, after.notes).map(({ path }) => path)),
]);

/** The typed notes of one scripture that the other does not have just so. */
export function typedOnlyIn(one: Scripture, other: Scripture): readonly TypedNote[] {
  if (one.config.schema !== other.config.schema) return one.typed();
  return editedPaths(one, other)
    .toSorted()
    .flatMap((path) => one.typedAt(path) ?? []);
}
