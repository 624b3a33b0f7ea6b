import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { constants } from "node:os";
import type { Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { once } from "../notes/remember.ts";
import { sleep } from "./processes.ts";
import { STAGE_DESCRIPTOR, strictScript } from "./strict-script.ts";
import { tryOr } from "../errors.ts";

export interface ShellOptions {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  /** In milliseconds. */
  readonly timeout: number;
  readonly onOutput?: (text: string) => void;
}

export interface Ending {
  /** As a shell gives it: 128 and the signal's number if one ended it. */
  readonly exit: number;
  readonly timedOut: boolean;
  /** The signal that this process got meanwhile, and passed on. */
  readonly interrupted?: NodeJS.Signals;
  /** The exit code of a stage that failed in a pipeline which did not. */
  readonly failedStage?: number;
  /** Standard output and error, as plain text. Of a very long one, only the end. */
  readonly output: string;
}

const MOST_KEPT = 8_000_000;
/** From the polite signal to the final one. */
const GRACE = 2000;
const PASSED_ON = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** As a terminal would leave it: without colours, and without what a carriage return wrote over. */
const plainText = (output: string): string =>
  stripVTControlCharacters(output)
    .split(/\r*\n/)
    .map((line) => line.slice(line.trimEnd().lastIndexOf("\r") + 1))
    .join("\n");

const hasBash = once(() => spawnSync("bash", ["-c", ":"]).status === 0);

const shellFor = (command: string): [program: string, args: string[]] =>
  hasBash()
    ? ["bash", ["--norc", "-c", strictScript(command)]]
    : ["sh", ["-ec", `if (set -o pipefail) 2>/dev/null; then set -o pipefail; fi\n${command}`]];

/** A process that ends the group when this one dies, however it dies: its input then closes. */
const startReaper = (leader: number): ChildProcess =>
  spawn("sh", ["-c", `read _; kill -TERM -$0 && sleep ${GRACE / 1000} && kill -KILL -$0`, String(leader)], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });

/** Whether any process of the group was there to get the signal. */
const signalGroup = (leader: number | undefined, signal: NodeJS.Signals | 0): boolean =>
  leader !== undefined && tryOr(false, () => process.kill(-leader, signal));

async function endGroup(leader: number | undefined, signal: NodeJS.Signals): Promise<void> {
  if (!signalGroup(leader, signal)) return;
  for (let waited = 0; waited < GRACE && signalGroup(leader, 0); waited += 20) await sleep(20);
  signalGroup(leader, "SIGKILL");
}

/** Runs a strict script in a process group of its own, and leaves nothing of that group running. */
export async function runShell(
  command: string,
  { cwd, env, timeout, onOutput }: ShellOptions,
): Promise<Ending> {
  // First, so that no signal can end this process between the start of the run and that of its reaper.
  const passOn = (signal: NodeJS.Signals): void => void end((cause.interrupted = signal));
  for (const signal of PASSED_ON) process.on(signal, passOn);
  const child = spawn(...shellFor(command), {
    cwd,
    env,
    detached: true,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  const reaper = child.pid === undefined ? undefined : startReaper(child.pid);
  const streams = child.stdio.slice(1) as Readable[];
  let [output, stages] = ["", ""];
  streams.forEach((stream, at) =>
    stream.setEncoding("utf8").on("data", (text: string) => {
      if (at + 1 === STAGE_DESCRIPTOR) return void (stages += text);
      output = (output.length > 2 * MOST_KEPT ? output.slice(-MOST_KEPT) : output) + text;
      onOutput?.(text);
    }),
  );
  let ending: Promise<void> | undefined;
  const cause: { timedOut: boolean; interrupted?: NodeJS.Signals } = { timedOut: false };
  const end = (signal: NodeJS.Signals): Promise<void> => (ending ??= endGroup(child.pid, signal));
  const expire = (): void => {
    cause.timedOut = true;
    void end("SIGTERM");
  };
  const timer = setTimeout(expire, Math.min(timeout, 2 ** 31 - 1));
  const closed = new Promise((done) => child.on("close", done));
  try {
    const exit = await new Promise<number>((done, fail) => {
      child.on("error", fail);
      child.on("exit", (code, signal) => done(code ?? 128 + (signal ? constants.signals[signal] : 0)));
    });
    clearTimeout(timer);
    await end("SIGTERM");
    // A daemon that left the group may hold the pipes open for ever.
    await Promise.race([closed, new Promise((done) => setTimeout(done, 500).unref())]);
    // Python, Node and Rust ignore SIGPIPE, and fail with a message of their own instead.
    const failedStage = /\bEPIPE\b|Broken ?pipe/i.test(output) ? undefined : parseInt(stages) || undefined;
    return { exit, ...cause, failedStage, output: plainText(output) };
  } finally {
    clearTimeout(timer);
    for (const signal of PASSED_ON) process.off(signal, passOn);
    reaper?.kill("SIGKILL");
    for (const stream of streams) stream.destroy();
  }
}
