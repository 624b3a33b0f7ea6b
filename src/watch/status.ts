import type { Repo } from "../git/repo.ts";
import { watchedAgents } from "../workspace/watch-log.ts";
import type { Health } from "./machine/state.ts";
import { isPaused, loadWatch } from "./saved.ts";
import { hasWatchdog } from "./watchdog-process.ts";

export interface WatchStatus {
  readonly agent: string;
  /** As of the last tick. "unwatched": the watchdog itself has died. */
  readonly state: Health | "paused" | "stopping" | "unwatched" | "off";
  readonly reason: string;
  /** Whether all is well, or as the architect wants it. */
  readonly ok: boolean;
}

/** Reads a few small files, and starts no process. */
export function watchStatus(repo: Repo, agent: string): WatchStatus {
  const watch = loadWatch(repo, agent);
  if (!watch) return { agent, state: "off", reason: "", ok: true };
  if (isPaused(repo, agent)) return { agent, state: "paused", reason: "", ok: true };
  if (!hasWatchdog(repo, agent)) {
    const reason = `Its watchdog has died. Run: nw-kb watch resume ${agent}`;
    return { agent, state: "unwatched", reason, ok: false };
  }
  if (watch.stopping) return { agent, state: "stopping", reason: "", ok: true };
  const { health, reason } = watch;
  return { agent, state: health, reason, ok: (health === "working" || health === "idle") && !reason };
}

/** Of every agent for which the watch is on. */
export const watchStatuses = (repo: Repo): WatchStatus[] =>
  watchedAgents(repo)
    .map((agent) => watchStatus(repo, agent))
    .filter(({ state }) => state !== "off");

export const statusLine = ({ agent, state, reason }: WatchStatus): string =>
  `${agent}: ${state}${reason && `. ${reason}`}`;
