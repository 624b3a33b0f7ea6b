import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CLIENTS, DEFAULT_CLIENT } from "../clients/all.ts";
import { apiErrorKind } from "../clients/claude/hooks.ts";
import type { Client, ClientDriver } from "../clients/client.ts";
import { Failure } from "../errors.ts";
import { readIfPresent, writeAtomically } from "../system/disk.ts";
import { withLock } from "../system/lock.ts";
import type { Repo } from "../git/repo.ts";
import { watchFolder, watchStateFile } from "../workspace/paths.ts";
import { appendWatchLog } from "../workspace/watch-log.ts";
import { type Transition, type Watch, withRun } from "./machine/state.ts";

const FORMAT = 1;

export const pauseFile = (repo: Repo, agent: string): string => join(watchFolder(repo, agent), ".paused");

export const pidFile = (repo: Repo, agent: string): string => join(watchFolder(repo, agent), "watchdog.pid");

export const isPaused = (repo: Repo, agent: string): boolean => existsSync(pauseFile(repo, agent));

export function loadWatch(repo: Repo, agent: string): Watch | undefined {
  const file = watchStateFile(repo, agent);
  const text = readIfPresent(file);
  if (text === undefined) return undefined;
  let saved: { format: number; watch: Watch };
  try {
    saved = JSON.parse(text) as typeof saved;
  } catch {
    throw new Failure(`${file} is damaged. Delete it, and run: nw-kb watch resume ${agent}`);
  }
  if (saved.format > FORMAT) throw new Failure(`${file} was written by a newer nw-kb. Upgrade this one.`);
  // Version 0.1.0 stored Claude Code's own name for an error.
  const { error } = saved.watch.run;
  return withRun(saved.watch, { error: error && { ...error, kind: apiErrorKind(error.kind) } });
}

export function clientOf({ client = DEFAULT_CLIENT.name }: Pick<Watch, "client">): Client {
  const known = CLIENTS.find(({ name }) => name === client);
  if (!known) throw new Failure(`This nw-kb cannot watch the client "${client}". Upgrade it.`);
  return known;
}

/** Missing for a client whose stops the watch can guard, but which it cannot run, see or type into. */
export const driverOf = (watch: Pick<Watch, "client">): ClientDriver | undefined => clientOf(watch).driver;

/**
 * Takes one decision with no other in between, keeps the state and logs the reasons. The other effects are the
 * caller's to carry out.
 */
export function updateOrCreateWatch<Decided extends Transition | undefined>(
  repo: Repo,
  agent: string,
  decision: (watch: Watch | undefined) => Decided,
): Promise<Decided> {
  const work = (): Decided => {
    const old = loadWatch(repo, agent);
    const decided = decision(old);
    if (!decided) return decided;
    const { watch, effects } = decided;
    if (effects.some((effect) => effect.do === "end")) {
      // The watchdog's id is removed too, or the next watch would rely on a process that is about to exit.
      for (const file of [watchStateFile, pauseFile, pidFile]) rmSync(file(repo, agent), { force: true });
    } else if (JSON.stringify(watch) !== JSON.stringify(old)) {
      writeAtomically(watchStateFile(repo, agent), JSON.stringify({ format: FORMAT, watch }));
    }
    for (const effect of effects) {
      if (effect.do === "log")
        appendWatchLog(repo, agent, { at: Date.now(), kind: effect.kind, reason: effect.reason });
    }
    return decided;
  };
  // A hook that has nothing to say also runs this, and must start no process.
  return withLock(join(watchFolder(repo, agent), "lock"), work, { noProcess: true });
}

/** Like `updateOrCreateWatch`, but does nothing where the watch is off. */
export const updateWatch = (
  repo: Repo,
  agent: string,
  decision: (watch: Watch) => Transition | undefined,
): Promise<Transition | undefined> => updateOrCreateWatch(repo, agent, (watch) => watch && decision(watch));
