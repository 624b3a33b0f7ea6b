// The controls for the architect's acts: buttons where the host can write, and commands to copy where it cannot.
import { messageOf } from "../../errors.ts";
import { commandFor, type ReviewAct } from "../../reports/review/acts.ts";
import type { NoteRef } from "../../reports/review/model.ts";
import { failure } from "../blocks.ts";
import { button, type Child, el, fill, namedButton, windowOf } from "../dom.ts";
import type { Attempt, ReviewContext } from "./context.ts";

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
  const control = namedButton(
    `Copy the command: ${label}`,
    [el("span", "", label), status],
    () => void copy(),
  );
  control.addEventListener("blur", () => fill(status, "Copy"));
  return el("div", "nw-copyable", control, code);
}

/** Runs an action once at a time, and keeps what came of it. `key` names the controls that it was started from. */
export async function attempt(
  { memory, redraw }: ReviewContext,
  { key, note }: { readonly key: string; readonly note?: NoteRef },
  act: () => Promise<Attempt["report"]> | Promise<void>,
): Promise<void> {
  const { attempts } = memory;
  if (attempts.get(key)?.isRunning) return;
  attempts.set(key, { note, isRunning: true });
  redraw();
  try {
    const report = await act();
    if (report) attempts.set(key, { note, report });
    else attempts.delete(key);
  } catch (error) {
    attempts.set(key, { note, failure: messageOf(error) });
  }
  redraw();
}

/** A group of controls, with the reason why its last action failed. They stay enabled, so the focus stays too. */
export function controlGroup(
  { memory }: ReviewContext,
  key: string,
  classes: string,
  ...controls: Child[]
): HTMLElement {
  const latest = memory.attempts.get(key);
  const attributes = { class: classes, role: "group", "aria-busy": String(latest?.isRunning ?? false) };
  return el("div", attributes, controls, latest?.failure && failure(latest.failure));
}

export const perform = (context: ReviewContext, act: ReviewAct): Promise<void> =>
  attempt(context, { key: act.note.path, note: act.note }, async () => {
    const report = await context.actions.act?.(act);
    if (act.verb === "answer") context.memory.drafts.sent(act.note, act.value);
    return report;
  });

export function actControl(
  context: ReviewContext,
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

export const noteControls = (context: ReviewContext, note: NoteRef, ...controls: Child[]): HTMLElement =>
  controlGroup(context, note.path, "nw-row nw-controls", controls);

export const verdictControls = (context: ReviewContext, note: NoteRef): HTMLElement =>
  noteControls(
    context,
    note,
    actControl(context, "Accept", { verb: "accept", note }, note.status === "proposed"),
    actControl(context, "Reject", { verb: "reject", note }),
  );
