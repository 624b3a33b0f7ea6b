import type { Citation, Note } from "../notes/note.ts";
import { nameOf } from "../notes/resolve.ts";
import { citationsOf, partsOf } from "../scripture/citations.ts";
import { pathsUnder } from "../scripture/globs.ts";
import type { CodeTree, TypedScripture } from "../scripture/scripture.ts";
import type { Removal } from "./removals.ts";

// Most commits remove only what no note cites. A list of all cited words shows that without reading the notes.

/** The words that some versions of notes cite, between line breaks. Words of older versions do no harm. */
export interface CitedWords {
  readonly notes: readonly string[];
  readonly words: string;
}

/** The names that a citation depends on, the last name of its path, and that name with a colon if it has a line. */
export function wordsCited({ name, path, codeLine }: Citation): string[] {
  const file = path && nameOf(path.replace(/\/$/, ""));
  return [...(name ? partsOf(name) : []), ...(file ? [file] : []), ...(file && codeLine ? [`${file}:`] : [])];
}

function wordsRemoved({ path, blob, movedTo, names, shortened }: Removal, tree: CodeTree): string[] {
  const isGone = (_: string, at: number, parts: string[]): boolean =>
    pathsUnder(tree.paths(), parts.slice(0, at + 1).join("/")).length === 0;
  const gone = !blob || movedTo ? path.split("/").filter(isGone) : [];
  return [...names, ...gone, ...(shortened ? [`${nameOf(path)}:`] : [])];
}

/** False only if the removals can make no citation false. The notes must be those that the tree holds. */
export function mayBeCited(
  scripture: TypedScripture,
  notes: readonly Note[],
  removals: readonly Removal[],
  tree: CodeTree,
  cache: { read(): CitedWords | undefined; write(cited: CitedWords): void },
): boolean {
  const stored = cache.read();
  let cited = stored && stored.notes.length <= 2 * notes.length ? stored : { notes: [], words: "\n" };
  const known = new Set(cited.notes);
  const idOf = ({ path }: Note): string => tree.blob(scripture.prefix + path)?.slice(0, 16) ?? "";
  const unread = notes.filter((note) => !known.has(idOf(note)));
  if (unread.length > 0) {
    const words = new Set(unread.flatMap((note) => citationsOf(scripture, note).flatMap(wordsCited)));
    cited = {
      notes: [...cited.notes, ...unread.map(idOf)],
      words: `${cited.words}${[...words].join("\n")}\n`,
    };
    cache.write(cited);
  }
  const { words } = cited;
  return removals.some((removal) =>
    wordsRemoved(removal, tree).some((word) => words.includes(`\n${word}\n`)),
  );
}
