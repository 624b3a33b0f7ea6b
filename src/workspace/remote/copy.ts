// This machine's copy of what the remote held at the last exchange. Hooks and the plugin read it, with no network.
import { Failure } from "../../errors.ts";
import { readJson, writeAtomically } from "../../system/disk.ts";
import { besideCrew, type CrewPlace } from "../crew-place.ts";
import type { CrewDocument, Machine } from "./document.ts";

const FORMAT = 1;

/** Notes of these types travel before they are committed. */
export const SHARED_TYPES = ["question", "decision"];

export interface RemoteCopy {
  /** This machine's id. All the worktrees that share a crew's database are one machine. */
  readonly machine: string;
  /** The ids of its last pushes. Any other one under its name was made by a copy of this clone. */
  readonly pushes: readonly string[];
  /** A push was begun, and it is not known whether it arrived. */
  readonly isUnsure?: boolean;
  /** When it first tried to reach the remote. */
  readonly joined: number;
  readonly document: CrewDocument;
  /** When the document's ages were right, by the wall clock and by the monotonic one. `at` is 0 before any exchange. */
  readonly at: number;
  readonly ticks: number;
  /** When each event of another machine first came here, by `eventKey`. */
  readonly arrivals: Readonly<Record<string, number>>;
}

export const copyFile = (place: CrewPlace): string => besideCrew(place, "remote", "copy.json");

export function readCopy(place: CrewPlace): RemoteCopy | undefined {
  const stored = place.remote
    ? (readJson(copyFile(place)) as (RemoteCopy & { format: number }) | undefined)
    : undefined;
  if (stored && stored.format > FORMAT)
    throw new Failure(`${copyFile(place)} was written by a newer nw-kb. Upgrade this one.`);
  return stored;
}

export const writeCopy = (place: CrewPlace, copy: RemoteCopy, flush = false): void =>
  writeAtomically(copyFile(place), JSON.stringify({ ...copy, format: FORMAT }), { flush });

export function otherMachines(place: CrewPlace, copy = readCopy(place)): Machine[] {
  return copy?.document.machines.filter(({ machine }) => machine !== copy.machine) ?? [];
}

export const machineNamed = (place: CrewPlace, id: string | null | undefined): Machine | undefined =>
  id ? otherMachines(place).find(({ machine }) => machine === id) : undefined;

/** A machine with work in hand pushes far more often than this, so one that has been silent as long may be gone. */
export const LONG_SILENCE = 15 * 60_000;

export const isSilent = (place: CrewPlace, id: string): boolean =>
  (machineNamed(place, id)?.age ?? Infinity) > LONG_SILENCE;

export const eventKey = ({ machine }: Machine, { at, kind, agent }: Machine["events"][number]): string =>
  `${machine} ${at} ${kind} ${agent}`;

/** Other machines' events in a period. One from before it that arrived within it is put at its start. */
export function remoteEvents(place: CrewPlace, since: number, until: number): Machine["events"] {
  const copy = readCopy(place);
  return otherMachines(place, copy).flatMap((machine) =>
    machine.events.flatMap((event) => {
      const arrived = copy?.arrivals[eventKey(machine, event)] ?? event.at;
      const at = Math.min(event.at, arrived);
      const isLate = at < since && arrived >= since && arrived <= until;
      return isLate || (at >= since && at <= until) ? { ...event, at: Math.max(at, since) } : [];
    }),
  );
}
