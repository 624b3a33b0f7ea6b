import { z } from "zod";
import type { DialogQuestion } from "../events.ts";

const QuestionInput = z.object({
  question: z.string().trim().min(1),
  options: z.array(z.object({ label: z.string(), description: z.string().optional() })).default([]),
});

const Dialog = z.object({
  questions: z.array(QuestionInput).optional(),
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

function answerTo(question: string, dialog: Dialog): string {
  const own = <T>(byText: Record<string, T> = {}): T | undefined =>
    Object.entries(byText).find(([text]) => text.trim() === question)?.[1];
  const remark = own(dialog.annotations);
  if (remark?.unanswered || dialog.afkTimeoutMs !== undefined) return "";
  const chosen = [own(dialog.answers) ?? []].flat().join(", ").replace("[No preference]", "");
  return [chosen || dialog.response, remark?.notes].filter(Boolean).join(". ").trim();
}

/** The questions of an AskUserQuestion call. While there is no `response`, any answer is the agent's own, and is dropped. */
export function readQuestions(input: unknown, response?: unknown): DialogQuestion[] {
  const dialog = { ...Dialog.parse(input ?? {}), ...Dialog.safeParse(response).data };
  return (dialog.questions ?? []).map(({ question, options }) => {
    return { text: question, options, answer: response === undefined ? "" : answerTo(question, dialog) };
  });
}
