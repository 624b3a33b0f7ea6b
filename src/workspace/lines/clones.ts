// The clones on this disk that share a crew. They are known by where their agents have signed in.
import { namesIn, readJson, statOf } from "../../system/disk.ts";
import { besideCrew, type CrewPlace } from "../crew-place.ts";
import { isVault, placeOf } from "../place.ts";
import { otherWorktrees, worktreeLine, type WorktreeLine } from "./lines.ts";

/** Where an agent was last seen. The file's time says when. */
export interface SignInRecord {
  readonly name: string;
  readonly vault: string;
  /** Its session ended. */
  readonly left?: true;
}

export interface Member extends SignInRecord {
  /** When it last ran a hook or a crew command. Missing for a worktree that never did. */
  readonly seen?: number;
}

export function signedIn(crewPlace: CrewPlace): Member[] {
  return namesIn(besideCrew(crewPlace, "seen")).flatMap((name) => {
    const file = besideCrew(crewPlace, "seen", name);
    // A power cut may have emptied the file. The agent's next hook writes it again.
    const record = readJson(file) as SignInRecord | undefined;
    return record ? { ...record, seen: statOf(file)?.mtimeMs } : [];
  });
}

/** Every other worktree, and the other clones that share the crew. Starts no process. */
export function otherLines(crewPlace: CrewPlace): WorktreeLine[] {
  const worktrees = otherWorktrees(crewPlace);
  const clones = [...new Set(signedIn(crewPlace).map(({ vault }) => vault))]
    .filter((vault) => `${vault}/`.endsWith(`/${crewPlace.prefix}`) && isVault(vault))
    .filter((vault) => vault !== crewPlace.vault && !worktrees.some(({ place }) => place.vault === vault));
  return [...worktrees, ...clones.map((vault) => ({ ...worktreeLine(placeOf(vault)), tip: undefined }))];
}
