import type { EventDetails } from "../clients/events.ts";
import type { Repo } from "../git/repo.ts";
import type { Observation } from "./machine/diagnose.ts";
import { onEvent } from "./machine/events.ts";
import { type ClientRun, type Limits, newWatch, type Watch } from "./machine/state.ts";
import { onTick } from "./machine/tick.ts";
import { notify } from "./notify.ts";
import { readSettings } from "./settings.ts";

interface DrillScenario {
  readonly run?: Partial<ClientRun>;
  readonly watch?: Partial<Watch>;
  readonly observation?: Partial<Observation>;
  /** A hook event that comes before every tick. */
  readonly event?: EventDetails;
}

const busy = { turn: { busy: true, at: 1 } };
const asked = { compaction: { phase: "asked", at: 1 } } as const;

const SCENARIOS: Readonly<Record<string, DrillScenario>> = {
  dead: { observation: { alive: false } },
  dialog: { observation: { screen: "dialog" } },
  draft: { run: asked, observation: { screen: "draft" } },
  unanswered: { run: { answered: false } },
  silent: { run: busy },
  idle: { observation: { work: { tasks: ["chunk-example"], awaited: false, summary: "", progress: "" } } },
  "api-error": { event: { kind: "api-error", error: "server", text: "(server_error)" } },
  "usage-limit": { event: { kind: "api-error", error: "rate_limit", text: "(rate_limit)" } },
  "compaction-overdue": { run: { warned: { times: 1, at: 1 } } },
  "compaction-failed": { run: asked },
  "no-commits": { event: { kind: "after-compaction", automatic: false } },
  "model-changed": {
    watch: { model: { expected: "one-model", seen: "one-model", told: [] } },
    observation: { tail: { turn: "over", at: 1, modified: 1, model: "another-model" } },
  },
};

/** Runs the real state machine on a scenario, with a made-up agent and clock, until it raises an alert. */
function simulate(
  { run, watch: given, observation, event }: DrillScenario,
  limits: Limits,
): string | undefined {
  const pane = { socket: "", server: 0, id: "", at: 1 };
  const well = { began: 1, heard: 1, answered: true, pane, ...run };
  let watch = newWatch({ agent: "drill", vault: "", limits, launch: [], ...given, run: well }, 1);
  const pace = Math.max(limits.backoff, limits.stall / 4);
  for (let now = 1000; now < 100 * pace && watch.outbox.length === 0; now += pace) {
    if (event) watch = onEvent(watch, { event: { name: "", session: "", cwd: "", ...event }, now }).watch;
    watch = onTick(watch, { now, alive: true, screen: "empty", ...observation }).watch;
  }
  return watch.outbox[0];
}

export interface Alarm {
  readonly alarm: string;
  readonly text?: string;
  readonly sent: boolean;
  readonly problem?: string;
}

/** Raises every alarm, and sends each through the notify command. It touches no agent. */
export async function drill(repo: Repo): Promise<{ alarms: Alarm[]; notify: boolean }> {
  const { limits, notify: command } = await readSettings(repo, {});
  const alarms: Alarm[] = [];
  let fault: string | undefined;
  for (const [alarm, scenario] of Object.entries(SCENARIOS)) {
    const text = simulate(scenario, limits);
    if (text && command) fault ??= await notify(repo, command, text);
    const problem = text ? fault : "It did not fire.";
    alarms.push({ alarm, text, sent: command !== undefined && !problem, problem });
  }
  return { alarms, notify: command !== undefined };
}
