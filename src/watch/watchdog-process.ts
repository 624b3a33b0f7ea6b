import { spawn } from "node:child_process";
import { closeSync, openSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent, writeAtomically } from "../system/disk.ts";
import { shipped } from "../system/package.ts";
import type { GitPlace } from "../workspace/place.ts";
import type { Repo } from "../git/repo.ts";
import { thisNamespace } from "../system/lock.ts";
import { isAlive } from "../system/processes.ts";
import { watchFolder } from "../workspace/paths.ts";
import { pidFile } from "./saved.ts";

/** A watchdog that has not finished a tick for this long is hung, or its id is another process's by now. */
export const LONGEST_TICK = 5 * 60_000;

export const watchdogPid = (repo: Repo, agent: string): number => Number(readIfPresent(pidFile(repo, agent)));

const namespaceFile = (repo: Repo, agent: string): string => `${pidFile(repo, agent)}.namespace`;

export function hasWatchdog(repo: Repo, agent: string): boolean {
  const pid = watchdogPid(repo, agent);
  const lastHeartbeat = statSync(pidFile(repo, agent), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  // In an agent's sandbox the process id means nothing, so only the heartbeat shows that it runs.
  const isVisible = (readIfPresent(namespaceFile(repo, agent)) ?? thisNamespace()) === thisNamespace();
  return pid > 0 && (!isVisible || isAlive(pid)) && Date.now() - lastHeartbeat < LONGEST_TICK;
}

export const writeHeartbeat = (repo: Repo, agent: string): void =>
  utimesSync(pidFile(repo, agent), new Date(), new Date());

/** Outside tmux, so that it outlives the server. One that finds another's id in the file ends by itself. */
export function spawnWatchdog({ repo, agent, vault }: GitPlace): void {
  const errors = openSync(join(watchFolder(repo, agent), "watchdog.err"), "w");
  const child = spawn(
    process.execPath,
    [shipped("dist/nw-kb.cjs"), "watch", "dog", agent, "--vault", vault],
    {
      cwd: repo.commonDir,
      detached: true,
      stdio: ["ignore", "ignore", errors],
    },
  );
  closeSync(errors);
  child.unref();
  writeAtomically(namespaceFile(repo, agent), thisNamespace());
  writeAtomically(pidFile(repo, agent), String(child.pid));
}

export function ensureWatchdog(place: GitPlace): void {
  if (!hasWatchdog(place.repo, place.agent)) spawnWatchdog(place);
}
