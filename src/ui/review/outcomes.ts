import { type Child, el, button } from "../dom.ts";
import { card, failure, withCode } from "../blocks.ts";
import { type Draft, draftInput } from "./answers.ts";
import { noteLink, type Outcome, type ReviewViewContext } from "./parts.ts";

function row(
  context: ReviewViewContext,
  title: Child,
  dismiss: () => void,
  ...children: Child[]
): HTMLElement {
  const close = (): void => {
    dismiss();
    context.redraw();
  };
  const control = button("✕", close, { class: "nw-button", "aria-label": "Dismiss" });
  return el("article", "nw-item nw-outcome", el("div", "", el("h3", "", title), children), control);
}

const orphanRow = (context: ReviewViewContext, draft: Draft): HTMLElement =>
  row(
    context,
    draft.question.note.title,
    () => (draft.typed = ""),
    el("p", "nw-detail", "This question is no longer open. Your answer was not sent."),
    el("span", "nw-answer", draftInput(draft, "")),
  );

/**
 * What the architect's acts wrote, and the failures and unsent answers whose items have left the review. `hasControls`
 * tells which failures are shown where they happened.
 */
export function outcomesCard(context: ReviewViewContext, hasControls: (path: string) => boolean): Child {
  const { outcomes, drafts } = context.memory;
  const outcomeRow = ([key, { note, report, failure: reason }]: [string, Outcome]): HTMLElement[] => {
    const says = report
      ? el("p", { class: "nw-detail", role: "status" }, withCode(report()))
      : reason && !hasControls(key) && failure(reason);
    return note && says ? [row(context, noteLink(context, note), () => outcomes.delete(key), says)] : [];
  };
  const rows = [
    ...drafts
      .orphans()
      .filter(({ question }) => !outcomes.get(question.note.path)?.isRunning)
      .map((draft) => orphanRow(context, draft)),
    ...[...outcomes].reverse().flatMap(outcomeRow),
  ];
  return rows.length > 0 && card("What you just did", rows);
}
