import type { DialogQuestion } from "../../clients/events.ts";
import { alreadyHeard } from "../../crew/mail/answers.ts";
import { maskingNotice, maskSecrets, secretsIn } from "../../notes/secrets.ts";
import type { Assignment } from "../../operations/assignments.ts";
import { create } from "../../operations/create.ts";
import { answerQuestion, approve } from "../../operations/respond.ts";
import { brief } from "../../scripture/phrases.ts";
import { names, withStatus } from "../../scripture/properties.ts";
import { withStanding } from "../../scripture/standing.ts";
import type { IndexedWorkspace } from "../../store/workspace.ts";
import type { HookContext } from "./listener.ts";
import { isUnconfirmed } from "../../scripture/authority.ts";
import { fold } from "../../scripture/schema.ts";
import type { BareScripture, TypedNote } from "../../scripture/scripture.ts";

// These tell when an answer is a plain yes to a charter or a decision that the question names.
const ASKS_FOR_APPROVAL = /\b(sign|accept|approve|confirm)\b|\b(right|correct)\?/i;
const ASKS_OTHERWISE = /\b(not|reject|before|instead)\b|n['’]t\b/i;
const YES = /^(yes|sign|accept|approve|confirm)/i;
const RESERVATION = /\b(but|except|only|after|if|once|when|not|no|later|changes?|edits?)\b|n['’]t\b/i;

/** The notes that wait for the architect, and that this answer says yes to. */
export function approvedBy(scripture: BareScripture, question: string, answer: string): TypedNote[] {
  if (!YES.test(answer) || RESERVATION.test(answer)) return [];
  const words = question.match(/[\p{L}\p{N}]+(?:[-_][\p{L}\p{N}]+)*/gu) ?? [];
  const named = [...new Set(words.flatMap((word) => scripture.withId(word) ?? []))];
  // An id may hold any word, such as "not".
  const asked = named.reduce((rest, { id }) => rest.replaceAll(fold(id), ""), fold(question));
  if (!ASKS_FOR_APPROVAL.test(`${asked} ${answer}`) || ASKS_OTHERWISE.test(asked)) return [];
  return named.filter(
    (note) =>
      (note.type === "charter" || note.type === "decision") &&
      (withStatus("draft", "proposed")(note) || isUnconfirmed(scripture, note)),
  );
}

/** Escapes links in what the agent or the user wrote, since the gate would refuse a broken one. */
const inBody = (text: string): string => brief(maskSecrets(text), 4000).replace(/[\\[\]<>%#=]/g, "\\$&");
const inProperty = (text: string): string =>
  maskSecrets(text).replaceAll("[[", "[ [").replaceAll("](", "] (");

/** The unanswered note that this agent has for a question, made if need be. */
async function noteFor(
  workspace: IndexedWorkspace,
  { text: question, options }: DialogQuestion,
): Promise<string> {
  const title = inProperty(brief(question));
  const scripture = await workspace.scripture({ typedOnly: true, noCode: true });
  const open = scripture
    .ofType("question")
    .find(
      (ask) =>
        ask.title === title &&
        withStanding(scripture, "open", "unconfirmed")(ask) &&
        names(ask, "asked-by", workspace.agent),
    );
  if (open) return open.id;
  const assignments = options.map(({ label }): Assignment => {
    return { key: "options", operator: "+=", value: inProperty(label) };
  });
  const choices = options.map(
    ({ label, description }) => `- ${inBody([label, description].filter(Boolean).join(": "))}`,
  );
  const body = `${inBody(question)}\n\n${choices.join("\n")}`;
  return (await create(workspace, { type: "question", title, body, assignments })).id;
}

/** A question is recorded as it is asked, so that the review shows it even if nobody ever answers. */
export async function recordQuestions(
  { place, workspace }: HookContext,
  read: () => Promise<DialogQuestion[]>,
): Promise<string | undefined> {
  if (!place.configured) return undefined;
  const questions = await read();
  const opened = await workspace();
  const ids: string[] = [];
  for (const question of questions) {
    const id = await noteFor(opened, question);
    const answer = inProperty(question.answer);
    if (!answer) continue;
    await alreadyHeard(place, id, answer);
    await answerQuestion(opened, { id }, answer);
    ids.push(id);
    const scripture = await opened.scripture({ typedOnly: true, noCode: true });
    for (const note of approvedBy(scripture, question.text, answer)) {
      await approve(opened, scripture, note);
      ids.push(note.id);
    }
  }
  if (ids.length === 0) return undefined;
  const secrets = questions.flatMap(({ text, answer }) => secretsIn(`${text}\n${answer}`));
  const masked =
    secrets.length > 0 ? ` ${maskingNotice(secrets)} Write it in no file that is committed.` : "";
  return `nw-kb recorded the answer in ${ids.join(", ")}, to be committed with your work.${masked}`;
}
