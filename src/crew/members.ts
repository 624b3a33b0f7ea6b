import { existsSync } from "node:fs";
import { join } from "node:path";
import { besideCrew, type CrewPlace } from "../workspace/crew-place.ts";
import { namesIn, readJson, statOf } from "../system/disk.ts";
import { otherWorktrees, worktreeLine, type WorktreeLine } from "../workspace/lines/lines.ts";
import { isVault, placeOf } from "../workspace/place.ts";
import { worktreesOf } from "../workspace/worktrees.ts";
import { fold } from "../scripture/schema.ts";
import type { SignInRecord } from "./signals.ts";

export interface Member extends SignInRecord {
  /** When it last ran a hook or a crew command. Missing for a worktree that never did. */
  readonly seen?: number;
}

export const isSame = (one: string, other: string): boolean => fold(one) === fold(other);

function signedIn(crewPlace: CrewPlace): Member[] {
  return namesIn(besideCrew(crewPlace, "seen")).flatMap((name) => {
    const file = besideCrew(crewPlace, "seen", name);
    // A power cut may have emptied the file. The agent's next hook writes it again.
    const record = readJson(file) as SignInRecord | undefined;
    return record ? { ...record, seen: statOf(file)?.mtimeMs } : [];
  });
}

/** Every agent that signed in and whose worktree is still there, and every worktree in which none did. */
export function membersOf(crewPlace: CrewPlace): Member[] {
  const seen = signedIn(crewPlace);
  const silent = worktreesOf(crewPlace.repo)
    .map(({ name, root }) => ({ name, vault: join(root, crewPlace.prefix, ".") }))
    .filter(({ name, vault }) => !seen.some((record) => record.vault === vault || isSame(record.name, name)));
  return [...silent, ...seen].filter(({ vault }) => isVault(vault));
}

/** Every other worktree, and the other clones that share the crew. Starts no process. */
export function otherLines(crewPlace: CrewPlace): WorktreeLine[] {
  const worktrees = otherWorktrees(crewPlace);
  const clones = [...new Set(signedIn(crewPlace).map(({ vault }) => vault))]
    .filter((vault) => `${vault}/`.endsWith(`/${crewPlace.prefix}`) && isVault(vault))
    .filter((vault) => vault !== crewPlace.vault && !worktrees.some(({ place }) => place.vault === vault));
  return [...worktrees, ...clones.map((vault) => ({ ...worktreeLine(placeOf(vault)), tip: undefined }))];
}

/** Whether the agent that holds something has gone: its worktree removed, or its session ended. */
export const hasGone = (crewPlace: CrewPlace, holder: { agent: string; vault: string }): boolean =>
  !existsSync(holder.vault) ||
  signedIn(crewPlace).some(
    ({ name, vault, left }) => left && vault === holder.vault && isSame(name, holder.agent),
  );
