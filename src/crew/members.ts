import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { besideCrew, type Seat } from "../workspace/crew-seat.ts";
import { namesIn } from "../system/disk.ts";
import { otherWorktrees, worktreeLine, type WorktreeLine } from "../workspace/lines/lines.ts";
import { placeOf } from "../workspace/place.ts";
import { worktreesOf } from "../workspace/worktrees.ts";
import { CONFIG_FILE } from "../scripture/config/config.ts";
import { fold } from "../scripture/schema.ts";
import type { Card } from "./signals.ts";

export interface Member extends Card {
  /** When it last ran a hook or a crew command. Missing for a worktree that never did. */
  readonly seen?: number;
}

export const isSame = (one: string, other: string): boolean => fold(one) === fold(other);

export const hasVault = (vault: string): boolean => existsSync(join(vault, CONFIG_FILE));

function signedIn(seat: Seat): Member[] {
  return namesIn(besideCrew(seat, "seen")).flatMap((name) => {
    const file = besideCrew(seat, "seen", name);
    try {
      return { ...(JSON.parse(readFileSync(file, "utf8")) as Card), seen: statSync(file).mtimeMs };
    } catch {
      // Emptied by a power cut. The agent's next hook writes it again.
      return [];
    }
  });
}

/** Every agent that signed in and whose worktree is still there, and every worktree in which none did. */
export function membersOf(seat: Seat): Member[] {
  const seen = signedIn(seat);
  const silent = worktreesOf(seat.repo)
    .map(({ name, root }) => ({ name, vault: join(root, seat.prefix, ".") }))
    .filter(({ name, vault }) => !seen.some((card) => card.vault === vault || isSame(card.name, name)));
  return [...silent, ...seen].filter(({ vault }) => hasVault(vault));
}

/** Every other worktree, and the other clones that share the crew. Starts no process. */
export function otherLines(seat: Seat): WorktreeLine[] {
  const worktrees = otherWorktrees(seat);
  const clones = [...new Set(signedIn(seat).map(({ vault }) => vault))]
    .filter((vault) => `${vault}/`.endsWith(`/${seat.prefix}`) && hasVault(vault))
    .filter((vault) => vault !== seat.vault && !worktrees.some(({ place }) => place.vault === vault));
  return [...worktrees, ...clones.map((vault) => ({ ...worktreeLine(placeOf(vault)), tip: undefined }))];
}

/** Whether the agent that holds something has gone: its worktree removed, or its session ended. */
export const hasGone = (seat: Seat, holder: { agent: string; vault: string }): boolean =>
  !existsSync(holder.vault) ||
  signedIn(seat).some(
    ({ name, vault, left }) => left && vault === holder.vault && isSame(name, holder.agent),
  );
