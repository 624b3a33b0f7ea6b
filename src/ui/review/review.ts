import { keyBy } from "../../notes/group.ts";
import type { Review } from "../../reports/review/model.ts";
import { notesIn } from "../../reports/review/refs.ts";
import { isQuiet } from "../../reports/review/wording.ts";
import { section } from "../blocks.ts";
import { el, fill } from "../dom.ts";
import { journalGraph, newGraphView } from "../graph/graph.ts";
import { keepingPlace, TYPING } from "../place.ts";
import { agentsSection } from "./agents.ts";
import { AnswerDrafts } from "./answers.ts";
import { closedSection } from "./closed.ts";
import type { ReviewActions, ReviewContext, ReviewMemory } from "./context.ts";
import { flagsSection } from "./flags.ts";
import { header, tiles } from "./header.ts";
import { needsSection } from "./needs.ts";
import { textOf } from "./parts.ts";
import { progressSection } from "./progress.ts";
import { Reader } from "./reader.ts";

/** Shows reviews in a container, and keeps what the reader has typed, filtered and opened from one to the next. */
export class ReviewScreen {
  readonly reader: Reader;
  private readonly memory: ReviewMemory = {
    drafts: new AnswerDrafts(),
    folds: new Map(),
    attempts: new Map(),
  };
  private readonly graphView = newGraphView();
  private context?: ReviewContext;
  private disposeGraph?: () => void;
  /** The timer of a drawing that waits for the typing to end. */
  private putOff?: number;

  constructor(private readonly container: HTMLElement) {
    this.reader = new Reader(container);
    container.addEventListener("keydown", ({ key }) => key === "Escape" && this.reader.backTo(0));
  }

  show(review: Review, actions: ReviewActions = {}): void {
    const { memory, redraw } = this;
    const related = Object.values(review.details)
      .flatMap(({ relations }) => relations.flatMap(({ notes }) => notes))
      .filter(({ id }) => Object.hasOwn(review.details, id));
    const notes = keyBy([...related, ...notesIn(review).values()], ({ id }) => id.toLowerCase());
    const context: ReviewContext = {
      review,
      actions,
      notes,
      memory,
      redraw,
      read: (subject) => this.reader.read(subject),
    };
    this.context = context;
    const { questions, unconfirmed } = review.needs;
    const asked = [...questions, ...unconfirmed].filter(({ note }) => note.type === "question");
    memory.drafts.follow(asked.map(({ note }) => ({ note, text: textOf(context, note) })));
    redraw();
  }

  readonly redraw = (): void => {
    const { container, context } = this;
    window.clearTimeout(this.putOff);
    if (!context) return;
    if (container.querySelector(`[${TYPING}]:focus-within`))
      this.putOff = window.setTimeout(this.redraw, 200);
    else keepingPlace(container, () => this.draw(context));
  };

  /** Call it when the container goes away. */
  dispose(): void {
    this.disposeGraph?.();
    this.context = undefined;
  }

  private draw(context: ReviewContext): void {
    const { review } = context;
    const graph = journalGraph(review, this.graphView, (node, mark) =>
      this.reader.read("note" in node ? node.note : node.entries, mark),
    );
    const [closed, flags, progress] = [closedSection, flagsSection, progressSection].map((draw) =>
      draw(context),
    );
    const journal = section("Journal", "Who touched what, and when", graph.element);
    const parts = [
      header(context),
      !isQuiet(review) && tiles(review, { closed, flags, journal, progress }),
      needsSection(context),
      closed,
      flags,
      journal,
      progress,
      agentsSection(context),
    ];
    this.disposeGraph?.();
    this.disposeGraph = graph.dispose;
    fill(this.container, el("div", "nw-root nw-review", el("div", "nw-page", parts), this.reader.dock));
    graph.draw();
    this.reader.refresh(context);
  }
}
