// The architect's acts, one operation for each. The caller makes sure that it is the architect who acts.
import { Failure, Refusal } from "../errors.ts";
import { setProperties } from "../notes/edit-properties.ts";
import { ARCHITECT, settlementOf, versionOf } from "../scripture/authority.ts";
import { timestampOf } from "../scripture/dates.ts";
import { brief } from "../scripture/phrases.ts";
import { statusOf, valuesOf, withStatus } from "../scripture/properties.ts";
import type { BareScripture, Scripture, TypedNote } from "../scripture/scripture.ts";
import { standingOf } from "../scripture/standing.ts";
import { assign } from "./assignments.ts";
import { findFile, findTyped } from "./find.ts";
import { confirming } from "./records.ts";
import { set } from "./set.ts";
import type { WriteResult } from "./trial.ts";
import { stillThere, type Workspace } from "./workspace.ts";
import { seenDoubts } from "../scripture/proof.ts";

/** A note's name, and the `version` of it that the architect was shown. With no version, it is taken as it is now. */
export interface ShownVersion {
  readonly id: string;
  readonly version?: string;
}

function whatBecameOf(scripture: Scripture, note: TypedNote): string {
  if (!settlementOf(scripture, note) || standingOf(scripture, note) === "unconfirmed") return "has changed";
  const answer = valuesOf(note, "answer").join(", ");
  return `was ${statusOf(note)} elsewhere${answer && ` ("${brief(answer, 80)}")`}`;
}

function act(
  workspace: Workspace,
  { version }: ShownVersion,
  { path }: TypedNote,
  values: Record<string, string | readonly string[]>,
): Promise<WriteResult> {
  return set({ ...workspace, byArchitect: true }, path, assign(values), (scripture, note) => {
    if (version === undefined || version === versionOf(scripture, note)) return;
    throw new Refusal(
      `${note.id} ${whatBecameOf(scripture, note)} since it was shown to you, so nothing was written. Read it in a new review first.`,
    );
  });
}

/** The architect's answer. Giving another replaces it. */
export async function answerQuestion(
  workspace: Workspace,
  shown: ShownVersion,
  answer: string,
): Promise<WriteResult> {
  if (!answer.trim()) throw new Failure("The answer is empty.");
  const question = findTyped(await workspace.scripture(), shown.id, "question");
  const answered = timestampOf(workspace.now());
  return act(workspace, shown, question, { status: "answered", answer: answer.trim(), answered });
}

/** The architect's verdict on a decision: a proposed one, or one that an agent accepted. */
export async function decide(
  workspace: Workspace,
  shown: ShownVersion,
  status: "accepted" | "rejected",
): Promise<WriteResult> {
  const scripture = await workspace.scripture();
  const decision = findTyped(scripture, shown.id, "decision");
  if (standingOf(scripture, decision) === "superseded")
    throw new Refusal(`${decision.id} has been superseded, so there is nothing left to decide.`);
  return act(workspace, shown, decision, { status, "decided-by": ARCHITECT });
}

export async function settle(
  workspace: Workspace,
  shown: ShownVersion,
  outcome: string,
): Promise<WriteResult> {
  if (!["right", "wrong"].includes(outcome))
    throw new Failure(`A prediction was right or wrong, not "${outcome}".`);
  const prediction = findTyped(await workspace.scripture(), shown.id, "prediction");
  return act(workspace, shown, prediction, { outcome });
}

/** Puts on record an answer, a signature or a verdict that a note holds already, or that a proof's doubts were seen. */
export async function confirm(workspace: Workspace, shown: ShownVersion): Promise<WriteResult> {
  const scripture = await workspace.scripture();
  const path = findFile(scripture, shown.id);
  const note = scripture.typedAt(path);
  const seen = note?.type === "criterion" && seenDoubts(scripture, note);
  if (seen) return act(workspace, shown, note, seen);
  if (!note || !settlementOf(scripture, note)) {
    throw new Refusal(
      `${note?.id ?? path} is not answered, signed or decided, so there is nothing to confirm. \`nw-kb review\` lists what waits for you.`,
    );
  }
  const decider = note.type === "decision" && { "decided-by": ARCHITECT };
  return act(workspace, shown, note, { status: statusOf(note), ...decider });
}

/**
 * Records that the architect said yes to a charter or a decision as it reads now. Its status stays as it is, so the
 * yes counts only once the agent who heard it signs or accepts the note too.
 */
export async function approve(
  workspace: Workspace,
  scripture: BareScripture,
  note: TypedNote,
): Promise<void> {
  if (withStatus("signed", "accepted")(note)) await confirm(workspace, { id: note.path });
  else {
    const settings = confirming(scripture, note, note.type === "charter" ? "signed" : "accepted");
    await workspace.update(note.path, (text) => setProperties(stillThere(note.path, text), settings));
  }
}
