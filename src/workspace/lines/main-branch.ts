import { git } from "../../git/git.ts";
import { currentBranch } from "../../git/history.ts";
import type { Config } from "../../scripture/config/config.ts";
import type { CrewPlace } from "../crew-place.ts";
import { mainRootOf } from "../worktrees.ts";

const USUAL_NAMES = ["main", "master", "trunk"];

export interface MainBranch {
  readonly name: string;
  /** Holds what has landed. In a crew with a remote it is the remote's branch, since the clone's own lags behind. */
  readonly ref: string;
}

/**
 * The branch on which work lands. By default it is the one that origin's HEAD names, else one with a usual name, else
 * the main worktree's. Undefined if there is no such branch, here or on the remote.
 */
export async function findMainBranch(
  { repo, remote }: Pick<CrewPlace, "repo" | "remote">,
  { land }: Config,
): Promise<MainBranch | undefined> {
  const folders = [...(remote ? [`refs/remotes/${remote}`] : []), "refs/heads", "refs/remotes/origin"];
  const refs = await git(repo.root, ["for-each-ref", "--format=%(refname) %(symref:lstrip=3)", ...folders]);
  const firstOf = (...names: (string | undefined)[]): MainBranch | undefined =>
    names
      .flatMap((name) => (name ? folders.map((folder) => ({ name, ref: `${folder}/${name}` })) : []))
      .find(({ ref }) => `\n${refs}`.includes(`\n${ref} `));
  if (land.branch) return firstOf(land.branch);
  const origins = /^refs\/remotes\/origin\/HEAD (.+)/m.exec(refs)?.[1];
  return firstOf(origins, ...USUAL_NAMES) ?? firstOf(await currentBranch(mainRootOf(repo)));
}
