// A presence shows that a process still lives: a named pipe that it holds open. The system closes it at any
// death, so unlike a process id it is not fooled by zombies, reboots or sandboxes, and a child can inherit it.
import { execFileSync } from "node:child_process";
import { closeSync, constants, mkdirSync, openSync, rmSync, statSync, utimesSync } from "node:fs";
import { errorCode } from "../errors.ts";
import { besideCrew, type CrewPlace } from "../workspace/crew-place.ts";
import { namesIn } from "../system/disk.ts";

export interface Presence {
  readonly id: string;
  readonly descriptor: number;
  readonly end: () => void;
}

const BEAT = 2000;
const LONGEST_SILENCE = 30_000;

const pipeOf = (place: CrewPlace, id = ""): string => besideCrew(place, "alive", id);

export const processOf = (id: string): number => Number.parseInt(id);

/** Whether the process, or any child that it handed the descriptor to, is still there. */
export function isPresent(place: CrewPlace, id: string | null): boolean {
  if (!id) return false;
  try {
    closeSync(openSync(pipeOf(place, id), constants.O_WRONLY | constants.O_NONBLOCK));
    return true;
  } catch (error) {
    if (errorCode(error) === "ENXIO" || errorCode(error) === "ENOENT") return false;
    throw error;
  }
}

/** Whether the process itself was running just now: not suspended, and not outlived by its children. */
export const isAwake = (place: CrewPlace, id: string): boolean =>
  Date.now() - (statSync(pipeOf(place, id), { throwIfNoEntry: false })?.mtimeMs ?? 0) < LONGEST_SILENCE;

export function appear(place: CrewPlace): Presence {
  mkdirSync(pipeOf(place), { recursive: true });
  for (const id of namesIn(pipeOf(place))) {
    if (!isAwake(place, id) && !isPresent(place, id)) rmSync(pipeOf(place, id), { force: true });
  }
  const id = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  const pipe = pipeOf(place, id);
  // Node cannot make one itself. Hooks and cron jobs may run with a bare PATH.
  execFileSync("mkfifo", [pipe], { env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? ""}` }, stdio: "pipe" });
  const descriptor = openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK);
  const beat = setInterval(() => {
    if (statSync(pipe, { throwIfNoEntry: false })) utimesSync(pipe, new Date(), new Date());
  }, BEAT).unref();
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
export async function present<Result>(
  place: CrewPlace,
  work: (presence: Presence) => Promise<Result>,
): Promise<Result> {
  const presence = appear(place);
  try {
    return await work(presence);
  } finally {
    presence.end();
  }
}
