import { existsSync } from "node:fs";
import { join } from "node:path";
import { fields, git, readBlobs } from "./git.ts";
import { isRebasing, type Repo } from "./repo.ts";

/** A git command that has stopped halfway. */
export interface Unfinished {
  /** Missing where only the conflicts are left, as after `git stash pop`. */
  readonly command?: "rebase" | "merge" | "cherry-pick" | "revert" | "am";
  readonly conflicts: readonly string[];
}

/** The files that have a conflict, or with `--resolve-undo` those that had one. */
export async function conflictedPaths(
  root: string,
  which: "--unmerged" | "--resolve-undo",
): Promise<string[]> {
  const entries = fields(await git(root, ["ls-files", "-z", which]));
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf("\t") + 1)))];
}

export async function unfinishedIn({ root, gitDir }: Repo): Promise<Unfinished | undefined> {
  const has = (path: string): boolean => existsSync(join(gitDir, path));
  const [conflicts, stops] = await Promise.all([
    conflictedPaths(root, "--unmerged"),
    readBlobs(root, ["CHERRY_PICK_HEAD", "REVERT_HEAD"]),
  ]);
  if (has("rebase-apply/applying")) return { command: "am", conflicts };
  if (isRebasing({ gitDir })) return { command: "rebase", conflicts };
  if (has("MERGE_HEAD")) return { command: "merge", conflicts };
  if (stops.size > 0) return { command: stops.has("CHERRY_PICK_HEAD") ? "cherry-pick" : "revert", conflicts };
  return conflicts.length > 0 ? { conflicts } : undefined;
}
