import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { readIfPresent, upwards } from "../system/disk.ts";

/** One worktree of a git repository. Paths are absolute. */
export interface Repo {
  readonly root: string;
  readonly gitDir: string;
  /** The git directory that all worktrees share. */
  readonly commonDir: string;
}

/** The worktree that holds a folder. Starts no process. */
export function findRepo(folder: string): Repo | undefined {
  for (const root of upwards(folder)) {
    const dotGit = join(root, ".git");
    const kind = statSync(dotGit, { throwIfNoEntry: false });
    if (!kind) continue;
    if (kind.isDirectory()) return { root, gitDir: dotGit, commonDir: dotGit };
    const gitDir = resolve(root, readFileSync(dotGit, "utf8").replace("gitdir:", "").trim());
    return {
      root,
      gitDir,
      commonDir: resolve(gitDir, readIfPresent(join(gitDir, "commondir"))?.trim() ?? ""),
    };
  }
  return undefined;
}
