import { Refusal } from "../errors.ts";
import type { GitPlace } from "../workspace/place.ts";
import { now } from "../system/processes.ts";
import { span } from "../scripture/phrases.ts";
import { timeOf } from "../scripture/dates.ts";
import { handoffOf, handoffParts } from "../scripture/journal.ts";
import { valueOf } from "../scripture/properties.ts";
import type { IndexedWorkspace } from "../store/workspace.ts";
import { codeCommit } from "./code-commit.ts";
import { transition, withRun } from "./machine/state.ts";
import { isOtherClient, ownClient } from "./own-client.ts";
import { isPaused, loadWatch, updateWatch } from "./saved.ts";
import { ensureWatchdog } from "./watchdog-process.ts";

const FRESH_FOR = 15 * 60_000;

const WORK_ON = "Work on: you will be given your handoff after the client compacts by itself.";

/** Why the agent's handoff would not do for a context that starts now. It must be no older than `since`. */
export async function handoffFault(
  workspace: IndexedWorkspace,
  place: GitPlace,
  since = 0,
): Promise<string | undefined> {
  const scripture = await workspace.scripture({ typedOnly: true, noCode: true });
  const handoff = handoffOf(scripture, place.agent);
  if (!handoff) return `${place.agent} has no handoff.`;
  const parts = handoffParts(scripture, handoff);
  if (!parts.now?.trim() && !parts.next?.trim()) return "The handoff says nothing under Now or Next.";
  const written = timeOf(valueOf(handoff, "updated") ?? "");
  const age = now().getTime() - written;
  if (Number.isNaN(age)) return "The handoff does not say when it was written.";
  if (age > FRESH_FOR) return `The handoff is ${span(age)} old.`;
  // Its stamp has whole seconds.
  if (written + 999 < since) return "The handoff was written by an earlier context.";
  const head = valueOf(handoff, "head");
  const [then, latest] = await Promise.all([head && codeCommit(place, head), codeCommit(place)]);
  return then === latest ? undefined : "Code was committed after the handoff was written.";
}

/** Has the watchdog type /compact when the turn ends. False outside tmux, where it can only ask the architect to. */
export async function askToCompact(workspace: IndexedWorkspace, place: GitPlace): Promise<boolean> {
  const { repo, agent } = place;
  const watch = loadWatch(repo, agent);
  const fault = await handoffFault(workspace, place, watch?.run.emptied);
  if (fault) throw new Refusal(`${fault} Write a fresh handoff first: nw-kb handoff --now TEXT --next TEXT`);
  if (!watch || isPaused(repo, agent)) {
    const state = watch ? "paused" : "off";
    throw new Refusal(
      `The watch is ${state} for ${agent}, so it cannot type /compact. The architect turns it on with \`nw-kb watch resume\`. ${WORK_ON}`,
    );
  }
  const own = ownClient(watch);
  if (own.pid && isOtherClient(watch)) throw new Refusal(`Another client is watched as ${agent}. ${WORK_ON}`);
  const pane = watch.run.pane ?? own.pane;
  await updateWatch(repo, agent, (known) =>
    transition(withRun(known, { pane, compaction: { phase: "asked", at: Date.now() } })),
  );
  ensureWatchdog(place);
  return pane !== undefined;
}
