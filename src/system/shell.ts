import { spawn } from "node:child_process";
import { constants } from "node:os";
import { stripVTControlCharacters } from "node:util";
import { sleep } from "./processes.ts";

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
  /** The last lines of standard output and error, as plain text. */
  readonly tail: string;
}

const TAIL_CHARACTERS = 4000;
const TAIL_LINES = 40;
/** From the polite signal to the final one. */
const GRACE = 2000;
const PASSED_ON = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const tailOf = (output: string): string =>
  stripVTControlCharacters(output)
    .replace(/^.*\r(?!\n|$)/gm, "")
    .trimEnd()
    .split(/\r?\n/)
    .slice(-TAIL_LINES)
    .join("\n")
    .slice(-TAIL_CHARACTERS);

/** Whether any process of the group was there to get the signal. */
function signalGroup(leader: number | undefined, signal: NodeJS.Signals | 0): boolean {
  try {
    return leader !== undefined && process.kill(-leader, signal);
  } catch {
    return false;
  }
}

async function endGroup(leader: number | undefined, signal: NodeJS.Signals): Promise<void> {
  if (!signalGroup(leader, signal)) return;
  for (let waited = 0; waited < GRACE && signalGroup(leader, 0); waited += 20) await sleep(20);
  signalGroup(leader, "SIGKILL");
}

/** Runs a command line in a process group of its own, and leaves nothing of that group running. */
export async function runShell(
  command: string,
  { cwd, env, timeout, onOutput }: ShellOptions,
): Promise<Ending> {
  const child = spawn(command, { cwd, env, shell: true, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      output = (output + text).slice(-4 * TAIL_CHARACTERS);
      onOutput?.(text);
    });
  }
  let ending: Promise<void> | undefined;
  const cause: { timedOut: boolean; interrupted?: NodeJS.Signals } = { timedOut: false };
  const end = (signal: NodeJS.Signals): Promise<void> => (ending ??= endGroup(child.pid, signal));
  const passOn = (signal: NodeJS.Signals): void => void end((cause.interrupted = signal));
  const expire = (): void => {
    cause.timedOut = true;
    void end("SIGTERM");
  };
  const timer = setTimeout(expire, Math.min(timeout, 2 ** 31 - 1));
  for (const signal of PASSED_ON) process.on(signal, passOn);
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
    return { exit, ...cause, tail: tailOf(output) };
  } finally {
    clearTimeout(timer);
    for (const signal of PASSED_ON) process.off(signal, passOn);
    child.stdout.destroy();
    child.stderr.destroy();
  }
}
