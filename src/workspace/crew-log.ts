import { besideCrew, type CrewPlace, crewPlaceOf, knownCrewPlace } from "./crew-place.ts";
import { appendDayLog, readDayLog } from "../system/day-log.ts";
import { inGit, type Place } from "./place.ts";
import { fold } from "../scripture/schema.ts";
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

/** An agent was shown an answer or a verdict. `origin` is the mail's, which starts with the note's type and id. */
interface Hearing {
  readonly at: number;
  readonly agent: string;
  readonly origin: string;
}

export function recordHearing(crewPlace: CrewPlace, origin: string): void {
  const hearing: Hearing = { at: Date.now(), agent: crewPlace.agent, origin };
  appendDayLog(besideCrew(crewPlace, "heard"), hearing);
}

/** The agents of this machine that have been told of an act on a note since a time. */
export function whoHeard(place: Place, { type, id }: { type: string; id: string }, since: number): string[] {
  const crewPlace = knownCrewPlace(place);
  const hearings = crewPlace ? readDayLog<Hearing>(besideCrew(crewPlace, "heard"), since, Date.now()) : [];
  const own = hearings.filter(({ origin }) => origin.startsWith(`${type} ${fold(id)} `));
  return [...new Set(own.map(({ agent }) => agent))];
}

export const readCrewLog = async (place: Place, since: number, until = Date.now()): Promise<CrewRecord[]> =>
  inGit(place) ? readDayLog<CrewRecord>(besideCrew(await crewPlaceOf(place), "log"), since, until) : [];
