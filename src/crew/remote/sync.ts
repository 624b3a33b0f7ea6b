// A whole sync: branches, the crew's state, and the architect's acts, which are written where their notes lie.
import { Failure } from "../../errors.ts";
import { currentBranch } from "../../git/history.ts";
import { isRebasing } from "../../git/repo.ts";
import type { Config } from "../../scripture/config/config.ts";
import { loadConfig } from "../../workspace/config.ts";
import type { RemotePlace } from "../../workspace/crew-place.ts";
import { propertiesOnly, textIn } from "../../workspace/lines/versions.ts";
import { placeOf } from "../../workspace/place.ts";
import { markWritten, withAct, writtenFor } from "../../workspace/remote/acts.ts";
import { readCopy } from "../../workspace/remote/copy.ts";
import type { SentAct } from "../../workspace/remote/document.ts";
import { bestEffort, publish } from "../../workspace/remote/publish.ts";
import { vaultFiles } from "../../workspace/vault-files.ts";
import { mainRootOf } from "../../workspace/worktrees.ts";
import { endClaims } from "../chunks/claims.ts";
import { awaitsAnswer } from "../mail/answers.ts";
import { membersOf } from "../members.ts";
import type { Member } from "../../workspace/lines/clones.ts";
import { type Crew, openCrew } from "../state.ts";
import type { WatchOf } from "./decide.ts";
import { proposalOf, tryToShare } from "./share.ts";

type Resident = Member & { readonly branch?: string };

/**
 * Where an act belongs on this machine: with the agent that asked. If no machine has written it yet, also on the branch
 * that it was made for, or in the architect's own checkout once the note has come there.
 */
function homeOf(
  crew: Crew,
  config: Config,
  members: readonly Resident[],
  act: SentAct,
): Resident | undefined {
  const path = act.path.slice(crew.prefix.length);
  const holders = members.flatMap((member) => {
    const note = propertiesOnly(config, path, textIn(member.vault, path));
    return note ? { ...member, hasAsked: awaitsAnswer(crew, member.name, note) } : [];
  });
  const isArchitects = ({ vault }: Member): boolean =>
    act.machine === readCopy(crew)?.machine && placeOf(vault).repo?.root === mainRootOf(crew.repo);
  const others = act.heard ? [] : holders;
  return (
    holders.find(({ hasAsked }) => hasAsked) ??
    others.find(({ branch }) => branch && branch === act.branch) ??
    others.find(isArchitects)
  );
}

/** Writes each act once, and gives the paths of their notes. The agent's next hook then turns it into mail. */
async function writeActs(crew: Crew, config: Config, members: readonly Resident[]): Promise<string[]> {
  const written: string[] = [];
  for (const act of readCopy(crew)?.document.acts ?? []) {
    const home =
      act.path.startsWith(crew.prefix) && !writtenFor(crew, act) && homeOf(crew, config, members, act);
    const place = home && placeOf(home.vault);
    // Aborting a rebase would lose the edit.
    if (!place || (place.repo && isRebasing(place.repo))) continue;
    const path = act.path.slice(crew.prefix.length);
    if (withAct(config, textIn(place.vault, path) ?? "", act) === undefined) continue;
    await vaultFiles(place).update(path, (text) => {
      const edited = withAct(config, text ?? "", act);
      if (edited === undefined) throw new Failure(`${path} changed while it was being answered. Sync again.`);
      return edited;
    });
    markWritten(crew, act, home.name);
    written.push(path);
  }
  return written;
}

/** Gives the notes to which an act of the architect's was written. */
export async function sync(place: RemotePlace, watchOf?: WatchOf): Promise<string[]> {
  const crew = { ...openCrew(place), remote: place.remote };
  // Mail must get through even while the settings cannot be read.
  const config = await loadConfig(place).catch(() => undefined);
  if (config) await endClaims(crew, config);
  const details = await Promise.all(
    membersOf(place).map(async (member) => ({
      ...member,
      branch: await currentBranch(member.vault).catch(() => undefined),
      ...(watchOf && { watch: watchOf(member.name, member.vault) }),
    })),
  );
  let written: string[] = [];
  try {
    await publish(place, (latest) => proposalOf(crew, latest, { details }));
  } finally {
    // An agent that may not push the crew's ref can still read it, and hears its answers.
    if (config) written = await writeActs(crew, config, details);
  }
  if (written.length > 0) await tryToShare(crew, 0);
  return written;
}

export const tryToSync = (place: RemotePlace, rest: number, watchOf?: WatchOf): Promise<string | undefined> =>
  bestEffort(place, watchOf ? "watched-sync" : "sync", rest, () => sync(place, watchOf));
