import { catchUp } from "../crew/remote/decide.ts";
import { messageOf } from "../errors.ts";
import type { GitPlace } from "../workspace/place.ts";
import { poll, sleep } from "../system/processes.ts";
import { appendWatchLog } from "../workspace/watch-log.ts";
import { type IndexedWorkspace, openIndexedWorkspace } from "../store/workspace.ts";
import { alert, queueAlert, transition, type Watch, waterlineOf } from "./machine/state.ts";
import { awakeSwitch, needsMachine } from "./awake.ts";
import { sendOutbox } from "./notify.ts";
import { driverOf, isPaused, loadWatch, updateWatch } from "./saved.ts";
import { readSettings, type Settings } from "./settings.ts";
import { statusLine, watchStatus } from "./status.ts";
import { tick } from "./tick.ts";
import { viewPane } from "./tmux.ts";
import { type Process, processTree, usageBetween } from "./process-tree.ts";
import { LONGEST_TICK, watchdogPid, writeHeartbeat } from "./watchdog-process.ts";
import { watchOf } from "./roster.ts";

const SLOWEST_TICK = 2000;
const SLOWEST_SYNC = 30_000;
/** A remote that is out of reach for less than this is not worth an alert. */
const LONGEST_OUTAGE = 10 * 60_000;

/** Gives a timer: a function that returns true once for each interval that has passed. */
function timer(last = 0): (period: number) => boolean {
  return (period) => {
    const due = Date.now() - last >= period;
    if (due) last = Date.now();
    return due;
  };
}

function sampler({ repo, agent }: GitPlace): (watch: Watch) => void {
  let last: { at: number; tree: Process[] } | undefined;
  return (watch) => {
    const { pane, transcript, compacted, window } = watch.run;
    const pid = watch.run.pid ?? (watch.launch && pane && viewPane(pane)?.pid);
    const [at, tree] = [Date.now(), pid ? processTree(pid) : []];
    if (last && tree.length > 0) {
      appendWatchLog(repo, agent, {
        at,
        ...usageBetween(last.tree, tree, at - last.at),
        tokens: driverOf(watch)?.contextTokens(transcript, compacted),
        waterline: window && waterlineOf(watch),
      });
    }
    last = { at, tree };
  };
}

async function report({ repo, agent }: GitPlace, watch: Watch): Promise<void> {
  const { run } = watch;
  const tokens = driverOf(watch)?.contextTokens(run.transcript, run.compacted);
  const full = tokens && run.window ? ` (context ${Math.round((100 * tokens) / run.window)}% full)` : "";
  const text = statusLine(watchStatus(repo, agent)).slice(`${agent}: `.length) + full;
  await updateWatch(repo, agent, (known) => transition(queueAlert(known, text)));
}

/** Ticks until the watch is off, or another watchdog has taken over. */
export async function runWatchdog(place: GitPlace): Promise<void> {
  const { repo, agent } = place;
  const due = { vault: timer(), sample: timer(), report: timer(Date.now()), woke: timer(Date.now()) };
  const sample = sampler(place);
  const keepAwake = awakeSwitch();
  const faults = new Set<string>();
  let workspace: IndexedWorkspace | undefined;
  let settings: Settings | undefined;
  let delivers = true;

  /** A broken vault or setting is reported once, and must not end the watch over the client. */
  async function attempt(work: () => unknown): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (error) {
      const text = `Its watchdog met a fault: ${messageOf(error)}`;
      if (!faults.has(text)) await updateWatch(repo, agent, (watch) => alert(watch, text));
      faults.add(text);
      return false;
    }
  }

  let isSyncing = false;
  let synced = Date.now();
  /** Not awaited, since a slow remote must not hold up the watch over the client. */
  function syncAside({ limits }: Watch): void {
    if (isSyncing) return;
    isSyncing = true;
    void attempt(async () => {
      const fault = await catchUp(place, Math.min(limits.backoff, SLOWEST_SYNC), watchOf);
      if (!fault) synced = Date.now();
      else if (Date.now() - synced > LONGEST_OUTAGE) throw new Error(fault);
    }).finally(() => (isSyncing = false));
  }

  async function round(watch: Watch): Promise<void> {
    const slept = due.woke(LONGEST_TICK);
    const thorough = due.vault(watch.limits.backoff) || watch.stopping !== undefined;
    if (thorough) await attempt(async () => (settings = await readSettings(repo, watch.flags)));
    if (!settings) throw new Error("The settings could not be read.");
    const plain = { place, settings, slept };
    const withVault = async (): Promise<void> => {
      (workspace ??= await openIndexedWorkspace(place)).forget();
      await tick({ ...plain, workspace });
    };
    if (!thorough || !(await attempt(withVault))) await attempt(() => tick(plain));
    if (due.sample(2 * watch.limits.backoff)) await attempt(() => sample(watch));
    if (settings.report && due.report(settings.report)) await report(place, watch);
    if ((delivers || thorough) && loadWatch(repo, agent)?.outbox.length)
      delivers = await sendOutbox(repo, agent, settings.notify, delivers);
  }

  const isCurrent = (): boolean => watchdogPid(repo, agent) === process.pid;
  // The parent writes the id only once this process exists.
  await poll(() => isCurrent() || undefined, 5000, 50);
  for (let watch; (watch = loadWatch(repo, agent)) && isCurrent();) {
    writeHeartbeat(repo, agent);
    syncAside(watch);
    keepAwake(!isPaused(repo, agent) && needsMachine(watch, Date.now()));
    if (!isPaused(repo, agent)) await round(watch);
    // Only the wait below is timed, so that a slow tick is not taken for the machine's sleep.
    due.woke(0);
    await sleep(Math.min(SLOWEST_TICK, watch.limits.backoff / 2));
  }
  // Other machines must learn that the watch has ended, and what the agent asked last.
  await catchUp(place, 0, watchOf);
}
