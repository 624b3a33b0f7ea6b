import { type Child, el, namedButton } from "../dom.ts";
import { card, detail, failure, withCode } from "../blocks.ts";
import { type AnswerDraft, draftInput } from "./answers.ts";
import type { Attempt, ReviewContext } from "./context.ts";
import { noteLink } from "./parts.ts";

function row(context: ReviewContext, title: Child, dismiss: () => void, ...children: Child[]): HTMLElement {
  const close = (): void => {
    dismiss();
    context.redraw();
  };
  const control = namedButton("Dismiss", "✕", close);
  return el("article", "nw-item nw-outcome", el("div", "", el("h3", "", title), children), control);
}

const orphanRow = (context: ReviewContext, draft: AnswerDraft): HTMLElement =>
  row(
    context,
    draft.question.note.title,
    () => (draft.typed = ""),
    detail("This question is no longer open. What you typed was not sent."),
    el("span", "nw-answer", draftInput(draft, "")),
  );

/**
 * What the architect's acts wrote, and the failures and unsent answers whose items have left the review. `hasControls`
 * tells which failures are shown where they happened.
 */
export function attemptsCard(context: ReviewContext, hasControls: (path: string) => boolean): Child {
  const { attempts, drafts } = context.memory;
  const attemptRow = ([key, { note, report, failure: reason }]: [string, Attempt]): HTMLElement[] => {
    const says = report
      ? el("p", { class: "nw-detail", role: "status" }, withCode(report()))
      : reason && !hasControls(key) && failure(reason);
    return note && says ? [row(context, noteLink(context, note), () => attempts.delete(key), says)] : [];
  };
  const rows = [
    ...drafts
      .orphans()
      .filter(({ question }) => !attempts.get(question.note.path)?.isRunning)
      .map((draft) => orphanRow(context, draft)),
    ...[...attempts].reverse().flatMap(attemptRow),
  ];
  return rows.length > 0 && card("What you just did", rows);
}
