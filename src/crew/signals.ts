// What every hook does for the crew, with neither SQLite nor git: record that the agent is there, and check for mail.
// An agent's mail flag is a file that exists while it has new mail.
import { existsSync, mkdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { besideCrew, type CrewPlace } from "../workspace/crew-place.ts";
import { readIfPresent, writeAtomically } from "../system/disk.ts";
import type { SignInRecord } from "../workspace/lines/clones.ts";
import { fold } from "../scripture/schema.ts";

const mailFlagOf = (place: CrewPlace, agent: string): string => besideCrew(place, "bells", fold(agent));

export const hasMailFlag = (place: CrewPlace): boolean => existsSync(mailFlagOf(place, place.agent));

export function setMailFlag(place: CrewPlace, agent: string): void {
  mkdirSync(mailFlagOf(place, ""), { recursive: true });
  writeFileSync(mailFlagOf(place, agent), "");
}

export const clearMailFlag = (place: CrewPlace): void =>
  rmSync(mailFlagOf(place, place.agent), { force: true });

export function signIn(place: CrewPlace, left?: true): void {
  const file = besideCrew(place, "seen", fold(place.agent));
  const record = JSON.stringify({ name: place.agent, vault: place.vault, left } satisfies SignInRecord);
  const old = readIfPresent(file);
  if (old === record) utimesSync(file, new Date(), new Date());
  else writeAtomically(file, record, { temporary: besideCrew(place, `${process.pid}.tmp`) });
  // A new agent checks its mail once, for broadcasts that were sent just before it arrived.
  if (old === undefined && existsSync(place.crew)) setMailFlag(place, place.agent);
}
