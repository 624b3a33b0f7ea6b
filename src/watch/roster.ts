// The crew and the watch know nothing of each other's state. These functions combine the two.
import type { Lease } from "../crew/leases/leases.ts";
import { type AgentRow, type Roster, rosterOf } from "../crew/roster.ts";
import { crewPlaceOf } from "../workspace/crew-place.ts";
import { placeOf, requireGit } from "../workspace/place.ts";
import { findRepo } from "../git/repo.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { watchStatus } from "./status.ts";
import { catchUp } from "../crew/remote/decide.ts";

/** The watch is kept in the agent's own clone. */
export function watchOf(agent: string, vault: string): string {
  const repo = findRepo(vault);
  return repo ? watchStatus(repo, agent).state : "off";
}

/** The live board looks every second, and asks the remote less often. */
const BETWEEN_SYNCS = 5000;

export async function currentRoster(workspace: DiskWorkspace): Promise<Roster> {
  workspace.forget();
  await catchUp(workspace.place, BETWEEN_SYNCS);
  return rosterOf(workspace, await crewPlaceOf(workspace.place), watchOf);
}

export const isHolderDead = ({ agent, vault }: Lease): boolean => watchOf(agent, vault) === "dead";

/** Pauses or resumes, and says which. It never turns on a watch that was off. */
export async function toggleWatch({ name, vault, host }: AgentRow): Promise<string> {
  if (host) return `${name} is on ${host}, and can be paused only there.`;
  const { pause, resume } = await import("./control.ts");
  const place = requireGit(placeOf(vault));
  const state = watchOf(name, vault);
  if (state === "off") return `${name} is not watched: nw-kb watch start ${name}`;
  await (state === "paused" ? resume(place, name) : pause(place.repo, name));
  return state === "paused" ? `Resumed ${name}.` : `Paused ${name}: it finishes its turn and is left alone.`;
}
