import { z } from "zod";
import { alreadyHeard } from "../../crew/mail/answers.ts";
import { assign, type Assignment } from "../../operations/assignments.ts";
import { create } from "../../operations/create.ts";
import { set } from "../../operations/set.ts";
import { stampOf } from "../../scripture/dates.ts";
import { brief } from "../../scripture/phrases.ts";
import { names, statusOf } from "../../scripture/properties.ts";
import type { IndexedWorkspace } from "../../store/workspace.ts";
import type { HookContext } from "./listener.ts";

const Question = z.object({
  question: z.string().trim().min(1),
  options: z.array(z.object({ label: z.string(), description: z.string().optional() })).default([]),
});
type Question = z.infer<typeof Question>;

const Dialog = z.object({
  questions: z.array(Question).optional(),
  /** By the question's text. */
  answers: z.record(z.string(), z.union([z.string(), z.array(z.string())])).optional(),
  response: z.string().optional(),
  annotations: z
    .record(z.string(), z.object({ notes: z.string().optional(), unanswered: z.string().optional() }))
    .optional(),
  /** The dialog closed by itself, with nobody there. */
  afkTimeoutMs: z.number().optional(),
});
type Dialog = z.infer<typeof Dialog>;

/** The agent's and the user's words stay words: a link in them would be one more for the gate to refuse. */
const inBody = (text: string): string => brief(text, 4000).replace(/[\\[\]<>%#=]/g, "\\$&");
const inProperty = (text: string): string => text.replaceAll("[[", "[ [").replaceAll("](", "] (");

function answerTo({ question }: Question, dialog: Dialog): string {
  const own = <T>(byText: Record<string, T> = {}): T | undefined =>
    Object.entries(byText).find(([text]) => text.trim() === question)?.[1];
  const remark = own(dialog.annotations);
  if (remark?.unanswered || dialog.afkTimeoutMs !== undefined) return "";
  const chosen = [own(dialog.answers) ?? []].flat().join(", ").replace("[No preference]", "");
  return [chosen || dialog.response, remark?.notes].filter(Boolean).join(". ").trim();
}

/** The open note that this agent has for a question, made if need be. */
async function noteFor(workspace: IndexedWorkspace, { question, options }: Question): Promise<string> {
  const title = inProperty(brief(question));
  const scripture = await workspace.scripture({ typedOnly: true, noCode: true });
  const open = scripture
    .ofType("question")
    .find(
      (ask) => ask.title === title && statusOf(ask) === "open" && names(ask, "asked-by", workspace.agent),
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
export async function recordQuestions({ event, place, workspace }: HookContext): Promise<string | undefined> {
  if (!place.configured) return undefined;
  const dialog = { ...Dialog.parse(event.tool_input ?? {}), ...Dialog.safeParse(event.tool_response).data };
  const isOver = event.hook_event_name === "PostToolUse";
  const opened = await workspace();
  const ids: string[] = [];
  for (const question of dialog.questions ?? []) {
    const id = await noteFor(opened, question);
    const answer = isOver && inProperty(answerTo(question, dialog));
    if (!answer) continue;
    await alreadyHeard(place, id, answer);
    await set(opened, id, assign({ status: "answered", answer, answered: stampOf(opened.now()) }));
    ids.push(id);
  }
  return ids.length > 0
    ? `nw-kb recorded the answer in ${ids.join(", ")}, to be committed with your work.`
    : undefined;
}
