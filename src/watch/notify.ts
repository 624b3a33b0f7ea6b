import { spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "../errors.ts";
import type { Repo } from "../git/repo.ts";
import { maskSecrets } from "../notes/secrets.ts";
import { watchFolder } from "../workspace/paths.ts";
import { brief, printable } from "../scripture/phrases.ts";
import { log, transition } from "./machine/state.ts";
import { updateWatch } from "./saved.ts";

const TIMEOUT = 30_000;

/** Gives why it failed, if it did. The text goes to standard input, and never near the shell. */
export function notify(repo: Repo, command: string, text: string): Promise<string | undefined> {
  return new Promise((done) => {
    // Not in a worktree, where a relative path would run whatever an agent has put there.
    const child = spawn("sh", ["-c", command], {
      cwd: repo.commonDir,
      stdio: ["pipe", "ignore", "pipe"],
      detached: true,
    });
    const timer = setTimeout(() => child.pid && process.kill(-child.pid, "SIGKILL"), TIMEOUT);
    let complaint = "";
    child.stderr.on("data", (chunk: Buffer) => (complaint = (complaint + chunk.toString()).slice(-500)));
    child.stdin.on("error", () => undefined).end(`nw-kb ${printable(maskSecrets(text))}\n`);
    const finish = (fault?: string): void => {
      clearTimeout(timer);
      child.stderr.destroy();
      done(fault && brief(`The notify command ${fault}. ${complaint}`));
    };
    child.on("error", (error) => finish(`did not run: ${error.message}`));
    child.on("exit", (code) => finish(code === 0 ? undefined : code ? `exited ${code}` : "was ended"));
  });
}

/** Sends an agent's queued alerts in order, and says whether all went. What fails goes back into the queue. */
export async function sendOutbox(
  repo: Repo,
  agent: string,
  command?: string,
  logFault = true,
): Promise<boolean> {
  let queue: readonly string[] = [];
  await updateWatch(repo, agent, (watch) => {
    queue = watch.outbox;
    return transition({ ...watch, outbox: [] });
  });
  for (const [at, text] of queue.entries()) {
    const fault = command && (await notify(repo, command, text));
    if (!fault) continue;
    const effects = logFault ? [log("alert", `${fault} It will be tried again.`)] : [];
    await updateWatch(repo, agent, (watch) =>
      transition({ ...watch, outbox: [...queue.slice(at), ...watch.outbox] }, ...effects),
    );
    return false;
  }
  return true;
}

/** True only for the first watchdog that asks with this key, so that the architect is told once. */
export function claimAlert(repo: Repo, key: string): boolean {
  const folder = watchFolder(repo, ".told");
  mkdirSync(folder, { recursive: true });
  try {
    writeFileSync(join(folder, key), "", { flag: "wx" });
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST") return false;
    throw error;
  }
}
