import type { Client } from "../clients/client.ts";
import type { HookEvent } from "../clients/events.ts";
import type { GitPlace } from "../workspace/place.ts";
import { type EnrichedEvent, onEvent } from "./machine/events.ts";
import { reasonToPass } from "./machine/guard.ts";
import type { Watch } from "./machine/state.ts";
import { isOtherClient, ownClient } from "./own-client.ts";
import { clientOf, driverOf, isPaused, loadWatch, updateWatch } from "./saved.ts";
import { hasLivedSince } from "./process-tree.ts";

async function lookUp(place: GitPlace, watch: Watch, event: HookEvent): Promise<Partial<EnrichedEvent>> {
  const kind = event.subagent ? "other" : event.kind;
  if (kind === "after-compaction")
    return { commit: await (await import("./code-commit.ts")).codeCommit(place) };
  if (kind !== "after-tool" && kind !== "stop") return {};
  const driver = driverOf(watch);
  const tokens = driver?.contextTokens(event.transcript, watch.run.compacted);
  if (kind !== "stop" || reasonToPass(watch, Date.now())) return { tokens };
  const [{ workOf }, { openIndexedWorkspace }] = await Promise.all([
    import("./work.ts"),
    import("../store/workspace.ts"),
  ]);
  return {
    tokens,
    questionTool: driver?.questionTool,
    work: await workOf(await openIndexedWorkspace(place), place),
  };
}

/** The watch for this client's event. One that was turned on by hand follows the agent to another client. */
function watchFor(watch: Watch, client: Client): Watch | undefined {
  if (clientOf(watch) === client) return watch;
  const { pid, heard } = watch.run;
  if (watch.launch || (pid && hasLivedSince(pid, heard))) return undefined;
  return { ...watch, client: client.name, run: { began: Date.now() } };
}

/** Passes a hook event to the state machine, and gives what the agent is to be told. */
export async function answerEvent(
  place: GitPlace,
  client: Client,
  event: HookEvent,
): Promise<string | undefined> {
  const { repo, agent } = place;
  const saved = loadWatch(repo, agent);
  const known = saved && watchFor(saved, client);
  if (!known || isOtherClient(known) || client.driver?.isNested?.(event)) return undefined;
  // A pause still follows which client is the agent's, so that no second one is started afterwards.
  const paused = isPaused(repo, agent);
  if (paused && event.kind !== "start" && event.kind !== "end") return undefined;
  const window = event.window ?? client.driver?.windowOf?.(event.transcript);
  const facts = { ...(await lookUp(place, known, event)), ...ownClient(known), event: { ...event, window } };
  const decided = await updateWatch(repo, agent, (watch) =>
    onEvent(watchFor(watch, client) ?? watch, { ...facts, now: Date.now() }),
  );
  if (decided?.effects.some((effect) => effect.do === "end"))
    (await import("./launch.ts")).releasePane(known);
  if (!decided || paused) return undefined;
  if (decided.effects.some((effect) => effect.do === "ask"))
    await (await import("./ask.ts")).askArchitect(place);
  return decided.effects.flatMap((effect) => (effect.do === "say" ? effect.text : [])).join("\n\n");
}
