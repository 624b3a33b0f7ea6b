// The last step of a landing in a crew that has a remote: the push to the remote's main branch. Nothing is forced.
import { Refusal } from "../errors.ts";
import { commitOf, isAncestor } from "../git/git.ts";
import { currentBranch } from "../git/history.ts";
import { fetchBranches, pushBranch, RemoteFailure } from "../git/network.ts";
import type { RemotePlace } from "../workspace/crew-place.ts";
import { type Advance, advanceMain } from "./advance.ts";
import type { GitStep } from "./git-step.ts";

/** Where the main branch stands on the remote now. */
export async function remoteMain({ repo, remote }: RemotePlace, branch: string): Promise<string | undefined> {
  await fetchBranches(repo.root, remote);
  return commitOf(repo.root, `refs/remotes/${remote}/${branch}`);
}

/** Why the remote would not have the work on its main branch, and the branch that it was pushed to instead. */
export interface Diversion {
  readonly pushed: string;
  readonly cause: string;
}

async function pushAside(place: RemotePlace, { branch, to }: Advance): Promise<string> {
  const { repo, remote, agent } = place;
  const own = await currentBranch(repo.root);
  const name = own && own !== branch ? own : agent === branch ? `${agent}-work` : agent;
  const old = await commitOf(repo.root, `refs/remotes/${remote}/${name}`);
  // After a rebase, only force could move the branch that was pushed before.
  const pushed = !old || (await isAncestor(repo.root, old, to)) ? name : `${name}-${to.slice(0, 8)}`;
  await pushBranch(repo.root, remote, pushed, to);
  return pushed;
}

/** The clone's own main branch follows if it can. The work has landed either way. */
async function follow({ repo }: RemotePlace, step: GitStep, { branch, to }: Advance): Promise<void> {
  const from = await commitOf(repo.root, `refs/heads/${branch}`);
  if (!from || from === to || !(await isAncestor(repo.root, from, to))) return;
  await advanceMain(repo, step, { branch, from, to }).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
  });
}

/** False if another machine got there first, so that the landing must begin again. */
export async function pushMain(
  place: RemotePlace,
  step: GitStep,
  advance: Advance,
): Promise<boolean | Diversion> {
  const { repo, remote } = place;
  const { branch, from, to } = advance;
  try {
    await pushBranch(repo.root, remote, branch, to);
  } catch (error) {
    if (!(error instanceof RemoteFailure)) throw error;
    const now = (await remoteMain(place, branch)) ?? from;
    // The push may have arrived, and only the answer been lost.
    if (!(await isAncestor(repo.root, to, now))) {
      if (now !== from) return false;
      if (!error.said.includes("[remote rejected]")) throw error;
      return { pushed: await pushAside(place, advance), cause: error.message };
    }
  }
  await follow(place, step, advance);
  return true;
}
