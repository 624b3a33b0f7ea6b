import { spawn, type StdioOptions } from "node:child_process";
import { isatty } from "node:tty";
import { errorCode, Failure, messageOf } from "../../errors.ts";
import { endTerm, type Lease, leaseOf } from "./leases.ts";
import { isPresent, type Presence, withPresence } from "../presence.ts";
import { acquire, type WaitOptions } from "./queue.ts";
import type { Crew } from "../state.ts";

export interface CommandExit {
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
}

/** Lists the runs that a command is within, so that a script which takes the same lease again does not wait for itself. */
const WITHIN = "NW_KB_LEASES";

/** Above the descriptors that shell scripts use. */
const PRESENCE_DESCRIPTOR = 19;

const PASSED_ON = ["SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT", "SIGUSR1", "SIGUSR2"] as const;

function execute([program = "", ...args]: readonly string[], stdio: StdioOptions, within: string[]) {
  return new Promise<CommandExit>((resolve, reject) => {
    // A terminal sends its keys' signals to the command itself, and many programs take a second one as "force".
    const passOn = (signal: NodeJS.Signals): void => {
      if (!isatty(0) || !/INT|QUIT/.test(signal)) child.kill(signal);
    };
    for (const signal of PASSED_ON) process.on(signal, passOn);
    const child = spawn(program, args, { stdio, env: { ...process.env, [WITHIN]: within.join(" ") } });
    child.on("error", (error) => {
      const cause = errorCode(error) === "ENOENT" ? "there is no such program" : messageOf(error);
      const advice = /\s/.test(program) ? " For a line of shell, write: -- sh -c 'LINE'" : "";
      reject(new Failure(`Could not run "${program}": ${cause}.${advice}`));
    });
    child.on("close", (code, signal) => {
      for (const passed of PASSED_ON) process.off(passed, passOn);
      resolve({ code, signal });
    });
  });
}

type Purpose = Pick<Lease, "name" | "reason">;

const outerRuns = (): string[] => process.env[WITHIN]?.split(" ") ?? [];

/** Waits its turn, and holds a lease while `work` runs. A child that is handed the presence holds it for as long. */
export function withLease<Result>(
  crew: Crew,
  { name, reason }: Purpose,
  waitOptions: WaitOptions,
  work: (presence: Presence) => Promise<Result>,
): Promise<Result> {
  const outer = leaseOf(crew, name)?.runner;
  if (outer && outerRuns().includes(outer) && isPresent(crew, outer)) return withPresence(crew, work);
  return withPresence(crew, async (presence) => {
    const tellRemote = crew.remote && (await import("../remote/keeper.ts")).keepLease(crew, presence.id);
    let isTaken = false;
    try {
      await acquire(crew, { name, reason, runner: presence.id }, presence, waitOptions);
      isTaken = true;
      return await work(presence);
    } finally {
      crew.database.transaction(() => {
        if (leaseOf(crew, name)?.runner === presence.id) endTerm(crew, name, "runner");
      });
      if (tellRemote) await tellRemote(isTaken);
    }
  });
}

/** Runs a command under a lease. If this process is killed, the lease stays held until the command has ended too. */
export const runLeased = (
  crew: Crew,
  purpose: Purpose,
  command: readonly string[],
  waitOptions: WaitOptions,
): Promise<CommandExit> =>
  withLease(crew, purpose, waitOptions, ({ id, descriptor }) => {
    const standard = Array.from({ length: PRESENCE_DESCRIPTOR }, (_, at) => (at < 3 ? "inherit" : "ignore"));
    return execute(command, [...standard, descriptor], [...outerRuns(), id]);
  });
