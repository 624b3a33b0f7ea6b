// What every hook does for the crew, with neither SQLite nor git: leave a sign of life, and listen for the bell.
// An agent's bell is a file that exists while it has new mail.
import { existsSync, mkdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { besideCrew, type CrewPlace } from "../workspace/crew-place.ts";
import { readIfPresent, writeAtomically } from "../system/disk.ts";
import type { SignInRecord } from "../workspace/lines/clones.ts";
import { fold } from "../scripture/schema.ts";

const bellOf = (place: CrewPlace, agent: string): string => besideCrew(place, "bells", fold(agent));

export const isRinging = (place: CrewPlace): boolean => existsSync(bellOf(place, place.agent));

export function ring(place: CrewPlace, agent: string): void {
  mkdirSync(bellOf(place, ""), { recursive: true });
  writeFileSync(bellOf(place, agent), "");
}

export const silence = (place: CrewPlace): void => rmSync(bellOf(place, place.agent), { force: true });

export function signIn(place: CrewPlace, left?: true): void {
  const file = besideCrew(place, "seen", fold(place.agent));
  const record = JSON.stringify({ name: place.agent, vault: place.vault, left } satisfies SignInRecord);
  const old = readIfPresent(file);
  if (old === record) utimesSync(file, new Date(), new Date());
  else writeAtomically(file, record, { temporary: besideCrew(place, `${process.pid}.tmp`) });
  // A new agent checks its mail once, for broadcasts that were sent just before it arrived.
  if (old === undefined && existsSync(place.crew)) ring(place, place.agent);
}
