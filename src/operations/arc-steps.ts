import { Refusal } from "../errors.ts";
import { type ArcStep, arcSteps } from "../reports/arc-steps.ts";
import type { TypedScripture } from "../scripture/scripture.ts";
import { assign } from "./assignments.ts";
import { GateRefusal } from "./trial.ts";
import type { Workspace } from "./workspace.ts";

/** Only the gate knows all that keeps an arc open, since some of it lies in history. So the close is tried. */
async function tried(workspace: Workspace, step: ArcStep): Promise<ArcStep> {
  const { set } = await import("./set.ts");
  try {
    await set({ ...workspace, update: () => Promise.resolve() }, step.arc, assign({ status: "done" }));
    return step;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const [first = error] = error instanceof GateRefusal ? error.problems : [];
    return { ...step, action: "mend", text: first.message.replace(/\n.*/s, "") };
  }
}

/** What takes each of the agent's arcs forward, with no step that would be refused. */
export const checkedArcSteps = (workspace: Workspace, scripture: TypedScripture): Promise<ArcStep[]> =>
  Promise.all(
    arcSteps(scripture, workspace.agent).map(async (step) =>
      step.action === "close" ? tried(workspace, step) : step,
    ),
  );
