import { fields, git, mergeBase, PATHS_ONLY } from "../../git/git.ts";
import { rootOf } from "../place.ts";
import type { WorktreeLine } from "./lines.ts";

/**
 * The files that a worktree has changed, committed or not, and that none of these commits has in that form. Given the
 * main branch, that is the work which has not landed. Paths are from the repository's root.
 */
export async function unlandedFiles(
  { place }: WorktreeLine,
  commits: readonly string[],
  only: readonly string[] = [],
): Promise<string[]> {
  const root = rootOf(place);
  const ask = async (...args: string[]): Promise<string[]> =>
    fields(await git(root, ["--literal-pathspecs", ...args, "--", ...only]));
  const forks = await Promise.all(
    commits.map((commit) => mergeBase(root, "HEAD", commit).catch(() => undefined)),
  );
  // A file must differ from the commit itself too, since work may have landed as a squash.
  const ends = new Set(commits.flatMap((commit, at) => (forks[at] ? [commit, forks[at]] : [])));
  const [untracked, first = [], ...others] = await Promise.all([
    ask("ls-files", "-z", "--others", "--exclude-standard"),
    ...[...(ends.size > 0 ? ends : ["HEAD"])].map((end) => ask("diff", ...PATHS_ONLY, end)),
  ]);
  const differing = others.map((paths) => new Set(paths));
  const changed = first.filter((path) => differing.every((paths) => paths.has(path)));
  return [...new Set([...changed, ...untracked.filter((path) => !path.endsWith("/"))])].sort();
}
