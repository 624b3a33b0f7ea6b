import { assign } from "../operations/assignments.ts";
import { create } from "../operations/create.ts";
import type { GitPlace } from "../workspace/place.ts";
import { handoffOf } from "../scripture/journal.ts";
import { openIndexedWorkspace } from "../store/workspace.ts";
import { transition } from "./machine/state.ts";
import { NO_COMMIT_TITLE } from "./machine/words.ts";
import { updateWatch } from "./saved.ts";

/** Files the question whose answer lets a halted agent go on. */
export async function askArchitect(place: GitPlace): Promise<void> {
  const { repo, agent } = place;
  const workspace = await openIndexedWorkspace(place);
  const handoff = handoffOf(await workspace.scripture(), agent);
  const { id } = await create(workspace, {
    type: "question",
    title: `${agent} ${NO_COMMIT_TITLE}: how should it go on?`,
    body:
      `The night watch has stopped ${agent}, which may be going in circles. An answer here wakes it.` +
      (handoff ? ` Its own account is in [[${handoff.id}]].` : ""),
    assignments: assign({ "asked-by": agent }),
  });
  await updateWatch(repo, agent, (watch) =>
    transition({ ...watch, halted: watch.halted && { ...watch.halted, question: id } }),
  );
}
