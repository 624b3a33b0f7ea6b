import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { readIfPresent, upwards } from "../system/disk.ts";
import { tryOr } from "../errors.ts";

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
    // Codex's sandbox leaves an empty `.git` in each folder that it may write to. Git looks past that too.
    if (!kind || (kind.isDirectory() ? !existsSync(join(dotGit, "HEAD")) : kind.size === 0)) continue;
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

const withSubfolders = (folder: string): string[] => [
  folder,
  ...tryOr([], () => readdirSync(folder, { withFileTypes: true })).flatMap((entry) =>
    entry.isDirectory() ? withSubfolders(join(folder, entry.name)) : [],
  ),
];

/** Paths of which one gets a new time whenever a ref of these kinds changes, in either format. Starts no process. */
export const refFolders = ({ commonDir }: Repo, ...kinds: ("heads" | "remotes")[]): string[] => [
  ...["packed-refs", "reftable"].map((name) => join(commonDir, name)),
  ...kinds.flatMap((kind) => withSubfolders(join(commonDir, "refs", kind))),
];

export const isRebasing = ({ gitDir }: Pick<Repo, "gitDir">): boolean =>
  ["rebase-merge", "rebase-apply"].some((folder) => existsSync(join(gitDir, folder)));
