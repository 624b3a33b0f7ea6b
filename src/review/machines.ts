// What the review knows of the crew's other machines, apart from their notes.
import type { Period } from "../reports/review/model.ts";
import { clock, dayName } from "../reports/review/wording.ts";
import type { WatchLog } from "../reports/watch-log.ts";
import { some } from "../scripture/phrases.ts";
import type { CrewRecord } from "../workspace/crew-log.ts";
import { findCrewPlace, hasRemote, knownCrewPlace } from "../workspace/crew-place.ts";
import type { Place } from "../workspace/place.ts";
import { LONG_SILENCE, otherMachines, readCopy, remoteEvents } from "../workspace/remote/copy.ts";
import type { Machine } from "../workspace/remote/document.ts";

/** Exchanges with the crew's remote, if it has one, unless that was just done. Gives why it failed, if it did. */
export async function refresh(place: Place, rest = 0): Promise<string | undefined> {
  const crewPlace = await findCrewPlace(place);
  if (!crewPlace || !hasRemote(crewPlace)) return undefined;
  const { bestEffort, publish } = await import("../workspace/remote/publish.ts");
  return bestEffort(crewPlace, "review", rest, () => publish(crewPlace));
}

const when = (time: number): string => `${dayName(time)} ${clock(time)}`;

/** A watchdog syncs every few minutes, and once more when it ends. A machine that is down can send no alert. */
function silenceOf({ host, seen, members }: Machine): string[] {
  const watched = members.filter(({ watch = "off" }) => watch !== "off").map(({ name }) => name);
  if (watched.length === 0 || Date.now() - seen < LONG_SILENCE) return [];
  return [
    `${host} has not synced since ${when(seen)}, although the watch was on there for ${some(watched)}. It may be down, and its later work is missing.`,
  ];
}

/** What other machines recorded in a period, and what may be missing. `fault` is why the remote could not be asked. */
export function otherMachinesIn(place: Place, { from, to, open }: Period, fault: string | undefined) {
  const crewPlace = knownCrewPlace(place);
  if (!crewPlace) return { watch: [], calls: [], gaps: [] };
  const watch = new Map<string, WatchLog>();
  const calls: CrewRecord[] = [];
  // An event that the sync has just brought arrived after the period's end was set.
  for (const { at, agent, kind, text } of remoteEvents(crewPlace, from, open ? Infinity : to)) {
    const decisions = watch.get(agent)?.decisions ?? [];
    if (kind === "call" || kind === "steal") calls.push({ at, kind, text });
    else watch.set(agent, { agent, samples: [], decisions: [...decisions, { at, kind, reason: text }] });
  }
  const synced = readCopy(crewPlace)?.at;
  const gaps = fault
    ? [`${fault} The work of other machines ${synced ? `is shown as of ${when(synced)}` : "may be missing"}.`]
    : otherMachines(crewPlace).flatMap(silenceOf);
  return { watch: [...watch.values()], calls, gaps };
}
