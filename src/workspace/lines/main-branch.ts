import { git } from "../../git/git.ts";
import { currentBranch } from "../../git/history.ts";
import type { Repo } from "../../git/repo.ts";
import type { Config } from "../../scripture/config/config.ts";
import { mainRootOf } from "../worktrees.ts";

const USUAL_NAMES = ["main", "master", "trunk"];

/**
 * The branch on which work lands. By default it is the one that origin's HEAD names, else one with a usual name, else
 * the main worktree's. Undefined if there is no such branch, here or on origin.
 */
export async function findMainBranch(repo: Repo, { land }: Config): Promise<string | undefined> {
  const format = "--format=%(refname) %(symref:lstrip=3)";
  const refs = await git(repo.root, ["for-each-ref", format, "refs/heads", "refs/remotes/origin"]);
  const exists = (name?: string): boolean =>
    ["heads", "remotes/origin"].some((folder) => `\n${refs}`.includes(`\nrefs/${folder}/${name ?? ""} `));
  if (land.branch) return [land.branch].find(exists);
  const origins = /^refs\/remotes\/origin\/HEAD (.+)/m.exec(refs)?.[1];
  return [origins, ...USUAL_NAMES].find(exists) ?? [await currentBranch(mainRootOf(repo))].find(exists);
}
