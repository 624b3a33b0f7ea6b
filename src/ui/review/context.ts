import type { ReviewAct } from "../../reports/review/acts.ts";
import type { Entry, NoteRef, Period, Review } from "../../reports/review/model.ts";
import type { Folds } from "../dom.ts";
import type { AnswerDrafts } from "./answers.ts";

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
