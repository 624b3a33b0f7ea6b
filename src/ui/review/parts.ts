import { idOf } from "../../notes/note.ts";
import type { Edit, Entry, NoteRef, Period, Review } from "../../reports/review/model.ts";
import { type Child, el, type Folds, link } from "../dom.ts";
import { pill, typeMark } from "../look.ts";
import { markdown } from "../markdown.ts";

export const titleLink = ({ read }: ReviewViewContext, note: NoteRef, label = note.title): HTMLElement =>
  link(label, () => read(note));

export const noteLink = (context: ReviewViewContext, note: NoteRef, label = note.title): HTMLElement =>
  link([typeMark(note.type), label], () => context.read(note), "nw-link nw-note");

/** "Blocks A B", or nothing if there are no notes. */
export const related = (context: ReviewViewContext, label: string, notes: readonly NoteRef[]): Child =>
  notes.length > 0 &&
  el(
    "span",
    "nw-related",
    label && el("span", "", label),
    notes.map((note) => noteLink(context, note)),
  );

export const unmergedPill = ({ unmerged }: NoteRef): Child =>
  unmerged !== undefined && pill(`not merged · ${unmerged}`, "grey");

export const command = (text?: string): Child => text !== undefined && el("code", "nw-command", text);

export const prose = (context: ReviewViewContext, text: string): HTMLElement =>
  markdown(text, (target, label) => {
    const note = context.notes.get(idOf(target.replace(/#.*/, "")).toLowerCase());
    return note ? noteLink(context, note, label) : el("em", "", label ?? target);
  });

export const textOf = ({ review: { texts } }: ReviewViewContext, { id }: NoteRef): string =>
  (Object.hasOwn(texts, id) && texts[id]) || "";

export const editList = (edits: readonly Edit[]): Child =>
  edits.map(({ what, from, to }) =>
    el(
      "div",
      "nw-edit",
      el("span", "nw-muted", what),
      el("div", "", from && el("del", "", from), to && el("ins", "", to)),
    ),
  );

/** What the host can do. A control is drawn only for an action that is given. A rejection is shown in place. */
export interface ReviewActions {
  /** What opens a note, if the host can open that version of it. */
  readonly opener?: (note: NoteRef) => (() => void) | undefined;
  readonly answer?: (question: NoteRef, answer: string) => unknown;
  readonly decide?: (decision: NoteRef, status: "accepted" | "rejected") => unknown;
  readonly confirm?: (note: NoteRef) => unknown;
  readonly markRead?: () => unknown;
  readonly showPeriod?: (period: Period) => unknown;
  /** Back to what is unread. */
  readonly showLatest?: () => unknown;
}

/** What each part of the view is drawn from. */
export interface ReviewViewContext {
  readonly review: Review;
  readonly actions: ReviewActions;
  /** Shows a note or an entry in the reading pane. */
  readonly read: (subject: NoteRef | Entry) => void;
  /** The notes that the review names, by id in lower case. */
  readonly notes: ReadonlyMap<string, NoteRef>;
  /** Answers that are being typed, by question. */
  readonly drafts: Map<string, string>;
  readonly folds: Folds;
}
