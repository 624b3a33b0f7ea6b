// The controls for the architect's acts: buttons where the host can write, and commands to copy where it cannot.
import { messageOf } from "../../errors.ts";
import { commandFor, type ReviewAct } from "../../reports/review/acts.ts";
import type { NoteRef } from "../../reports/review/model.ts";
import { failure } from "../blocks.ts";
import { button, type Child, el, fill, windowOf } from "../dom.ts";
import type { Outcome, ReviewViewContext } from "./parts.ts";

/** A command with a button that copies it. Without a clipboard, as over plain HTTP, the button selects it. */
export function copyable(label: string, command: string): HTMLElement {
  const [code, status] = [el("code", "nw-command", command), el("span", { role: "status" }, "Copy")];
  async function copy(): Promise<void> {
    const { navigator, document } = windowOf(code);
    try {
      await navigator.clipboard.writeText(code.textContent);
      fill(status, "Copied");
    } catch {
      document.getSelection()?.selectAllChildren(code);
      fill(status, "Selected");
    }
  }
  const name = `Copy the command: ${label}`;
  const control = button([el("span", "", label), status], () => void copy(), {
    class: "nw-button",
    "aria-label": name,
  });
  control.addEventListener("blur", () => fill(status, "Copy"));
  return el("div", "nw-copyable", control, code);
}

/** Runs an action once at a time, and keeps what came of it. `key` names the controls that it was started from. */
export async function attempt(
  { memory, redraw }: ReviewViewContext,
  { key, note }: { readonly key: string; readonly note?: NoteRef },
  act: () => Promise<Outcome["report"]> | Promise<void>,
): Promise<void> {
  const { outcomes } = memory;
  if (outcomes.get(key)?.isRunning) return;
  outcomes.set(key, { note, isRunning: true });
  redraw();
  try {
    const report = await act();
    if (report) outcomes.set(key, { note, report });
    else outcomes.delete(key);
  } catch (error) {
    outcomes.set(key, { note, failure: messageOf(error) });
  }
  redraw();
}

/** A group of controls, with the reason why its last action failed. They stay enabled, so the focus stays too. */
export function controlGroup(
  { memory }: ReviewViewContext,
  key: string,
  classes: string,
  ...controls: Child[]
): HTMLElement {
  const outcome = memory.outcomes.get(key);
  const attributes = { class: classes, role: "group", "aria-busy": String(outcome?.isRunning ?? false) };
  return el("div", attributes, controls, outcome?.failure && failure(outcome.failure));
}

export const perform = (context: ReviewViewContext, act: ReviewAct): Promise<void> =>
  attempt(context, { key: act.note.path, note: act.note }, async () => {
    const report = await context.actions.act?.(act);
    if (act.verb === "answer") context.memory.drafts.discard(act.note);
    return report;
  });

export function actControl(
  context: ReviewViewContext,
  label: string,
  act: ReviewAct,
  isPrimary = false,
): HTMLElement {
  if (!context.actions.act) return copyable(label, commandFor(act));
  // Its place holds the version, so that the focus does not stay on a button whose note has changed.
  const place = [act.note.id, act.note.version, label].join();
  const attributes = { class: `nw-button${isPrimary ? " nw-primary" : ""}`, "data-place": place };
  return button(label, () => void perform(context, act), attributes);
}

export const noteControls = (context: ReviewViewContext, note: NoteRef, ...controls: Child[]): HTMLElement =>
  controlGroup(context, note.path, "nw-row nw-controls", controls);

export const verdictControls = (context: ReviewViewContext, note: NoteRef): HTMLElement =>
  noteControls(
    context,
    note,
    actControl(context, "Accept", { verb: "accept", note }, note.status === "proposed"),
    actControl(context, "Reject", { verb: "reject", note }),
  );
