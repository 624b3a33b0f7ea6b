import { groupBy } from "../notes/group.ts";
import type { Citation } from "../notes/note.ts";
import { derived } from "../notes/remember.ts";
import { follow, folderOf, nameOf } from "../notes/resolve.ts";
import { pathsUnder } from "./globs.ts";

/** Every file and folder, by its last name. */
const byName = derived((paths: readonly string[]) => {
  const all = new Set(paths);
  for (const path of all) if (path.includes("/")) all.add(folderOf(path).slice(0, -1));
  return groupBy(all, nameOf);
});

/** The file or folder that a path names in full: from the repository's root, or from a folder that holds the note. */
export function citedInFull(
  { path, form }: Citation,
  from: string,
  paths: readonly string[],
): string | undefined {
  if (!path) return undefined;
  const starts = [from];
  if (!path.startsWith("..") && form !== "link") {
    starts.unshift("");
    for (let at = from.indexOf("/"); at >= 0; at = from.indexOf("/", at + 1))
      starts.push(from.slice(0, at + 1));
  }
  return starts
    .map((start) => follow(path, start))
    .find((full) => full && pathsUnder(paths, full).length > 0);
}

/**
 * The files or folders that a citation's path names, of sorted `paths`. People also write only the end of a path,
 * such as `oven.c`, which can name several. `from` is the citing note. All are from the repository's root.
 */
export function filesCited(citation: Citation, from: string, paths: readonly string[]): string[] {
  const { path, form } = citation;
  const full = citedInFull(citation, from, paths);
  if (full) return [full];
  if (!path || form || /^\.*\//.test(path)) return [];
  const end = `/${path.replace(/\/$/, "")}`;
  return (byName(paths).get(nameOf(end)) ?? []).filter((other) => other.endsWith(end));
}
