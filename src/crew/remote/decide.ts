// The crew's code always reads and writes one database. These functions exchange its rows with the crew's remote.
// Without a remote they use no network, and load no further code.
import { findCrewPlace, hasRemote } from "../../workspace/crew-place.ts";
import type { Place } from "../../workspace/place.ts";
import { SHARED_TYPES } from "../../workspace/remote/copy.ts";
import { propertiesOnly, textIn } from "../../workspace/lines/versions.ts";
import type { DiskWorkspace } from "../../workspace/workspace.ts";
import type { Crew } from "../state.ts";

/**
 * Runs `work`, which takes something that only one agent may have, on the crew's present state. With a remote it may be
 * run several times, counts only if the remote accepts the result, and may change only leases, waiters and claims.
 */
export async function decide<Result>(crew: Crew, work: () => Result): Promise<Result> {
  if (!hasRemote(crew)) return crew.database.transaction(work);
  return (await import("./share.ts")).decideOnRemote(crew, work);
}

/** Exchanges mail, leases and claims, unless that was done in the last `rest` milliseconds. Gives why it failed, if it did. */
export async function share(crew: Crew, rest = 0): Promise<string | undefined> {
  return hasRemote(crew) ? (await import("./share.ts")).tryToShare(crew, rest) : undefined;
}

/** The state of an agent's watch. */
export type WatchOf = (agent: string, vault: string) => string;

/** As `share`, and all else that `nw-kb sync` does. With `watchOf`, other machines learn how each watch is doing. */
export async function catchUp(anywhere: Place, rest = 0, watchOf?: WatchOf): Promise<string | undefined> {
  const place = await findCrewPlace(anywhere);
  return place && hasRemote(place) ? (await import("./sync.ts")).tryToSync(place, rest, watchOf) : undefined;
}

/** Tells other machines of a new note, if it may wait for the architect. Gives what to say if that failed. */
export async function announce({ place, config }: DiskWorkspace, path: string): Promise<string> {
  const type = propertiesOnly(config, path, textIn(place.vault, path))?.type ?? "";
  return SHARED_TYPES.includes(type) ? keptText(await catchUp(place)) : "";
}

/** How often a command that waits asks the remote, in milliseconds. */
export const WHILE_WAITING = 2000;

/** To follow the words of a command whose effect has not reached the remote. */
export const keptText = (fault: string | undefined): string =>
  fault ? `\n! ${fault} Other machines will learn of it at the next sync.` : "";
