import { idOf } from "../../notes/note.ts";
import type { ReviewAct } from "../../reports/review/acts.ts";
import type { Edit, Entry, NoteDetails, NoteRef, Period, Review } from "../../reports/review/model.ts";
import { unmergedName } from "../../reports/review/wording.ts";
import { type Child, el, type Folds, link } from "../dom.ts";
import { pill, typeMark } from "../look.ts";
import { markdown } from "../markdown.ts";
import type { AnswerDrafts } from "./answers.ts";

export const titleLink = ({ read }: ReviewContext, note: NoteRef, label = note.title): HTMLElement =>
  link(label, () => read(note));

export const noteLink = (context: ReviewContext, note: NoteRef, label: Child = note.title): HTMLElement =>
  link([typeMark(note.type, note.status), label], () => context.read(note), "nw-link nw-note");

/** "Blocks A B", or nothing if there are no notes. */
export const relatedLinks = (context: ReviewContext, label: string, notes: readonly NoteRef[]): Child =>
  notes.length > 0 &&
  el(
    "span",
    "nw-related",
    label && el("span", "", label),
    notes.map((note) => noteLink(context, note)),
  );

export const unmergedPill = (note: NoteRef): Child =>
  note.unmerged !== undefined && pill(`not merged · ${unmergedName(note)}`, "grey");

export const command = (text?: string): Child => text !== undefined && el("code", "nw-command", text);

export const prose = (context: ReviewContext, text: string): HTMLElement =>
  markdown(text, (target, label) => {
    const note = context.notes.get(idOf(target.replace(/#.*/, "")).toLowerCase());
    return note ? noteLink(context, note, label) : el("em", "", label ?? target);
  });

export const textOf = ({ review: { texts } }: ReviewContext, { id }: NoteRef): string =>
  (Object.hasOwn(texts, id) && texts[id]) || "";

export const detailsOf = (
  { review: { details } }: ReviewContext,
  { id }: NoteRef,
): NoteDetails | undefined => (Object.hasOwn(details, id) ? details[id] : undefined);

export const diffBlock = (diff: string): HTMLElement =>
  el(
    "pre",
    "nw-output nw-diff",
    diff
      .split("\n")
      .map((line) =>
        el(line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "span", "", `${line}\n`),
      ),
  );

export const editList = (edits: readonly Edit[]): Child =>
  edits.map(({ what, from, to }) =>
    el(
      "div",
      "nw-edit",
      el("span", "nw-muted", what),
      el("div", "", from && el("del", "", from), to && el("ins", "", to)),
    ),
  );

/** Says what an act wrote and where. It is asked at each drawing, since the agent may have heard meanwhile. */
export type ActReport = () => string;

/** What the host can do. For an action that is not given, a command is offered, or no control. */
export interface ReviewActions {
  /** What opens a note, if the host can open that version of it. */
  readonly opener?: (note: NoteRef) => (() => void) | undefined;
  readonly act?: (act: ReviewAct) => Promise<ActReport>;
  readonly markRead?: () => Promise<void>;
  readonly showPeriod?: (period: Period) => Promise<void>;
  /** Back to what is unread. */
  readonly showLatest?: () => Promise<void>;
}

/** An action that is running, or how it ended. */
export interface Attempt {
  readonly note?: NoteRef;
  readonly isRunning?: true;
  readonly report?: ActReport;
  readonly failure?: string;
}

/** What must outlive each drawing. */
export interface ReviewMemory {
  readonly drafts: AnswerDrafts;
  readonly folds: Folds;
  /** By the path of the note that was acted on, or the name of other controls. */
  readonly attempts: Map<string, Attempt>;
}

/** What the reading pane can show: a note, or entries of one agent. */
export type Subject = NoteRef | readonly [Entry, ...Entry[]];

/** What each part of the view is drawn from. */
export interface ReviewContext {
  readonly review: Review;
  readonly actions: ReviewActions;
  readonly memory: ReviewMemory;
  readonly read: (subject: Subject) => void;
  readonly redraw: () => void;
  /** The notes that the review names, by id in lower case. */
  readonly notes: ReadonlyMap<string, NoteRef>;
}
