import { Modal } from "obsidian";
import { messageOf } from "../../errors.ts";
import { failure } from "../../ui/blocks.ts";
import { button, type Child, el, fill } from "../../ui/dom.ts";
import { focusedIn } from "../../ui/place.ts";
import type { Host } from "../host.ts";

export interface Form {
  readonly fields: Child;
  /** The label of its one button. */
  readonly verb: string;
  /** The dialog closes when this succeeds. Otherwise it shows why, and keeps what was typed. */
  readonly submit: () => Promise<void>;
  /** Whether closing it now would lose something. */
  readonly hasText?: () => boolean;
}

/** A form that is closed unsent, as by Escape, comes back as it was the next time. */
export function showForm(host: Host, title: string, make: () => Form): void {
  const { app, showDialog, unsent } = host;
  const kept = unsent.get(title);
  const isKept = kept?.hasText?.() ?? false;
  const form = kept && isKept ? kept : make();
  unsent.set(title, form);
  const dialog = new Modal(app).setTitle(title);
  const discard = (): void => {
    unsent.delete(title);
    dialog.close();
  };
  async function send(): Promise<void> {
    if (controls.disabled) return;
    const focused = focusedIn(controls);
    controls.disabled = true;
    controls.querySelector(".nw-failure")?.remove();
    try {
      await form.submit();
      discard();
    } catch (error) {
      controls.disabled = false;
      controls.appendChild(failure(messageOf(error))).scrollIntoView({ block: "nearest" });
      focused?.focus({ preventScroll: true });
    }
  }
  const startOver = (): void => {
    discard();
    showForm(host, title, make);
  };
  const footer = el(
    "footer",
    "nw-row",
    isKept && [el("span", "nw-detail", "This is what you had typed."), button("Start over", startOver)],
    button(form.verb, () => void send(), "nw-button nw-primary"),
  );
  const controls = el("fieldset", "nw-form", form.fields, footer);
  controls.addEventListener("keydown", ({ key, isComposing, target }) => {
    if (key === "Enter" && !isComposing && (target as Element).tagName === "INPUT") void send();
  });
  dialog.scope.register(["Mod"], "Enter", () => {
    void send();
    return false;
  });
  dialog.modalEl.addClass("nw-dialog");
  fill(dialog.contentEl, el("div", "nw-root", controls));
  showDialog(dialog);
  controls.querySelector<HTMLElement>("[autofocus]")?.focus();
}
