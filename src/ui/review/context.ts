import type { Entry, NoteRef, Period, Review } from "../../reports/review/model.ts";
import type { Folds } from "../dom.ts";

/** What the host can do. A control is drawn only for an action that is given. A rejection is shown in place. */
export interface ReviewActions {
  /** What opens a note, if the host can open that version of it. */
  readonly opener?: (note: NoteRef) => (() => void) | undefined;
  readonly answer?: (question: NoteRef, answer: string) => unknown;
  readonly decide?: (decision: NoteRef, status: "accepted" | "rejected") => unknown;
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
