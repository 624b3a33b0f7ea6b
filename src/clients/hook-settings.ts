// nw-kb's entries under `hooks` in a client's JSON settings. They are listed by event, and may be grouped.
import type { Client, ClientSetup } from "./client.ts";
import { type AgentFile, callsHook, hookCommand, jsonFile } from "./files.ts";
import { addAt, readJsonText, removeAt, replaceAt, sortedJson, valueAt } from "./json.ts";
import { fieldsOf } from "./payload.ts";
import { isWithheld, renewed, STAMP, stamped } from "./stamp.ts";
import { shellQuote } from "../system/processes.ts";

/** In seconds. It allows for a first index. */
export const HOOK_TIMEOUT = 300;

export const NOT_SET_UP =
  "This project keeps its decisions with nw-kb, which is not set up in this clone. It needs installing, then: nw-kb init";

/** Where nw-kb is missing, a session hears of it once, and no hook fails. */
export function commandFor(client: Client, name: string): string {
  const notice = client.answer(client.readEvent({ hook_event_name: "SessionStart" }), NOT_SET_UP).trim();
  return `${hookCommand(".", client.name)} || ${name === "SessionStart" ? `echo ${shellQuote(notice)}` : "true"}`;
}

export interface OwnHook {
  readonly event: string;
  /** Its group's place in the event's list, and its own place in the group. */
  readonly at: number;
  readonly within: number;
  readonly command: string;
  readonly hook: unknown;
  readonly group: unknown;
  readonly alone: boolean;
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The hooks of an event that run `nw-kb hook`, however the user has edited them. */
export const ownHooks = (settings: string, event: string): OwnHook[] =>
  listOf(valueAt(settings, ["hooks", event])).flatMap((group, at) => {
    const hooks = listOf(fieldsOf(group).hooks ?? [group]);
    return hooks.flatMap((hook, within) => {
      const command = String(fieldsOf(hook).command);
      return callsHook(command) ? { event, at, within, command, hook, group, alone: hooks.length === 1 } : [];
    });
  });

/** `entryFor` gives an event's entry, whose command must end with `ending`. */
export function hookSettings(
  path: string,
  events: readonly string[],
  entryFor: (event: string, ending: string) => object,
): { file: AgentFile; hooks: ClientSetup["hooks"] } {
  const allIn = (settings: string): OwnHook[] => events.flatMap((event) => ownHooks(settings, event));
  const ownText = (event: string): string => stamped(sortedJson(entryFor(event, ` # ${STAMP}`)));
  const entry = (event: string): object =>
    entryFor(event, ` # ${/nw-kb:\w{8}/.exec(ownText(event))?.[0] ?? ""}`);

  function addEvent(settings: string, event: string): string {
    const [old] = ownHooks(settings, event);
    if (!old) return addAt(settings, ["hooks", event, -1], entry(event));
    const text = sortedJson(old.group);
    return renewed(text, ownText(event)) === text
      ? settings
      : replaceAt(settings, ["hooks", event, old.at], entry(event));
  }
  const removeFrom = (settings: string, { event, at, within, alone }: OwnHook): string =>
    removeAt(settings, ["hooks", event, at, ...(alone ? [] : ["hooks", within])]);

  return {
    file: jsonFile({
      path,
      add: (settings) => events.reduce(addEvent, settings),
      remove: (settings) => allIn(settings).reverse().reduce(removeFrom, settings),
      withholds: (settings) =>
        allIn(settings).some(({ event, group }) => isWithheld(sortedJson(group), ownText(event))),
    }),
    hooks(root) {
      const settings = readJsonText(root, path);
      const missing = events.filter((event) => ownHooks(settings, event).length === 0);
      if (missing.length > 0) return { fault: `${path} does not call nw-kb on ${missing.join(", ")}.` };
      // A comment at the end is the stamp, and no part of what runs.
      const commands = allIn(settings).map(({ command }) => command.replace(/ # nw-kb:\w+$/, ""));
      return { events: events.length, commands };
    },
  };
}
