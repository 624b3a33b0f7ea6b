// The reading pane, which floats over the review so that the reader's place is kept.
import type { NoteRef } from "../../reports/review/model.ts";
import { entryKey } from "../../reports/review/wording.ts";
import { button, el, fill, focusOn, namedButton } from "../dom.ts";
import { typeMark } from "../look.ts";
import { bookmark, focusedIn, scrollerOf } from "../place.ts";
import type { ReviewContext, Subject } from "./context.ts";
import { entriesBody, noteBody } from "./note.ts";

/** The note that holds a subject. */
const noteOf = (subject: Subject): NoteRef => ("id" in subject ? subject : subject[0].journal);

const overlap = (a: DOMRect, b: DOMRect): boolean =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

export class Reader {
  readonly dock = el("div", "nw-reader-dock");
  /** What has been read since the pane was opened, and how far each was scrolled. The last is shown. */
  readonly trail: { subject: Subject; scrollTop: number }[] = [];
  /** Told whenever the trail grows or shrinks. */
  onMove?: () => void;
  private context?: ReviewContext;
  private findOpener?: () => HTMLElement | undefined;
  /** What the pane was opened from, and must not cover. */
  private mark?: Element;

  constructor(private readonly container: HTMLElement) {}

  /** Shows the same subject in a fresh review, also if it was renamed. */
  refresh(context: ReviewContext): void {
    this.context = context;
    const notes = [...context.notes.values()];
    for (const step of this.trail) {
      const { subject } = step;
      if (!("id" in subject)) continue;
      const isRenamed = ({ type, title }: NoteRef): boolean =>
        type === subject.type && title === subject.title;
      step.subject = context.notes.get(subject.id.toLowerCase()) ?? notes.find(isRenamed) ?? subject;
    }
    this.draw();
  }

  read(subject: Subject, mark?: Element): void {
    const last = this.trail.at(-1);
    if (last && !mark && focusedIn(this.dock)) last.scrollTop = this.pane()?.scrollTop ?? 0;
    else {
      const opener = focusedIn(this.container);
      this.findOpener = opener && bookmark(this.container, opener);
      this.mark = mark ?? opener;
      this.trail.length = 0;
    }
    this.trail.push({ subject, scrollTop: 0 });
    this.moved();
  }

  /** Goes back to so many steps of the trail. At none, the pane closes. */
  backTo(steps: number): void {
    if (steps >= this.trail.length) return;
    this.trail.length = steps;
    if (steps === 0 && focusedIn(this.dock)) focusOn(this.findOpener?.() ?? this.container);
    this.moved();
  }

  private pane(): HTMLElement | undefined {
    return this.dock.querySelector("aside") ?? undefined;
  }

  private moved(): void {
    this.draw();
    this.pane()?.scrollTo({ top: this.trail.at(-1)?.scrollTop });
    focusOn(this.pane());
    this.uncoverMark();
    this.onMove?.();
  }

  /** The pane changes sides, or where it fills the width, the review scrolls. */
  private uncoverMark(): void {
    const [pane, mark] = [this.pane(), this.mark];
    if (!pane || !mark?.isConnected || mark === this.container) return;
    const isCovered = (): boolean => overlap(pane.getBoundingClientRect(), mark.getBoundingClientRect());
    if (isCovered()) this.dock.classList.toggle("nw-on-the-left");
    if (isCovered())
      scrollerOf(this.dock).scrollTop +=
        mark.getBoundingClientRect().bottom + 16 - pane.getBoundingClientRect().top;
  }

  private draw(): void {
    const { context, trail } = this;
    const subject = trail.at(-1)?.subject;
    if (!context || !subject) {
      fill(this.dock);
      this.dock.classList.remove("nw-on-the-left");
      return;
    }
    const note = noteOf(subject);
    const open = context.actions.opener?.(note);
    const place = `reader ${"id" in subject ? subject.title : entryKey(subject[0])}`;
    const attributes = {
      class: "nw-card nw-reader",
      role: "dialog",
      "aria-label": note.title,
      tabindex: -1,
      "data-place": place,
    };
    const header = el(
      "header",
      "nw-row",
      trail.length > 1 && namedButton("Back", "‹ Back", () => this.backTo(trail.length - 1)),
      el("span", "nw-label", typeMark(note.type, note.status), note.type),
      open && button("Open note", open),
      namedButton("Close", "✕", () => this.backTo(0)),
    );
    const body = "id" in subject ? noteBody(context, subject) : entriesBody(context, subject);
    fill(this.dock, el("aside", attributes, header, body));
  }
}
