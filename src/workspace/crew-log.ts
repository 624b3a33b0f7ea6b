import { besideCrew, type CrewPlace, crewPlaceOf } from "./crew-place.ts";
import { appendDayLog, readDayLog } from "../system/day-log.ts";
import { inGit, type Place } from "./place.ts";
import { now } from "../system/processes.ts";

/** What the architect should see of the crew: a call between agents, or a lease taken from its holder. */
export interface CrewRecord {
  readonly at: number;
  readonly kind: "call" | "steal";
  /** A sentence that quotes an agent, so it is text to escape. */
  readonly text: string;
}

export function recordCrewEvent(crewPlace: CrewPlace, kind: CrewRecord["kind"], text: string): void {
  const record: CrewRecord = { at: now().getTime(), kind, text };
  appendDayLog(besideCrew(crewPlace, "log"), record);
}

export const readCrewLog = async (place: Place, since: number, until = Date.now()): Promise<CrewRecord[]> =>
  inGit(place) ? readDayLog<CrewRecord>(besideCrew(await crewPlaceOf(place), "log"), since, until) : [];
