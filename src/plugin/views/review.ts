import { messageOf } from "../../errors.ts";
import { answerQuestion, confirm, decide } from "../../operations/respond.ts";
import type { WriteResult } from "../../operations/trial.ts";
import type { Workspace } from "../../operations/workspace.ts";
import type { NoteRef, Period, Review } from "../../reports/review/model.ts";
import { renderReview } from "../../ui/review/review.ts";
import type { ViewName } from "../host.ts";
import { showWarnings } from "../notices.ts";
import { drawOver, drawUnread } from "../redraw.ts";
import type { VaultState } from "../vault/live.ts";
import { LiveView } from "./view.ts";
import { type ReviewActions } from "../../ui/review/parts.ts";

/** Nothing announces an uncommitted note in another worktree, so the open review looks this often. */
const LOOK_AGAIN = 30_000;

/** A review without the parts that change every minute, so that those alone cause no redraw. */
const substanceOf = ({ period, agents, ...rest }: Review): object => ({
  ...rest,
  from: period.unread && period.from,
  agents: agents.map((agent) => ({ ...agent, samples: undefined })),
});

export class ReviewView extends LiveView {
  /** The period to show. Without one, it is what is unread. */
  private period?: Period;
  /** The review that is shown, without the parts that change every minute. */
  private shown?: string;
  private dispose?: () => void;
  private last = Promise.resolve();
  private next?: Promise<void>;
  private isClosed = false;

  protected viewName(): ViewName {
    return "review";
  }

  override onOpen(): Promise<void> {
    this.registerInterval(window.setInterval(() => this.update(), LOOK_AGAIN));
    this.register(() => {
      this.isClosed = true;
      this.dispose?.();
    });
    return super.onOpen();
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
    const says = JSON.stringify([this.period, substanceOf(review)]);
    if (says === this.shown || this.isClosed) return;
    this.shown = says;

    const write = async (
      note: NoteRef,
      act: (workspace: Workspace) => Promise<WriteResult>,
    ): Promise<void> => {
      // The control that was used is disabled, and then gone: the keyboard must not be left outside the view.
      this.contentEl.focus({ preventScroll: true });
      showWarnings(await act(await (await live.open()).reviews.holding(note)));
      await this.reload();
    };
    const showPeriod = (period?: Period): Promise<void> => {
      this.period = period;
      return this.reload();
    };
    const actions: ReviewActions = {
      showPeriod,
      showLatest: this.period && (() => showPeriod()),
      answer: (note, answer) => write(note, (workspace) => answerQuestion(workspace, note, answer)),
      decide: (note, status) => write(note, (workspace) => decide(workspace, note, status)),
      confirm: (note) => write(note, (workspace) => confirm(workspace, note)),
      markRead() {
        reviews.markRead(review);
        return showPeriod();
      },
      opener: (note) => (reviews.isHere(note) ? () => open(note) : undefined),
    };
    drawOver(this.contentEl, () => (this.dispose = renderReview(this.contentEl, review, actions)));
  }
}
