// What every hook does for the crew, with neither SQLite nor git: leave a sign of life, and listen for the bell.
// An agent's bell is a file that exists while it has new mail.
import { existsSync, mkdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { besideCrew, type Seat } from "../workspace/crew-seat.ts";
import { readIfPresent, writeAtomically } from "../system/disk.ts";
import { fold } from "../scripture/schema.ts";

/** Where an agent was last seen. The file's time says when. */
export interface Card {
  readonly name: string;
  readonly vault: string;
  /** Its session ended. */
  readonly left?: true;
}

const bellOf = (seat: Seat, agent: string): string => besideCrew(seat, "bells", fold(agent));

export const isRinging = (seat: Seat): boolean => existsSync(bellOf(seat, seat.agent));

export function ring(seat: Seat, agent: string): void {
  mkdirSync(bellOf(seat, ""), { recursive: true });
  writeFileSync(bellOf(seat, agent), "");
}

export const silence = (seat: Seat): void => rmSync(bellOf(seat, seat.agent), { force: true });

export function signIn(seat: Seat, left?: true): void {
  const file = besideCrew(seat, "seen", fold(seat.agent));
  const card = JSON.stringify({ name: seat.agent, vault: seat.vault, left } satisfies Card);
  const old = readIfPresent(file);
  if (old === card) utimesSync(file, new Date(), new Date());
  else writeAtomically(file, card, { temporary: besideCrew(seat, `${process.pid}.tmp`) });
  // A newcomer looks once for what was said to everyone just before it came.
  if (old === undefined && existsSync(seat.crew)) ring(seat, seat.agent);
}
