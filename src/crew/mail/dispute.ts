import { Failure, Refusal } from "../../errors.ts";
import { codeBlock } from "../../notes/source.ts";
import { assign } from "../../operations/assignments.ts";
import { create } from "../../operations/create.ts";
import type { WriteResult } from "../../operations/trial.ts";
import type { Workspace } from "../../operations/workspace.ts";
import { brief, printable } from "../../scripture/phrases.ts";
import { fold } from "../../scripture/schema.ts";
import { EVERYONE, messagesWhere, post } from "./mail.ts";
import { isSame } from "../members.ts";
import { recipientOf } from "./send.ts";
import type { Crew } from "../state.ts";

export interface Dispute {
  readonly to: string;
  /** The sender's own position. */
  readonly text: string;
  readonly title?: string;
  readonly blocks?: string;
}

/** Fenced, so that an agent's words bring no link, heading or markup into the note. */
const position = (agent: string, text: string): string =>
  `## Position of ${agent}\n\n${codeBlock(text, "text")}`;

/** Files a question with the sender's position and the other's last message, in its own words. Both hear the answer. */
export async function dispute(crew: Crew, workspace: Workspace, given: Dispute): Promise<WriteResult> {
  const other = recipientOf(crew, given.to);
  const mine = printable(given.text).trim();
  if (other === EVERYONE || isSame(other, crew.agent))
    throw new Failure("A dispute is with one other agent.");
  if (!mine) throw new Failure("The message is empty. Expected your position.");
  const theirs = messagesWhere(crew, "recipient = ? AND kind = 'peer'", fold(crew.agent)).findLast(
    ({ sender }) => isSame(sender, other),
  );
  if (!theirs) {
    throw new Refusal(
      `${other} has sent you nothing, so there is no second position. Ask first: nw-kb send ${other} "TEXT" --wait`,
    );
  }
  const sides = [
    [crew.agent, mine],
    [theirs.sender, theirs.text],
  ] as const;
  const written = await create(workspace, {
    type: "question",
    title: given.title ?? `${crew.agent} and ${theirs.sender} disagree: ${brief(mine, 60)}`,
    body: sides.map(([agent, text]) => position(agent, text)).join("\n\n"),
    assignments: assign({
      "asked-by": sides.map(([agent]) => agent),
      options: sides.map(([agent, text]) => `${agent}: ${brief(text, 120)}`),
      blocks: given.blocks,
    }),
  });
  const text = `${crew.agent} put your disagreement to the architect as ${written.id}, with your last message as your position. You will hear the answer. Its own position:\n${mine}`;
  post(crew, { kind: "notice", sender: crew.agent, recipient: other, text });
  return written;
}
