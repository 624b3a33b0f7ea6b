import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import { clientNamed, CLIENTS, DEFAULT_CLIENT } from "../clients/all.ts";
import { listen as crew } from "../crew/listener.ts";
import type { Client, Listener } from "../clients/client.ts";
import type { HookEvent } from "../clients/events.ts";
import { keepGitOffline } from "../git/git.ts";
import { findPlace, inGit, type Place, projectRoot } from "../workspace/place.ts";
import type { IndexedWorkspace } from "../store/workspace.ts";
import { logHook } from "./hook-log.ts";
import { listen as knowledge } from "./knowledge/listener.ts";
import { watchStateFile } from "../workspace/paths.ts";
import { once } from "../notes/remember.ts";
import { joinWithin } from "./room.ts";

/** Loads nothing while the watch is off. */
const watch: Listener = async ({ client, event, place }) =>
  inGit(place) && existsSync(watchStateFile(place.repo, place.agent))
    ? (await import("../watch/listener.ts")).answerEvent(place, client, event)
    : undefined;

/** When `doctor` runs a hook, no agent has started: the crew and the watch must not take it for one. */
const IS_TRIAL = Boolean(process.env.NW_KB_DOCTOR);

/** The most urgent comes first, since each gets only the room that those before it left. */
const LISTENERS: readonly Listener<IndexedWorkspace>[] = IS_TRIAL ? [knowledge] : [watch, crew, knowledge];

/** An agent that has changed into a submodule's folder is still at work on the project around it. */
async function placeFor({ cwd, project }: HookEvent, vault?: string): Promise<Place | undefined> {
  const place = await findPlace(cwd, vault);
  return !place && project && cwd.startsWith(project + sep) ? findPlace(project) : place;
}

async function gather(client: Client, event: HookEvent, place: Place): Promise<string> {
  const workspace = once(async () => (await import("../store/workspace.ts")).openIndexedWorkspace(place));
  const cap = (event.kind === "after-tool" && client.capAfterTool) || client.cap;
  const parts = LISTENERS.map((listener) => async (room: number) => {
    try {
      return await listener({ client, event, place, workspace, room });
    } catch (error) {
      logHook(place, event.name, { error });
      return undefined;
    }
  });
  const said = await joinWithin(cap, parts);
  return said.length > cap ? said.slice(0, Math.max(0, said.lastIndexOf("\n", cap))) : said;
}

/** Why a tool call must not run. The shell's parser is loaded only for a line that may commit. */
async function reasonToDeny(event: HookEvent, { repo, configured }: Place): Promise<string | undefined> {
  const line = (event.kind === "before-tool" && event.command) || "";
  if (!repo || !configured || !/\bgit\b/.test(line) || !/commit|merge|pull|config/.test(line))
    return undefined;
  return (await import("./skipped-gate.ts")).whySkipsGate(line, event.cwd, repo);
}

/** Where a client's shell turns git's hooks off, a line that may commit is given the gate, and no other hook. */
async function withGate(client: Client, event: HookEvent, { repo, configured }: Place): Promise<string> {
  if (!client.withGitHooks || event.kind !== "before-tool" || !repo || !configured) return "";
  if (!/\bgit\b[^]*\b(commit|merge|pull)\b/.test(event.command ?? "")) return "";
  return client.withGitHooks(event, (await import("../workspace/gate-hooks.ts")).gateOnlyFolder(repo));
}

/**
 * What to print for a hook's input, for the named client or else the default one. It never throws: a fault is logged
 * for `doctor`, and the agent works on.
 */
export async function answerHook(input: () => string, name?: string, vault?: string): Promise<string> {
  keepGitOffline();
  try {
    const payload: unknown = JSON.parse(input());
    const otherClient = name ? undefined : CLIENTS.find((one) => one.runsDefaultHooks?.isCaller(payload));
    const client = name ? clientNamed(name) : (otherClient ?? DEFAULT_CLIENT);
    const event = client.readEvent(payload);
    const place = await placeFor(event, vault);
    if (!place) return "";
    // A client that has hooks of its own as well would hear everything twice.
    if (
      otherClient?.runsDefaultHooks &&
      existsSync(join(projectRoot(place), otherClient.runsDefaultHooks.ownFile))
    )
      return "";
    const denial = await reasonToDeny(event, place);
    const said = denial ?? (await gather(client, event, place));
    if (!said) return await withGate(client, event, place);
    if (!IS_TRIAL) logHook(place, event.name, { characters: said.length });
    return denial ? client.deny(event, said) : client.answer(event, said);
  } catch (error) {
    const place = await findPlace(process.cwd(), vault).catch(() => undefined);
    if (place) logHook(place, "unknown", { error });
    return "";
  }
}
