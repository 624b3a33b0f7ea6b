import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { namesIn, readIfPresent } from "../system/disk.ts";
import { agentName, type GitPlace, inGit, placeOf } from "./place.ts";
import type { Repo } from "../git/repo.ts";

export interface Worktree extends Repo {
  /** Its folder's name, which is its agent's unless NW_AGENT says otherwise. */
  readonly name: string;
}

/** Every worktree of the repository that is on disk, the main one first. Starts no process. */
export function worktreesOf(repo: Repo): Worktree[] {
  const { commonDir } = repo;
  const linked = join(commonDir, "worktrees");
  const mainRoot =
    repo.gitDir === commonDir ? repo.root : basename(commonDir) === ".git" ? dirname(commonDir) : "";
  const others = namesIn(linked).map((name) => {
    const gitDir = join(linked, name);
    const dotGit = readIfPresent(join(gitDir, "gitdir"))?.trim();
    return { gitDir, root: dotGit ? dirname(resolve(gitDir, dotGit)) : "" };
  });
  return [{ gitDir: commonDir, root: mainRoot }, ...others]
    .filter(({ root }) => root && existsSync(join(root, ".git")))
    .map(({ root, gitDir }) => ({ root, gitDir, commonDir, name: agentName(basename(root)) }));
}

/** The main worktree's folder, whose name is the project's. */
export const mainRootOf = (repo: Repo): string => worktreesOf(repo)[0]?.root ?? repo.root;

/** This vault's place in each other worktree that has it. */
export function siblingsOf(place: GitPlace): GitPlace[] {
  return worktreesOf(place.repo)
    .filter(({ root }) => root !== place.repo.root && existsSync(join(root, place.prefix)))
    .map(({ root, name }) => ({ ...placeOf(join(root, place.prefix)), agent: name }))
    .filter(inGit)
    .filter(({ configured }) => configured);
}
