import { groupBy } from "../../notes/group.ts";
import { nameOf } from "../../notes/resolve.ts";
import { globMatcher, hasMatch, isExclusion, matchSorted } from "../../scripture/globs.ts";
import type { Change } from "../rule.ts";

/**
 * Whether a list of globs only follows code that the change renames: no glob that it lost matches anything now, and
 * it still matches every file that it did, under that file's new name.
 */
export function followsRename(change: Change, old: readonly string[], current: readonly string[]): boolean {
  const [before, after] = [change.before?.tree, change.after.tree];
  const lost = old.filter((glob) => !current.includes(glob));
  if (!before || !after || lost.length === 0) return false;
  if (lost.some((glob) => !isExclusion(glob) && hasMatch(after.paths(), glob))) return false;
  const added = after.paths().filter((path) => !before.blob(path));
  const [byBlob, byName] = [groupBy(added, after.blob), groupBy(added, nameOf)];
  const isMatched = globMatcher(current);
  let isAnyRenamed = false;
  for (const path of matchSorted(before.paths(), old)) {
    // A file may be edited as it moves. One with no successor was deleted, and nothing can match it.
    const successors = after.blob(path)
      ? [path]
      : (byBlob.get(before.blob(path)) ?? byName.get(nameOf(path)));
    if (successors && !successors.some(isMatched)) return false;
    isAnyRenamed ||= successors !== undefined && !successors.includes(path);
  }
  return isAnyRenamed;
}
