// Other machines cannot see a command end, and never assume it. So a run that holds a lease has a keeper: a shell that
// waits on a pipe. If the run is killed, or cannot reach the remote at its end, the keeper tells the remote instead.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { shipped } from "../../system/package.ts";
import { poll } from "../../system/processes.ts";
import { isPresent } from "../presence.ts";
import type { Crew } from "../state.ts";
import { share, WHILE_WAITING } from "./decide.ts";
import { readCopy } from "../../workspace/remote/copy.ts";

const HEARTBEAT = 60_000;
const LONGEST_TRYING = 3_600_000;

/** Tells the remote at intervals that a run goes on. Call the result when the run has ended and released its lease. */
export function keepLease(crew: Crew, presence: string): (isTaken: boolean) => Promise<void> {
  const command = [
    process.execPath,
    shipped("dist/nw-kb.cjs"),
    "sync",
    "--after",
    presence,
    "--vault",
    crew.vault,
  ];
  const keeper = spawn("sh", ["-c", 'read -r _ || exec "$@"', "sh", ...command], {
    cwd: crew.repo.commonDir,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  keeper.on("error", () => undefined).unref();
  keeper.stdin.on("error", () => undefined);
  const beat = setInterval(() => void share(crew, HEARTBEAT / 2).catch(() => undefined), HEARTBEAT).unref();
  return async (isTaken) => {
    clearInterval(beat);
    // A push that seemed to fail may have arrived.
    const mayHold = isTaken || readCopy(crew)?.isUnsure;
    keeper.stdin.end(mayHold && (await share(crew)) ? "" : "\n");
  };
}

/** The keeper's work: waits until a presence has gone, and then until the remote knows it. */
export async function shareAfter(crew: Crew, presence: string): Promise<void> {
  const isRemoved = (): boolean => !existsSync(crew.crew);
  await poll(async () => {
    if (isRemoved() || !isPresent(crew, presence)) return true;
    await share(crew, HEARTBEAT);
    return undefined;
  }, Infinity);
  await poll(async () => isRemoved() || !(await share(crew)) || undefined, LONGEST_TRYING, 5 * WHILE_WAITING);
}
