import { Failure, Refusal } from "../errors.ts";
import { ARCHITECT } from "../reports/review/model.ts";
import { stampOf } from "../scripture/dates.ts";
import { standingOf } from "../scripture/relations.ts";
import { assign } from "./assignments.ts";
import { findTyped } from "./find.ts";
import { set } from "./set.ts";
import type { WriteResult } from "./trial.ts";
import type { Workspace } from "./workspace.ts";

/** The architect's answer. Giving another replaces it. */
export async function answerQuestion(
  workspace: Workspace,
  name: string,
  answer: string,
): Promise<WriteResult> {
  if (!answer.trim()) throw new Failure("The answer is empty.");
  const { path } = await findTyped(await workspace.scripture(), name, "question");
  const answered = stampOf(workspace.now());
  return set(workspace, path, assign({ status: "answered", answer: answer.trim(), answered }));
}

/** The architect's verdict on a decision: a proposed one, or one that an agent accepted. */
export async function decide(
  workspace: Workspace,
  name: string,
  status: "accepted" | "rejected",
): Promise<WriteResult> {
  const scripture = await workspace.scripture();
  const decision = await findTyped(scripture, name, "decision");
  if (standingOf(scripture, decision) === "superseded")
    throw new Refusal(`${decision.id} has been superseded, so there is nothing left to decide.`);
  return set(workspace, decision.path, assign({ status, "decided-by": ARCHITECT }));
}
