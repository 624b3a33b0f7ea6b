import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { besideCrew, type CrewPlace } from "../workspace/crew-place.ts";
import { namesIn } from "../system/disk.ts";
import { otherWorktrees, worktreeLine, type WorktreeLine } from "../workspace/lines/lines.ts";
import { placeOf } from "../workspace/place.ts";
import { worktreesOf } from "../workspace/worktrees.ts";
import { CONFIG_FILE } from "../scripture/config/config.ts";
import { fold } from "../scripture/schema.ts";
import type { SignInRecord } from "./signals.ts";

export interface Member extends SignInRecord {
  /** When it last ran a hook or a crew command. Missing for a worktree that never did. */
  readonly seen?: number;
}

export const isSame = (one: string, other: string): boolean => fold(one) === fold(other);

export const hasVault = (vault: string): boolean => existsSync(join(vault, CONFIG_FILE));

function signedIn(crewPlace: CrewPlace): Member[] {
  return namesIn(besideCrew(crewPlace, "seen")).flatMap((name) => {
    const file = besideCrew(crewPlace, "seen", name);
    try {
      return { ...(JSON.parse(readFileSync(file, "utf8")) as SignInRecord), seen: statSync(file).mtimeMs };
    } catch {
      // A power cut may have emptied the file. The agent's next hook writes it again.
      return [];
    }
  });
}

/** Every agent that signed in and whose worktree is still there, and every worktree in which none did. */
export function membersOf(crewPlace: CrewPlace): Member[] {
  const seen = signedIn(crewPlace);
  const silent = worktreesOf(crewPlace.repo)
    .map(({ name, root }) => ({ name, vault: join(root, crewPlace.prefix, ".") }))
    .filter(({ name, vault }) => !seen.some((record) => record.vault === vault || isSame(record.name, name)));
  return [...silent, ...seen].filter(({ vault }) => hasVault(vault));
}

/** Every other worktree, and the other clones that share the crew. Starts no process. */
export function otherLines(crewPlace: CrewPlace): WorktreeLine[] {
  const worktrees = otherWorktrees(crewPlace);
  const clones = [...new Set(signedIn(crewPlace).map(({ vault }) => vault))]
    .filter((vault) => `${vault}/`.endsWith(`/${crewPlace.prefix}`) && hasVault(vault))
    .filter((vault) => vault !== crewPlace.vault && !worktrees.some(({ place }) => place.vault === vault));
  return [...worktrees, ...clones.map((vault) => ({ ...worktreeLine(placeOf(vault)), tip: undefined }))];
}

/** Whether the agent that holds something has gone: its worktree removed, or its session ended. */
export const hasGone = (crewPlace: CrewPlace, holder: { agent: string; vault: string }): boolean =>
  !existsSync(holder.vault) ||
  signedIn(crewPlace).some(
    ({ name, vault, left }) => left && vault === holder.vault && isSame(name, holder.agent),
  );
