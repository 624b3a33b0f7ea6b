import { groupBy } from "../../notes/group.ts";
import { idOf, type Note, statedTitle } from "../../notes/note.ts";
import { derived } from "../../notes/remember.ts";
import type { NoteStatus } from "../../scripture/default-schema.ts";
import { statusOf, writtenValues } from "../../scripture/properties.ts";
import { fold } from "../../scripture/schema.ts";
import type { Scripture, TypedNote } from "../../scripture/scripture.ts";
import { withoutTargets, wordsOf } from "../../scripture/wording.ts";
import type { Change } from "../rule.ts";
import { difference, pairwise } from "./difference.ts";

// Which note after a change is which note before it, whether `mv`, git or Obsidian renamed it.

/** Comparing every lost note with every new one stops here; notes that kept their name or words are always found. */
const MOST_COMPARISONS = 250_000;

function similarity(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return (2 * shared) / (a.size + b.size || 1);
}

function findRenames(before: Scripture, after: Scripture): Map<string, string> {
  const moved = new Set(difference(before.files, after.files));
  const movedIn = ({ notes }: Scripture) =>
    new Set(moved.size > 0 ? notes.filter(({ path }) => moved.has(path)) : []);
  const lost = movedIn(before);
  const found = lost.size > 0 ? movedIn(after) : new Set<Note>();
  const renames = new Map<string, string>();
  const pair = (old: Note, current: Note): void => {
    if (!lost.has(old) || !found.has(current)) return;
    renames.set(old.path, current.path);
    lost.delete(old);
    found.delete(current);
  };
  const side = (note: Note): Scripture => (lost.has(note) ? before : after);
  const typeOf = (note: Note): string => side(note).typedAt(note.path)?.type ?? "";
  const words = derived((note: Note) => wordsOf(withoutTargets(side(note).text(note.path))));
  const pairBy = (keyOf: (note: Note) => string | undefined): void => {
    if (lost.size === 0 || found.size === 0) return;
    const candidates = groupBy(found, keyOf);
    for (const old of lost) {
      const key = keyOf(old);
      const current = key ? candidates.get(key)?.shift() : undefined;
      if (current) pair(old, current);
    }
  };
  pairBy((note) => `${fold(idOf(note.path))}\n${words(note).join(" ")}`);
  pairBy((note) => fold(idOf(note.path)));
  pairBy((note) => words(note).join(" "));
  pairBy((note) => statedTitle(note) && `${typeOf(note)}\n${statedTitle(note) ?? ""}`);

  if (lost.size * found.size > MOST_COMPARISONS) return renames;
  const vocabulary = derived((note: Note) => new Set(words(note)));
  [...lost]
    .flatMap((old) =>
      [...found]
        .filter((current) => typeOf(current) === typeOf(old))
        .map((current) => ({ old, current, score: similarity(vocabulary(old), vocabulary(current)) })),
    )
    .filter(({ score }) => score >= 0.6)
    .sort((a, b) => b.score - a.score)
    .forEach(({ old, current }) => pair(old, current));
  return renames;
}

const renamesBetween = pairwise((before, after) => {
  const forward = before.files === after.files ? new Map<string, string>() : findRenames(before, after);
  return { forward, back: new Map([...forward].map(([old, current]) => [current, old])) };
});

const renamesOf = ({ after, before = after }: Change) => renamesBetween(before, after);

/** The path that a file had before the change. */
export const pathBefore = (change: Change, path: string): string => renamesOf(change).back.get(path) ?? path;

/** The path that a file has after the change, if it is still there. */
export const pathAfter = (change: Change, path: string): string =>
  renamesOf(change).forward.get(path) ?? path;

const sameType = (note: TypedNote, other: TypedNote | undefined): TypedNote | undefined =>
  other?.type === note.type ? other : undefined;

/** A note of `after` as it was before. None if it is new, or had another type. */
export const earlier = (change: Change, note: TypedNote): TypedNote | undefined =>
  sameType(note, change.before?.typedAt(note.path) ?? change.before?.typedAt(pathBefore(change, note.path)));

/** A note of `before` as it is afterwards. None if it is gone, or has another type. */
export const later = (change: Change, note: TypedNote): TypedNote | undefined =>
  sameType(note, change.after.typedAt(note.path) ?? change.after.typedAt(pathAfter(change, note.path)));

/** Whether the text of a note of `before` may have changed. */
export const isTouched = ({ before, touched }: Change, note: TypedNote): boolean =>
  touched.has((before?.prefix ?? "") + note.path);

/** Whether a note of `before` now has frontmatter that cannot be read. That is reported once, by its own rule. */
export const isGarbled = (change: Change, note: TypedNote): boolean =>
  !later(change, note) && (change.after.noteAt(pathAfter(change, note.path))?.faults.length ?? 0) > 0;

/**
 * Whether a note claims no more than it did, and at most the reading has changed: its frontmatter was mended, or
 * the schema learned its words. That is no step on the roadmap.
 */
export function claimsAsBefore(change: Change, note: TypedNote): boolean {
  const old = change.before?.noteAt(note.path) ?? change.before?.noteAt(pathBefore(change, note.path));
  if (!old) return false;
  if (!change.before?.typedAt(old.path) && old.faults.length > 0) return true;
  return ["type", "status", "proof"].every(
    (key) => writtenValues(note.with(old), key).join() === writtenValues(note, key).join(),
  );
}

/** Whether the change gives a note this status. With no earlier vault, nothing becomes anything. */
export function becomes(change: Change, note: TypedNote, status: NoteStatus): boolean {
  if (!change.before || statusOf(note) !== status) return false;
  const old = earlier(change, note);
  return !(old && statusOf(old) === status) && !claimsAsBefore(change, note);
}
