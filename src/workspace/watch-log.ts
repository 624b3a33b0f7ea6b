import { sumOf } from "../notes/group.ts";
import { join } from "node:path";
import type { ResourceSample, WatchDecision, WatchLog, WatchSpending } from "../reports/watch-log.ts";
import { appendDayLog, readDayLog } from "../system/day-log.ts";
import { namesIn } from "../system/disk.ts";
import type { Repo } from "../git/repo.ts";
import { watchFolder } from "./paths.ts";

type Entry = WatchDecision | ResourceSample | WatchSpending;

/** Every agent that was ever watched. */
export const watchedAgents = (repo: Repo): string[] =>
  namesIn(watchFolder(repo)).filter((name) => !name.startsWith("."));

export const appendWatchLog = (repo: Repo, agent: string, entry: Entry): void =>
  appendDayLog(join(watchFolder(repo, agent), "log"), entry);

/** The logs of the agents that have entries between two times, in milliseconds since 1970. */
export function readWatchLogs(repo: Repo, since: number, until = Date.now()): WatchLog[] {
  return watchedAgents(repo).flatMap((agent) => {
    const entries = readDayLog<Entry>(join(watchFolder(repo, agent), "log"), since, until);
    const decisions = entries.filter((entry) => "kind" in entry);
    const used = sumOf(entries, (entry) => ("used" in entry ? entry.used : 0));
    return entries.length > 0
      ? [{ agent, decisions, used, samples: entries.filter((entry) => "cpu" in entry) }]
      : [];
  });
}
