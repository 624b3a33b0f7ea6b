import { groupBy, sumOf } from "../notes/group.ts";
import { originOf, propertyOf, sourceOf, textsOf } from "../notes/note.ts";
import type { Scripture } from "../scripture/scripture.ts";
import { type NoteDraft, propertyIn } from "./draft.ts";
import { givenHash, stampIn } from "./stamp.ts";

/**
 * The new path of each imported source that has moved: it is gone, and a new document gives most of its text unchanged.
 * A similar name is not enough: the old notes may be all that is left of a deleted source, and would be overwritten.
 */
export function movesOf(
  scripture: Scripture,
  drafts: readonly NoteDraft[],
  exists: (source: string) => boolean,
): Map<string, string> {
  const pieces = scripture.notes.flatMap((note) => {
    const [origin, stamp] = [originOf(note), stampIn(note)];
    const alias =
      /^(?:arc|chunk)$/.test(scripture.typedAt(note.path)?.type ?? "") &&
      textsOf(propertyOf(note, "aliases"))[0];
    // A ledger that was made from a folder has no document to move.
    return origin && stamp && !origin.endsWith("/") ? { ...stamp, alias, source: sourceOf(origin) } : [];
  });
  const imported = groupBy(pieces, ({ source }) => source);
  const gone = [...imported].filter(([source]) => !exists(source));
  const unknown = gone.length > 0 ? drafts.filter(({ document }) => !imported.has(document.source)) : [];
  const giving = groupBy(unknown, givenHash);
  const byAlias = groupBy(unknown, (draft) => propertyIn(draft, "aliases"));
  const lengthOf = (some: typeof pieces): number => sumOf(some, ({ length }) => length);

  const moves = new Map<string, string>();
  const taken = new Set<string>();
  for (const [source, own] of gone) {
    const sourcesGiving = (given: string): string[] =>
      (giving.get(given) ?? []).map(({ document }) => document.source);
    // Another tool's task or change keeps its id, whatever becomes of its title, its state and its folder.
    const renamed = own.flatMap(({ alias }) => (alias && byAlias.get(alias)) || [])[0];
    const moved =
      renamed?.document.source ??
      [...new Set(own.flatMap(({ given }) => sourcesGiving(given)))].find(
        (other) =>
          !taken.has(other) &&
          lengthOf(own.filter(({ given }) => sourcesGiving(given).includes(other))) * 2 > lengthOf(own),
      );
    if (moved === undefined) continue;
    moves.set(source, moved);
    taken.add(moved);
  }
  return moves;
}
