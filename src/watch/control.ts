import { existsSync, rmSync } from "node:fs";
import { isAlive, poll } from "../system/processes.ts";
import { Failure } from "../errors.ts";
import { writeAtomically } from "../system/disk.ts";
import { agentName, type GitPlace, placeOf, requireGit } from "../workspace/place.ts";
import type { Repo } from "../git/repo.ts";
import { readWatchLogs } from "../workspace/watch-log.ts";
import { siblingsOf } from "../workspace/worktrees.ts";
import { span } from "../scripture/phrases.ts";
import { openIndexedWorkspace } from "../store/workspace.ts";
import { codeCommit } from "./code-commit.ts";
import { closePane } from "./launch.ts";
import { log, newWatch, transition, type Watch, withCountsReset, withRun } from "./machine/state.ts";
import { sendOutbox } from "./notify.ts";
import { isSamePane, ownClient } from "./own-client.ts";
import { isPaused, loadWatch, pauseFile, updateOrCreateWatch, updateWatch } from "./saved.ts";
import { readSettings } from "./settings.ts";
import { newQuestions, tick } from "./tick.ts";
import { ensureWatchdog } from "./watchdog-process.ts";

/** The extra time that is allowed for a watchdog to act, or for a client to exit. */
const SLACK = 10_000;

/** Where an agent works: as the watch knows it, else here, else in the worktree of its name. */
export function findAgent(here: GitPlace, name: string): GitPlace | undefined {
  if (agentName(name) !== name)
    throw new Failure(
      `"${name}" cannot name an agent. Expected letters, digits and dashes: ${agentName(name)}`,
    );
  const vault = loadWatch(here.repo, name)?.vault;
  if (vault && existsSync(vault)) return { ...requireGit(placeOf(vault)), agent: name };
  const found = [here, ...siblingsOf(here)].find(({ agent }) => agent === name);
  // One whose worktree was removed can still be stopped.
  return found ?? (vault === undefined ? undefined : { ...here, agent: name });
}

export function requireAgent(here: GitPlace, name: string): GitPlace {
  const place = findAgent(here, name);
  if (place) return place;
  throw new Failure(`There is no agent or worktree "${name}". To make one: nw-kb watch start ${name}`);
}

/** Pauses an agent's watch. Does nothing where it is off. */
export async function pause(repo: Repo, agent: string): Promise<void> {
  if (!loadWatch(repo, agent) || isPaused(repo, agent)) return;
  writeAtomically(pauseFile(repo, agent), "");
  await updateWatch(repo, agent, (watch) => transition(watch, log("pause", "Paused.")));
}

/** Turns the watch on for an agent, or on again with every count back at zero. */
export async function resume(here: GitPlace, agent: string): Promise<void> {
  const place = requireAgent(here, agent);
  const { repo, vault } = place;
  const known = loadWatch(repo, agent);
  const [{ limits }, commit] = await Promise.all([readSettings(repo, known?.flags ?? {}), codeCommit(place)]);
  const paused = isPaused(repo, agent);
  if (!known || paused) await newQuestions(await openIndexedWorkspace(place), place);
  await updateOrCreateWatch(repo, agent, (old) => {
    const now = Date.now();
    const watch = withCountsReset(old ?? newWatch({ agent, vault, limits }, now));
    const cleared = { trouble: undefined, blocked: undefined, stopping: undefined };
    // Hook events are ignored during a pause, so the last one that was recorded is out of date.
    const unheard = {
      turn: undefined,
      error: undefined,
      dialog: undefined,
      compaction: undefined,
      warned: undefined,
    };
    const next = withRun(watch, { ...(paused && unheard), excused: now, reminded: false });
    rmSync(pauseFile(repo, agent), { force: true });
    return transition(
      { ...next, ...cleared, limits, barren: { commit, compactions: 0 } },
      log("resume", "Resumed."),
    );
  });
  ensureWatchdog(place);
}

/** One whole tick, as the watchdog takes it. */
export async function check(place: GitPlace): Promise<void> {
  const { repo, agent } = place;
  const watch = loadWatch(repo, agent);
  if (!watch || isPaused(repo, agent)) return;
  const settings = await readSettings(repo, watch.flags);
  await tick({ place, settings, workspace: await openIndexedWorkspace(place) });
  await sendOutbox(repo, agent, settings.notify);
}

const waitWhile = (holds: () => unknown, deadline: number): Promise<unknown> =>
  poll(() => (holds() ? undefined : true), deadline - Date.now(), 100);

/** Turns the watch off at once. If it started the client, it ends that too. */
export async function stopNow({ repo, agent }: GitPlace, known?: Watch): Promise<void> {
  const ended = await updateWatch(repo, agent, (watch) =>
    transition(watch, log("stop", "Stopped without waiting."), { do: "end" }),
  );
  const watch = ended?.watch ?? known;
  if (!watch?.launch) return;
  closePane(watch);
  await waitWhile(() => watch.run.pid && isAlive(watch.run.pid), Date.now() + SLACK);
}

/** Stops the watch after telling the agent, and giving it `grace` milliseconds to hand off. */
export async function stop(place: GitPlace, grace: number, tell: (text: string) => void): Promise<void> {
  const { repo, agent } = place;
  const at = Date.now();
  const stopping = { at, deadline: at + grace };
  const watch = (await updateWatch(repo, agent, (known) => transition({ ...known, stopping })))?.watch;
  if (!watch) return;
  rmSync(pauseFile(repo, agent), { force: true });
  // The watchdog does the rest, also if this command is interrupted, or is the agent's own.
  ensureWatchdog(place);
  const { pid, pane } = watch.run;
  const own = ownClient(watch);
  const isCalledByAgent = pid ? pid === own.pid : watch.launch && pane && isSamePane(pane, own.pane);
  if (isCalledByAgent) return;
  if (pid ?? pane) tell(`${agent} has ${span(grace)} to hand off.`);
  await waitWhile(() => loadWatch(repo, agent)?.stopping, stopping.deadline + SLACK);
  const left = loadWatch(repo, agent);
  // A resume cancels the stop.
  if (left && !left.stopping) return;
  await stopNow(place, watch);
  const ending = readWatchLogs(repo, at)
    .find((one) => one.agent === agent)
    ?.decisions.findLast(({ kind }) => kind === "stop");
  if ((pid ?? pane) && ending) tell(`${agent}: ${ending.reason}`);
}
