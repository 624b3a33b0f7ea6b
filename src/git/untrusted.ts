import { statSync } from "node:fs";
import { join } from "node:path";
import { fields, git } from "./git.ts";
import type { Repo } from "./repo.ts";
import { applyEdits, gitStatus, treeAt, type TreeDiff } from "./tree.ts";

/** Overrides the settings with which a repository can make `git status` run a program. */
async function runningNothing({ root }: Repo): Promise<Record<string, string>> {
  const filters = fields(await git(root, ["config", "-z", "--name-only", "--list"])).filter((key) =>
    key.startsWith("filter."),
  );
  const keys = ["core.fsmonitor", ...filters];
  const pairs = keys.flatMap((key, at) => [
    [`GIT_CONFIG_KEY_${at}`, key],
    [`GIT_CONFIG_VALUE_${at}`, ""],
  ]);
  return {
    ...(Object.fromEntries(pairs) as object),
    GIT_CONFIG_COUNT: String(keys.length),
    GIT_ALLOW_PROTOCOL: "none",
  };
}

/**
 * From HEAD to the working tree, in a repository that may be anyone's. Hashing a file as git does could run a filter,
 * so an edited file gets an id that no commit holds, made from its size and time.
 */
export async function untrustedDiff(repo: Repo): Promise<{ head?: string; diff: TreeDiff } | undefined> {
  // Git may be missing, or refuse another user's repository. The notes can be read all the same.
  const status = await runningNothing(repo)
    .then((env) => gitStatus(repo, env))
    .catch(() => undefined);
  if (!status) return undefined;
  const { head, staged, unstaged } = status;
  const tree = await treeAt(repo, head);
  const idOf = (path: string): string | undefined => {
    const stats = statSync(join(repo.root, path), { throwIfNoEntry: false });
    return stats && tree.hash(`${path} ${stats.size} ${stats.ctimeMs}`).padEnd(head?.length ?? 40, "0");
  };
  const edits = new Map([...staged, ...unstaged.map((path) => [path, idOf(path)] as const)]);
  return { head, diff: applyEdits(tree, edits) };
}
