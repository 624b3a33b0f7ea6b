// A presence shows that a process still lives: a named pipe that it holds open. The system closes it however
// the process ends. So unlike a process id, it stays right with zombies, reboots and sandboxes, and a child can inherit it.
import { closeSync, constants, mkdirSync, openSync, rmSync, utimesSync } from "node:fs";
import { Failure } from "../errors.ts";
import { besideCrew, type CrewPlace } from "../workspace/crew-place.ts";
import { namesIn, statOf } from "../system/disk.ts";
import { hasReader, makePipe } from "../system/lock.ts";
import { machineNamed } from "../workspace/remote/copy.ts";

export interface Presence {
  readonly id: string;
  readonly descriptor: number;
  readonly end: () => void;
}

const HEARTBEAT = 2000;
const LONGEST_SILENCE = 30_000;

const pipeOf = (place: CrewPlace, id = ""): string => besideCrew(place, "alive", id);

export const processOf = (id: string): number => Number.parseInt(id);

/** A presence on another machine is known only from what that machine last pushed. */
export const remotePresence = (id: string, machine: string): string => `${id}@${machine}`;

/** Whether the process, or any child that it handed the descriptor to, is still there. */
export function isPresent(place: CrewPlace, presence: string | null): boolean {
  const [id, machine] = presence?.split("@") ?? [];
  if (!id) return false;
  return machine
    ? (machineNamed(place, machine)?.alive.includes(id) ?? false)
    : hasReader(pipeOf(place, id)) !== false;
}

/** Whether the process itself was running just now: not suspended, and not outlived by its children. */
export function isAwake(place: CrewPlace, presence: string): boolean {
  const [id, machine] = presence.split("@");
  const silence = machine
    ? (machineNamed(place, machine)?.age ?? Infinity)
    : Date.now() - (statOf(pipeOf(place, id))?.mtimeMs ?? 0);
  return silence < LONGEST_SILENCE;
}

export function openPresence(place: CrewPlace): Presence {
  mkdirSync(pipeOf(place), { recursive: true });
  for (const id of namesIn(pipeOf(place))) {
    if (!isAwake(place, id) && !isPresent(place, id)) rmSync(pipeOf(place, id), { force: true });
  }
  const id = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  const pipe = pipeOf(place, id);
  if (!makePipe(pipe)) throw new Failure(`Could not make the named pipe ${pipe}. Expected a local disk.`);
  const descriptor = openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK);
  const beat = setInterval(() => {
    if (statOf(pipe)) utimesSync(pipe, new Date(), new Date());
  }, HEARTBEAT).unref();
  return {
    id,
    descriptor,
    end() {
      clearInterval(beat);
      rmSync(pipe, { force: true });
      closeSync(descriptor);
    },
  };
}

/** Runs `work` with a presence that ends with it. */
export async function withPresence<Result>(
  place: CrewPlace,
  work: (presence: Presence) => Promise<Result>,
): Promise<Result> {
  const presence = openPresence(place);
  try {
    return await work(presence);
  } finally {
    presence.end();
  }
}
