import { DEFAULT_CLIENT } from "../../clients/all.ts";
import { groupBy } from "../../notes/group.ts";
import { DAY } from "../../scripture/dates.ts";
import { wiredClients } from "../agent-files.ts";
import { pluginTrouble } from "../obsidian.ts";
import type { Place } from "../../workspace/place.ts";
import { brief, count, span } from "../../scripture/phrases.ts";
import { EARLIER_ACTS_FILE, keepsRecords } from "../../scripture/authority.ts";
import { search } from "../../store/search/search.ts";
import { openIndexedWorkspace } from "../../store/workspace.ts";
import { statusLine, watchStatuses } from "../../watch/status.ts";
import { type HookRecord, hookRecords } from "../../hooks/hook-log.ts";
import { broken, type CheckResult, type DoctorCheck, ok, runCheck, warning } from "./check.ts";
import { checkClient, checkHooks, checkServer, checkTexts } from "./client.ts";
import { checkGate } from "./gate.ts";

/** What one event's hooks put into agents' contexts. */
export interface HookCost {
  readonly event: string;
  readonly answers: number;
  readonly characters: number;
  readonly largest: number;
}

export interface DoctorReport {
  readonly checks: readonly DoctorCheck[];
  /** From the last week. The newest error comes first. */
  readonly errors: readonly HookRecord[];
  readonly costs: readonly HookCost[];
}

const WEEK = 7 * DAY;
const MOST_ERRORS = 5;

async function checkVault(place: Place): Promise<CheckResult> {
  if (!place.configured) return broken(`${place.vault} has no nw-kb.yaml.`);
  const workspace = await openIndexedWorkspace(place);
  const index = await workspace.index();
  const notes = index.notes().length;
  if (notes === 0) return broken(`${place.vault} holds no notes.`);
  await search(index, "arc", { limit: 1 });
  if (!keepsRecords(await workspace.scripture({ typedOnly: true, noCode: true }))) {
    const message = `The vault has no ${EARLIER_ACTS_FILE}, so an agent's edit can pass for the architect's answer.`;
    return warning(message, "nw-kb init");
  }
  return ok(`The settings are sound, and the index holds ${count(notes, "note")}.`);
}

function checkWatch({ repo }: Place): CheckResult {
  const agents = repo ? watchStatuses(repo) : [];
  const dead = agents.filter(({ state }) => state === "unwatched").map(({ agent }) => agent);
  if (dead.length > 0) {
    const mend = dead.map((agent) => `nw-kb watch resume ${agent}`).join("; ");
    return broken(`The watchdog of ${dead.join(" and of ")} has died.`, mend);
  }
  const troubled = agents.filter((agent) => !agent.ok);
  if (troubled.length > 0) return warning(troubled.map(statusLine).join(" "));
  return ok(agents.length > 0 ? `On for ${count(agents.length, "agent")}.` : "The night watch is off.");
}

function costsOf(records: readonly HookRecord[]): HookCost[] {
  const spoken = records.filter(({ characters }) => characters);
  return [...groupBy(spoken, ({ event }) => event)].map(([event, own]) => {
    const sizes = own.map(({ characters = 0 }) => characters);
    const characters = sizes.reduce((sum, size) => sum + size);
    return { event, answers: own.length, characters, largest: Math.max(...sizes) };
  });
}

export async function diagnose(place: Place): Promise<DoctorReport> {
  const records = hookRecords(place).filter(({ time }) => Date.now() - time < WEEK);
  const errors = records.filter(({ error }) => error).reverse();
  const clients = await wiredClients(place);
  const others = clients.filter((client) => client !== DEFAULT_CLIENT);
  const setup = await DEFAULT_CLIENT.setup();
  const runners: Record<string, (place: Place) => CheckResult | Promise<CheckResult>> = {
    vault: checkVault,
    gate: checkGate,
    ...(clients.includes(DEFAULT_CLIENT) && {
      hooks: () => checkHooks(place, setup),
      mcp: () => checkServer(place, setup),
    }),
    ...Object.fromEntries(others.map((client) => [client.name, () => checkClient(place, client)])),
    texts: () => checkTexts(place, clients),
    watch: checkWatch,
    obsidian: () => {
      if (place.repo && place.repo.gitDir !== place.repo.commonDir)
        return ok("A linked worktree needs no plugin.");
      const trouble = pluginTrouble(place);
      return trouble ? warning(trouble, "nw-kb init") : ok("The plugin is installed and enabled.");
    },
    errors: () =>
      errors.length > 0
        ? warning(
            `Hooks failed ${count(errors.length, "time")} in the last week, and the agent went without.`,
          )
        : ok("No hook has failed in the last week."),
  };
  const checks: DoctorCheck[] = [];
  for (const [name, run] of Object.entries(runners)) checks.push(await runCheck(name, () => run(place)));
  return { checks, errors, costs: costsOf(records) };
}

const MARKS = { ok: "✓", warning: "!", broken: "✗" };

export function diagnosisText({ checks, errors, costs }: DoctorReport): string {
  const kinds = [...groupBy(errors, ({ event, error = "" }) => `${event}: ${brief(error, 300)}`)];
  const errorLines = kinds.slice(0, MOST_ERRORS).map(([what, alike]) => {
    return `- ${span(Date.now() - (alike[0]?.time ?? 0))} ago${alike.length > 1 ? `, ${alike.length} times` : ""}, ${what}`;
  });
  const costLines = costs.map(({ event, answers, characters, largest }) => {
    return `- ${event}: ${count(characters, "character")} in ${count(answers, "answer")}, the largest ${largest}`;
  });
  return [
    ...checks.flatMap(({ name, state, message, mend }) => [
      `${MARKS[state]} ${name.padEnd(9)}${message}`,
      ...(mend ? [`${" ".repeat(11)}To mend: ${mend}`] : []),
    ]),
    ...(errorLines.length > 0 ? ["", "## Recent hook errors", ...errorLines] : []),
    "",
    "## What the hooks cost here in the last week",
    ...(costLines.length > 0 ? costLines : ["No characters yet: no hook has had anything to say."]),
  ].join("\n");
}
