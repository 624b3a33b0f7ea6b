import type { App } from "obsidian";
import type { Workspace } from "../../operations/workspace.ts";
import { buildReview } from "../../reports/review/build.ts";
import type { NoteRef, Period, Review } from "../../reports/review/model.ts";
import { unreadPeriod } from "../../reports/review/period.ts";
import { combineVaults } from "../../reports/review/present.ts";

/** What the evening review needs of a vault. */
export interface Reviews {
  /** By default, of what is unread. */
  readonly gather: (period?: Period) => Promise<Review>;
  readonly markRead: (review: Review) => void;
  /** Where to write to a note. */
  readonly holding: (note: NoteRef) => Promise<Workspace>;
  /** Says where a note that was written at a time lies, and whether its agent has heard. */
  readonly whereWritten: (note: NoteRef, time: number) => string;
  /** Whether Obsidian can open it: it is not gone, nor another worktree's unmerged version. */
  readonly isHere: (note: NoteRef) => boolean;
}

const READ_UNTIL = "nw-kb-read-until";

/** With no history and no other worktrees, the notes' own dates tell what happened. `why` there is no git. */
export function reviewsWithoutGit(app: App, workspace: Workspace, project: string, why: string): Reviews {
  return {
    async gather(asked) {
      const now = workspace.now();
      const period =
        asked ?? unreadPeriod(now.getTime(), Number(app.loadLocalStorage(READ_UNTIL)) || undefined);
      const scripture = await workspace.scripture();
      const present = combineVaults({ name: project, vault: "", scripture });
      const gaps = [`${why} Without git, closed arcs and changes of scope cannot be told.`];
      return buildReview({ project, period, now, present, gaps });
    },
    markRead: ({ period }) => app.saveLocalStorage(READ_UNTIL, period.to),
    holding: () => Promise.resolve(workspace),
    whereWritten: ({ path }) => `in ${path}.`,
    isHere: ({ vault }) => vault !== undefined,
  };
}
