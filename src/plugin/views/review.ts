import { Notice } from "obsidian";
import { messageOf } from "../../errors.ts";
import { answerQuestion, confirm, decide, settle } from "../../operations/respond.ts";
import type { WriteResult } from "../../operations/trial.ts";
import type { Workspace } from "../../operations/workspace.ts";
import { actReport, type ReviewAct } from "../../reports/review/acts.ts";
import type { Period, Review } from "../../reports/review/model.ts";
import type { ActReport } from "../../ui/review/context.ts";
import { ReviewScreen } from "../../ui/review/review.ts";
import type { ViewName } from "../host.ts";
import { showWarnings } from "../notices.ts";
import { drawUnread } from "../redraw.ts";
import type { VaultState } from "../vault/live.ts";
import { LiveView } from "./view.ts";

/** A review without the parts that change every minute, so that those alone cause no redraw. */
const withoutClock = ({ period, agents, ...rest }: Review): object => ({
  ...rest,
  from: period.unread && period.from,
  agents: agents.map((agent) => ({ ...agent, samples: undefined })),
});

function carryOut(workspace: Workspace, act: ReviewAct): Promise<WriteResult> {
  if (act.verb === "answer") return answerQuestion(workspace, act.note, act.value);
  if (act.verb === "settle") return settle(workspace, act.note, act.value);
  return act.verb === "confirm" ? confirm(workspace, act.note) : decide(workspace, act.note, `${act.verb}ed`);
}

export class ReviewView extends LiveView {
  /** The period to show. Without one, it is what is unread. */
  private period?: Period;
  /** The review that is shown, without the parts that change every minute. */
  private shown?: string;
  private readonly screen = new ReviewScreen(this.contentEl);
  /** What each act says of itself. That changes when its agent hears. */
  private readonly reports: ActReport[] = [];
  /** The gathering that was started last, and the one that waits for it. */
  private last = Promise.resolve();
  private next?: Promise<void>;
  private isClosed = false;

  protected viewName(): ViewName {
    return "review";
  }

  override onOpen(): Promise<void> {
    this.register(() => {
      this.isClosed = true;
      this.screen.dispose();
    });
    return super.onOpen();
  }

  protected override onWindowChange(): void {
    super.onWindowChange();
    this.screen.redraw();
  }

  protected draw({ configured }: VaultState): void {
    if (!this.contentEl.querySelector(".nw-review")) {
      this.shown = undefined;
      if (configured) drawUnread(this.contentEl, undefined);
    }
    if (configured) void this.reload();
    else this.drawSetup();
  }

  /** One gathering runs at a time, and all who ask meanwhile share the next. */
  private reload(): Promise<void> {
    this.next ??= this.last = this.last
      .then(() => {
        this.next = undefined;
        return this.gather();
      })
      .catch((error: unknown) => {
        this.shown = undefined;
        if (!this.isClosed) drawUnread(this.contentEl, messageOf(error));
      });
    return this.next;
  }

  private async gather(): Promise<void> {
    const { live, open } = this.host;
    const { reviews } = await live.open();
    const asked = this.period?.open ? { ...this.period, to: Date.now() } : this.period;
    const review = await reviews.gather(asked);
    await live.pace();
    const says = JSON.stringify([this.period, withoutClock(review), this.reports.map((report) => report())]);
    if (says === this.shown || this.isClosed) return;
    this.shown = says;

    const showPeriod = (period?: Period): Promise<void> => {
      this.period = period;
      return this.reload();
    };
    this.screen.show(review, {
      showPeriod,
      showLatest: this.period && (() => showPeriod()),
      act: (act) => this.act(act),
      markRead() {
        reviews.markRead(review);
        new Notice("Marked as read. The next review starts here.");
        return showPeriod();
      },
      opener: (note) => (reviews.isHere(note) ? () => open(note) : undefined),
    });
  }

  private async act(act: ReviewAct): Promise<ActReport> {
    const { reviews } = await this.host.live.open();
    const time = Date.now();
    const report = (): string => `${actReport(act)} ${reviews.whereWritten(act.note, time)}`;
    try {
      showWarnings(await carryOut(await reviews.holding(act.note), act));
      this.reports.push(report);
      // Obsidian sees no write in another worktree, and the roadmap counts its questions too.
      this.host.live.refresh();
    } finally {
      // After a refusal too, so that a note that has changed is shown as it is now.
      await this.reload();
    }
    new Notice(report());
    return report;
  }
}
