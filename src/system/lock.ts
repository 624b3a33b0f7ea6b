// Each contender for a lock leaves a ticket in its folder, and goes ahead only if it sees no other living ticket.
// A process id means nothing in another container or sandbox. So a ticket is a named pipe that its holder keeps open:
// the kernel closes it when the holder dies, and any process that sees the folder can ask whether it is open.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { basename, join } from "node:path";
import { errorCode, Failure, isReadOnly, tryOr } from "../errors.ts";
import { makeFolder } from "./disk.ts";
import { isAlive, sleep } from "./processes.ts";

/** No holder needs this long. A ticket of which nothing else can be learnt is believed until then. */
const LONGEST_HOLD = 30_000;

const tag = (read: () => string): string => tryOr("", read).replace(/\W/g, "");

/** A pipe connects only processes of one kernel, and a process id holds only in one namespace. Both are Linux's. */
const thisKernel = (): string => tag(() => fs.readFileSync("/proc/sys/kernel/random/boot_id", "utf8"));
export const thisNamespace = (): string => tag(() => fs.readlinkSync("/proc/self/ns/pid"));

/** Makes a named pipe that every user may ask about. False where the system or the disk has none. */
export function makePipe(path: string): boolean {
  // Node cannot make one itself. Hooks and cron jobs may run with a bare PATH.
  const env = { PATH: `/usr/bin:/bin:${process.env.PATH ?? ""}` };
  return spawnSync("mkfifo", ["-m", "622", path], { env, stdio: "ignore" }).status === 0;
}

/** Whether a named pipe has a reader. Undefined if it is no pipe, or may not be asked. */
export function hasReader(path: string): boolean | undefined {
  try {
    if ((fs.statSync(path).mode & fs.constants.S_IFMT) !== fs.constants.S_IFIFO) return undefined;
    fs.closeSync(fs.openSync(path, fs.constants.O_WRONLY | fs.constants.O_NONBLOCK));
    return true;
  } catch (error) {
    return errorCode(error) === "ENXIO" || errorCode(error) === "ENOENT" ? false : undefined;
  }
}

function isLiving(ticket: string): boolean {
  const [pid, time, , kernel = "", namespace = ""] = basename(ticket).split("-");
  const isRecent = Math.abs(Date.now() - Number(time)) < LONGEST_HOLD;
  if (kernel !== thisKernel()) return isRecent;
  return hasReader(ticket) ?? (isRecent && (namespace !== thisNamespace() || isAlive(Number(pid))));
}

/** Returns the open pipe, or nothing if the ticket is a plain file, as it is where pipes cannot be made. */
function leaveTicket(path: string, asPipe: boolean): number | undefined {
  const isPipe = asPipe && makePipe(path);
  try {
    if (isPipe) return fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  } catch (error) {
    // Another contender has cleared it away before it was open.
    if (errorCode(error) === "ENOENT") return undefined;
  }
  fs.rmSync(path, { force: true });
  fs.writeFileSync(path, "");
  return undefined;
}

function ticketsIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder).map((name) => join(folder, name));
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return [];
    throw error;
  }
}

/** Another contender may have done this already, and a sandbox may forbid it. A dead ticket holds nobody up. */
const tidy = (remove: () => void): void => tryOr(undefined, remove);

export interface LockOptions {
  /** Forgoes the pipe, whose making starts a process. A holder killed in another namespace then delays others for half a minute. */
  readonly noProcess?: boolean;
  /** Where a contender that may not write to the lock's folder leaves its ticket. All contenders look in both. */
  readonly spare?: string;
}

/** Runs a short piece of work with no other process in it. */
export async function withLock<T>(
  folder: string,
  work: () => T | Promise<T>,
  { noProcess = false, spare }: LockOptions = {},
): Promise<T> {
  const tickets = (): string[] => [...ticketsIn(folder), ...(spare ? ticketsIn(spare) : [])];
  const deadline = Date.now() + 2 * LONGEST_HOLD;
  let home = folder;
  for (let attempt = 0; Date.now() < deadline; attempt++) {
    if (attempt > 0) await sleep(Math.random() * Math.min(5 * attempt, 100));
    if (tickets().some(isLiving)) continue;
    const name = [
      process.pid,
      Date.now(),
      Math.random().toString(36).slice(2),
      thisKernel(),
      thisNamespace(),
    ];
    const own = join(home, name.join("-"));
    let pipe: number | undefined;
    try {
      makeFolder(home);
      pipe = leaveTicket(own, !noProcess);
    } catch (error) {
      // The spare folder goes whenever it is empty, so it may have gone just now.
      if (home === spare ? errorCode(error) !== "ENOENT" : !spare || !isReadOnly(error)) throw error;
      home = spare ?? folder;
      continue;
    }
    try {
      const others = tickets().filter((ticket) => ticket !== own);
      if (others.some(isLiving)) continue;
      for (const dead of others) tidy(() => fs.rmSync(dead));
      // A pipe looks dead until it is opened, so an earlier holder may have cleared this one away.
      if (fs.existsSync(own)) return await work();
    } finally {
      fs.rmSync(own, { force: true });
      if (pipe !== undefined) fs.closeSync(pipe);
      if (spare) tidy(() => fs.rmdirSync(spare));
    }
  }
  throw new Failure(`Other writers held ${folder} for a minute. Nothing was written; try again.`);
}
