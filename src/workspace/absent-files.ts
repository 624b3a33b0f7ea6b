import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { isHidden } from "../notes/note.ts";
import { pathsUnder } from "../scripture/globs.ts";
import { buildScripture, type CodeTree, type Scripture } from "../scripture/scripture.ts";
import type { NoteCache } from "./note-cache.ts";
import type { GitPlace } from "./place.ts";

// Files that the repository has, although they may not be on the disk.

/** For `Sources.exists`, in a tree. What lies in a submodule is another repository's, and is not known. */
export function existsIn(tree: CodeTree, prefix: string, path: string): boolean | undefined {
  const wanted = posix.join(prefix, path).replace(/\/$/, "");
  if (/^\.\.(\/|$)/.test(wanted)) return undefined;
  if (wanted === "." || tree.blob(wanted) !== undefined || pathsUnder(tree.paths(), wanted).length > 0)
    return true;
  // A tree lists a submodule as it does a file.
  const isInEntry = [...wanted.matchAll(/\//g)].some(({ index }) => tree.blob(wanted.slice(0, index)));
  return isInEntry && tree.blob(".gitmodules") ? undefined : false;
}

/** The working tree's vault, with the files that a sparse checkout leaves out of it. */
export async function withAbsentNotes(
  place: GitPlace,
  noteCache: NoteCache,
  working: Scripture,
  tree: CodeTree,
): Promise<Scripture> {
  if (!existsSync(join(place.repo.gitDir, "info/sparse-checkout"))) return working;
  const present = new Set(working.files);
  const absent = new Set(
    pathsUnder(tree.paths(), place.prefix)
      .map((path) => path.slice(place.prefix.length))
      .filter((path) => !present.has(path) && !isHidden(path) && !existsSync(join(place.vault, path))),
  );
  if (absent.size === 0) return working;
  const { openTreeReader, scriptureAt } = await import("./tree-reader.ts");
  // Only the absent files are read from git, since it may not hold the others as they are now.
  const paths = [...absent].map((path) => place.prefix + path);
  const only: CodeTree = {
    ...tree,
    paths: () => paths,
    blob: (path) => (absent.has(path.slice(place.prefix.length)) ? tree.blob(path) : undefined),
  };
  const stored = await scriptureAt(openTreeReader(place, noteCache), only, working.config);
  return buildScripture({
    ...working,
    files: [...working.files, ...absent],
    notes: [...working.notes, ...stored.notes],
    text: (path) => (absent.has(path) ? stored : working).text(path),
  });
}
