import { isDeepStrictEqual } from "node:util";
import { wantsWaking } from "../crew/listener.ts";
import { NEW_QUESTION } from "../reports/watch-log.ts";
import type { GitPlace } from "../workspace/place.ts";
import { appendWatchLog } from "../workspace/watch-log.ts";
import { named } from "../reports/rows.ts";
import { openQuestions } from "../scripture/roadmap.ts";
import type { IndexedWorkspace } from "../store/workspace.ts";
import { handoffFault } from "./compact.ts";
import { closePane, launchClient } from "./launch.ts";
import { isBusy, type Observation } from "./machine/diagnose.ts";
import { alert, chain, transition, type Watch } from "./machine/state.ts";
import { onTick } from "./machine/tick.ts";
import { claimAlert, notify } from "./notify.ts";
import { driverOf, isPaused, loadWatch, updateWatch } from "./saved.ts";
import type { Settings } from "./settings.ts";
import { observe } from "./observe.ts";
import { countSpending } from "./spending.ts";
import { watchStatuses } from "./status.ts";
import { typeLine } from "./tmux.ts";
import { watchdogPid } from "./watchdog-process.ts";
import { withAnswers, workOf } from "./work.ts";

export interface TickOptions {
  readonly place: GitPlace;
  readonly settings: Settings;
  /** Given for a tick that reads the vault too. */
  readonly workspace?: IndexedWorkspace;
  readonly slept?: boolean;
}

const questionsIn = async (workspace: IndexedWorkspace, place: GitPlace) =>
  openQuestions(await withAnswers(await workspace.scripture({ typedOnly: true, noCode: true }), place));

/** The open questions that the architect has not been sent, which count as sent from now on. */
export const newQuestions = async (workspace: IndexedWorkspace, place: GitPlace): Promise<string[]> =>
  (await questionsIn(workspace, place))
    .filter(({ id }) => claimAlert(place.repo, id))
    .map((one) => `${NEW_QUESTION} ${named(one)}`);

function deadWatchdogs({ repo, agent }: GitPlace): string[] {
  return watchStatuses(repo)
    .filter((other) => other.state === "unwatched" && other.agent !== agent)
    .filter((other) => claimAlert(repo, `watchdog-${other.agent}-${watchdogPid(repo, other.agent)}`))
    .map((other) => `Nobody watches ${other.agent}. ${other.reason}`);
}

async function readVault(
  workspace: IndexedWorkspace,
  place: GitPlace,
  watch: Watch,
  busy: boolean,
): Promise<Partial<Observation>> {
  const { stopping, halted } = watch;
  if (stopping) return { handedOff: !(await handoffFault(workspace, place, stopping.at)) };
  if (halted) return { openQuestions: (await questionsIn(workspace, place)).map(({ id }) => id) };
  return busy ? {} : { work: await workOf(workspace, place) };
}

/** Brings the count of tokens up to date, and logs what it has grown by. */
async function countTokens({ repo, agent }: GitPlace, watch: Watch): Promise<void> {
  const [driver, { spent, run }] = [driverOf(watch), watch];
  if (!driver || !spent || !run.transcript) return;
  const counted = countSpending(spent, driver, run.transcript);
  if (isDeepStrictEqual(counted, spent)) return;
  await updateWatch(repo, agent, (known) => {
    // Another tick has counted meanwhile.
    if (!isDeepStrictEqual(known.spent, spent)) return undefined;
    const used = counted.tokens - spent.tokens;
    if (used) appendWatchLog(repo, agent, { at: Date.now(), used });
    return transition({ ...known, spent: counted });
  });
}

/** One tick for one agent: look, decide, act. Alerts are left in its outbox. */
export async function tick({ place, settings, workspace, slept }: TickOptions): Promise<void> {
  const { repo, agent } = place;
  const known = loadWatch(repo, agent);
  if (!known || isPaused(repo, agent)) return;
  await countTokens(place, known);
  const observation = observe(known);
  const busy = isBusy(known, observation);
  const read = workspace && (await readVault(workspace, place, known, busy));
  // After a sleep every watchdog is late.
  const news =
    workspace && !slept ? [...(await newQuestions(workspace, place)), ...deadWatchdogs(place)] : [];
  // Trouble with the mail is for the crew's hook to report.
  const mail = !busy && (await wantsWaking(place).catch(() => false));
  const decided = await updateWatch(repo, agent, (watch) =>
    chain(
      { ...watch, limits: settings.limits },
      ...news.map((text) => (next: Watch) => alert(next, text)),
      // What was seen no longer holds if a hook or another tick came in between.
      (next) =>
        JSON.stringify(watch.run) !== JSON.stringify(known.run) || isPaused(repo, agent)
          ? transition(next)
          : onTick(next, { ...observation, ...read, mail, slept }),
    ),
  );
  if (!decided) return;
  const { watch, effects } = decided;
  const driver = driverOf(watch);
  for (const effect of effects) {
    if (
      effect.do === "type" &&
      watch.run.pane &&
      driver &&
      !(await typeLine(watch.run.pane, driver, effect.line))
    ) {
      // The line could not be typed, so it is tried again later, unless a newer hook event has come.
      const { run, stopping, prods, halted } = known;
      await updateWatch(repo, agent, (next) =>
        next.run.heard === run.heard
          ? transition({ ...next, run, prods, halted, stopping: stopping ?? next.stopping })
          : undefined,
      );
    }
    if (effect.do === "restart") await launchClient(place, watch, settings.client);
    if (effect.do !== "end") continue;
    closePane(watch);
    // Its state is gone, so no later tick would send these.
    if (settings.notify) for (const text of watch.outbox) await notify(repo, settings.notify, text);
  }
}
