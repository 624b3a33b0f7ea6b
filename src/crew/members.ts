import { existsSync } from "node:fs";
import { join } from "node:path";
import type { CrewPlace } from "../workspace/crew-place.ts";
import { type Member, signedIn } from "../workspace/lines/clones.ts";
import { isVault } from "../workspace/place.ts";
import { worktreesOf } from "../workspace/worktrees.ts";
import { fold } from "../scripture/schema.ts";
import { machineNamed, otherMachines } from "../workspace/remote/copy.ts";

export const isSame = (one: string, other: string): boolean => fold(one) === fold(other);

/** Every agent that signed in and whose worktree is still there, and every worktree in which none did. */
export function membersOf(crewPlace: CrewPlace): Member[] {
  const seen = signedIn(crewPlace);
  const silent = worktreesOf(crewPlace.repo)
    .map(({ name, root }) => ({ name, vault: join(root, crewPlace.prefix, ".") }))
    .filter(({ name, vault }) => !seen.some((record) => record.vault === vault || isSame(record.name, name)));
  return [...silent, ...seen].filter(({ vault }) => isVault(vault));
}

/** The agents of other machines, as of the last sync. */
export const remoteMembers = (crewPlace: CrewPlace) =>
  otherMachines(crewPlace).flatMap(({ machine, host, members }) =>
    members.map((member) => ({ ...member, machine, host })),
  );

export const allMembers = (crewPlace: CrewPlace) => [...membersOf(crewPlace), ...remoteMembers(crewPlace)];

/** Gives a test of whether an agent's mail belongs on this machine. Of two with one name, the one seen last gets it. */
export function localAgentMatcher(crewPlace: CrewPlace): (name: string) => boolean {
  const [here, remote] = [membersOf(crewPlace), remoteMembers(crewPlace)];
  return (name) => {
    const own = here.find((member) => isSame(member.name, name));
    return !!own && !remote.some((other) => isSame(other.name, name) && (other.seen ?? 0) > (own.seen ?? 0));
  };
}

export interface Holder {
  readonly agent: string;
  readonly vault: string;
  /** Set if it is on another machine. */
  readonly machine: string | null;
}

/** Where a holder on another machine is, to follow its name: " on atlas". */
export const onMachine = (crewPlace: CrewPlace, { machine }: Holder): string =>
  machine ? ` on ${machineNamed(crewPlace, machine)?.host ?? "another machine"}` : "";

/** Whether the agent that holds something has gone: its worktree removed, or its session ended. */
export function hasGone(crewPlace: CrewPlace, holder: Holder): boolean {
  if (holder.machine) {
    const member = machineNamed(crewPlace, holder.machine)?.members.find(({ name }) =>
      isSame(name, holder.agent),
    );
    return !member || member.left === true || member.watch === "dead";
  }
  return (
    !existsSync(holder.vault) ||
    signedIn(crewPlace).some(
      ({ name, vault, left }) => left && vault === holder.vault && isSame(name, holder.agent),
    )
  );
}
