import { sep } from "node:path";
import { listen as crew } from "../crew/listener.ts";
import type { Client, Listener } from "../clients/client.ts";
import type { HookEvent } from "../clients/events.ts";
import { findPlace, type Place } from "../workspace/place.ts";
import type { IndexedWorkspace } from "../store/workspace.ts";
import { listen as watch } from "../watch/listener.ts";
import { logHook } from "./hook-log.ts";
import { listen as knowledge } from "./knowledge/listener.ts";

/** When `doctor` fires a hook, no agent has started: the crew and the watch must not take it for one. */
const IS_TRIAL = Boolean(process.env.NW_KB_DOCTOR);

/** The most urgent comes first, since each gets only the room that those before it left. */
const LISTENERS: readonly Listener<IndexedWorkspace>[] = IS_TRIAL ? [knowledge] : [watch, crew, knowledge];

/** An agent that has stepped into a submodule is still at work on the project around it. */
async function placeFor({ cwd, project }: HookEvent, vault?: string): Promise<Place | undefined> {
  const place = await findPlace(cwd, vault);
  return !place && project && cwd.startsWith(project + sep) ? findPlace(project) : place;
}

async function gather(client: Client, event: HookEvent, place: Place): Promise<string> {
  let opened: Promise<IndexedWorkspace> | undefined;
  const workspace = (): Promise<IndexedWorkspace> =>
    (opened ??= import("../store/workspace.ts").then(({ openIndexedWorkspace }) =>
      openIndexedWorkspace(place),
    ));
  let said = "";
  for (const listener of LISTENERS) {
    try {
      const gap = said && "\n\n";
      const room = client.cap - said.length - gap.length;
      const text = await listener({ client, event, place, workspace, room });
      if (text) said += gap + text;
    } catch (error) {
      logHook(place, event.name, { error });
    }
  }
  return said.length > client.cap ? said.slice(0, Math.max(0, said.lastIndexOf("\n", client.cap))) : said;
}

/** Why a tool call must not run. The shell's parser is loaded only for a line that may commit. */
async function reasonToDeny(event: HookEvent, { repo, configured }: Place): Promise<string | undefined> {
  const line = (event.kind === "before-tool" && event.command) || "";
  if (!repo || !configured || !/\bgit\b/.test(line) || !/commit|merge|pull|config/.test(line))
    return undefined;
  return (await import("./skipped-gate.ts")).whySkipsGate(line, event.cwd, repo);
}

/** What to print for a hook's input. It never throws: a fault is logged for `doctor`, and the agent works on. */
export async function answerHook(client: Client, input: () => string, vault?: string): Promise<string> {
  try {
    const event = client.readEvent(JSON.parse(input()));
    const place = await placeFor(event, vault);
    if (!place) return "";
    const denial = await reasonToDeny(event, place);
    const said = denial ?? (await gather(client, event, place));
    if (!said) return "";
    if (!IS_TRIAL) logHook(place, event.name, { characters: said.length });
    return denial ? client.deny(event, said) : client.answer(event, said);
  } catch (error) {
    const place = await findPlace(process.cwd(), vault).catch(() => undefined);
    if (place) logHook(place, "unknown", { error });
    return "";
  }
}
