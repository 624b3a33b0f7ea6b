import { git, gitValue } from "./git.ts";

/** The branch that a worktree is on. Undefined on a detached HEAD. */
export const currentBranch = (root: string): Promise<string | undefined> =>
  gitValue(root, ["branch", "--show-current"]);

const MADE_A_COMMIT =
  /^(\w+) (?:commit|cherry-pick|revert|[^:\n]*\((?:pick|reword|squash|fixup|continue)\)|.*: Merge made)/gm;

/** The commits that were made in a worktree, as far as its reflog tells. */
export async function commitsMadeIn(root: string): Promise<string[]> {
  const log = await git(root, ["log", "--walk-reflogs", "--format=%H %gs", "--ignore-missing", "HEAD", "--"]);
  return [...log.matchAll(MADE_A_COMMIT)].map(([, id = ""]) => id);
}
