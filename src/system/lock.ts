import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../errors.ts";
import { makeFolder } from "./disk.ts";
import { isAlive, sleep } from "./processes.ts";

/** No holder needs this long, so an older ticket's process id has been given to another process. */
const LONGEST_HOLD = 30_000;

function isHeld(folder: string, ticket: string): boolean {
  const [pid = 0, time = 0] = ticket.split("-").map(Number);
  if (pid > 0 && isAlive(pid) && Math.abs(Date.now() - time) < LONGEST_HOLD) return true;
  rmSync(join(folder, ticket), { force: true });
  return false;
}

/**
 * Runs a short piece of work with no other process in it. Each contender leaves a ticket in the folder, and goes
 * ahead only if it sees no other living one. Tickets are never reused, so clearing a dead one cannot race.
 */
export async function withLock<T>(folder: string, work: () => T | Promise<T>): Promise<T> {
  makeFolder(folder);
  const deadline = Date.now() + 2 * LONGEST_HOLD;
  for (let attempt = 1; Date.now() < deadline; attempt++) {
    const ticket = `${process.pid}-${Date.now()}-${Math.random().toString(36).slice(2)}`;
    writeFileSync(join(folder, ticket), "");
    try {
      if (!readdirSync(folder).some((other) => other !== ticket && isHeld(folder, other)))
        return await work();
    } finally {
      rmSync(join(folder, ticket), { force: true });
    }
    await sleep(Math.random() * Math.min(5 * attempt, 100));
  }
  throw new Failure(`Other writers held ${folder} for a minute. Nothing was written; try again.`);
}
