import { resolve, sep } from "node:path";
import { listen as crew } from "../crew/listener.ts";
import type { HookEvent, Listener } from "../clients/events.ts";
import { findPlace, type Place } from "../workspace/place.ts";
import type { IndexedWorkspace } from "../store/workspace.ts";
import { listen as watch } from "../watch/listener.ts";
import { logHook } from "./hook-log.ts";
import { listen as knowledge } from "./knowledge/listener.ts";

/** In UTF-16 code units. Of a longer answer the client keeps only the first fifth. */
const CAP = 10_000;

/** When `doctor` fires a hook, no agent has started: the crew and the watch must not take it for one. */
const IS_TRIAL = Boolean(process.env.NW_KB_DOCTOR);

/** The urgent first: each has the room that those before it left. */
const LISTENERS: readonly Listener<IndexedWorkspace>[] = IS_TRIAL ? [knowledge] : [watch, crew, knowledge];

const TAKES_CONTEXT = /^(SessionStart|SubagentStart|UserPromptSubmit|PreToolUse|PostToolUse(Failure)?|Stop)$/;

function readEvent(json: string): HookEvent {
  const given = JSON.parse(json) as Partial<Record<keyof HookEvent, unknown>> | null;
  if (typeof given?.hook_event_name !== "string") throw new Error("The input has no hook_event_name.");
  const text = (value: unknown): string => (typeof value === "string" ? value : "");
  return { ...(given as HookEvent), session_id: text(given.session_id), cwd: resolve(text(given.cwd)) };
}

/** An agent that has stepped into a submodule is still at work on the project around it. */
async function placeFor({ cwd }: HookEvent, vault?: string): Promise<Place | undefined> {
  const project = process.env.CLAUDE_PROJECT_DIR;
  const place = await findPlace(cwd, vault);
  return !place && project && cwd.startsWith(project + sep) ? findPlace(project) : place;
}

async function gather(event: HookEvent, place: Place): Promise<string> {
  let opened: Promise<IndexedWorkspace> | undefined;
  const workspace = (): Promise<IndexedWorkspace> =>
    (opened ??= import("../store/workspace.ts").then(({ openIndexedWorkspace }) =>
      openIndexedWorkspace(place),
    ));
  let said = "";
  for (const listener of LISTENERS) {
    try {
      const gap = said && "\n\n";
      const text = await listener({ event, place, workspace, room: CAP - said.length - gap.length });
      if (text) said += gap + text;
    } catch (error) {
      logHook(place, event.hook_event_name, { error });
    }
  }
  return said.length > CAP ? said.slice(0, Math.max(0, said.lastIndexOf("\n", CAP))) : said;
}

/** What to print for a hook's input. It never throws: a fault is logged for `doctor`, and the agent works on. */
export async function answerHook(input: () => string, vault?: string): Promise<string> {
  try {
    const event = readEvent(input());
    const place = await placeFor(event, vault);
    if (!place) return "";
    const hookEventName = event.hook_event_name;
    const said = await gather(event, place);
    if (!said) return "";
    if (!IS_TRIAL) logHook(place, hookEventName, { characters: said.length });
    if (hookEventName === "PreCompact") return `${said}\n`;
    if (!TAKES_CONTEXT.test(hookEventName)) return "";
    return `${JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext: said } })}\n`;
  } catch (error) {
    const place = await findPlace(process.cwd(), vault).catch(() => undefined);
    if (place) logHook(place, "unknown", { error });
    return "";
  }
}
