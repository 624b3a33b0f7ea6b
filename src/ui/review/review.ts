import type { Entry, NoteRef, Review } from "../../reports/review/model.ts";
import { notesIn } from "../../reports/review/refs.ts";
import { isQuiet, metCount } from "../../reports/review/wording.ts";
import { section } from "../blocks.ts";
import { el, fill, type Folds } from "../dom.ts";
import { type GraphView, journalGraph, newGraphView } from "../graph/graph.ts";
import { agentsSection } from "./agents.ts";
import type { ReviewViewContext, ReviewActions } from "./parts.ts";
import { closedSection, flagsSection } from "./glance.ts";
import { header, tile } from "./header.ts";
import { needsSection } from "./needs.ts";
import { progressSection } from "./progress.ts";
import { showInReader } from "./reader.ts";

/** What the reader has typed, filtered and opened, which must outlive a fresh review. */
interface ReaderState {
  readonly drafts: Map<string, string>;
  readonly folds: Folds;
  readonly graph: GraphView;
  reading?: NoteRef | Entry;
  dispose?: () => void;
}

const memories = new WeakMap<Element, ReaderState>();

/** Draws a review in place of what the container holds. Call what it returns when the container goes away. */
export function renderReview(
  container: HTMLElement,
  review: Review,
  actions: ReviewActions = {},
): () => void {
  const memory: ReaderState = memories.get(container) ?? {
    drafts: new Map(),
    folds: new Map(),
    graph: newGraphView(),
  };
  memories.set(container, memory);
  memory.dispose?.();

  const pane = el("div", "nw-reader-dock");
  let opener: Element | null = null;
  function close(): void {
    if (pane.contains(pane.ownerDocument.activeElement))
      (opener as HTMLElement | null)?.focus({ preventScroll: true });
    memory.reading = undefined;
    fill(pane);
  }
  function read(subject: NoteRef | Entry): void {
    if (!pane.contains(pane.ownerDocument.activeElement)) opener = pane.ownerDocument.activeElement;
    showInReader(pane, context, (memory.reading = subject), close);
    pane.querySelector("aside")?.focus({ preventScroll: true });
  }
  const notes = new Map([...notesIn(review)].map(([id, note]) => [id.toLowerCase(), note]));
  const context: ReviewViewContext = {
    review,
    actions,
    read,
    notes,
    drafts: memory.drafts,
    folds: memory.folds,
  };

  const graph = journalGraph(review, memory.graph, (node) => read("note" in node ? node.note : node.entry));
  const [closed, flags, progress] = [closedSection, flagsSection, progressSection].map((draw) =>
    draw(context),
  );
  const journal = section("Journal", "Who touched what, and when", graph.element);
  const tiles = el(
    "nav",
    "nw-tiles",
    tile(review.closed.length, ["arc closed", "arcs closed"], "purple", closed),
    tile(review.flags.length, ["scope or gate flag", "scope and gate flags"], "orange", flags),
    tile(review.entries.length, ["journal entry", "journal entries"], "blue", journal),
    tile(metCount(review), ["criterion met", "criteria met"], "green", progress),
  );
  const parts = [
    header(context),
    !isQuiet(review) && tiles,
    needsSection(context),
    closed,
    flags,
    journal,
    progress,
    agentsSection(context),
  ];
  const root = el("div", "nw-root nw-review", el("div", "nw-page", parts), pane);
  root.addEventListener("keydown", ({ key }) => key === "Escape" && close());

  const typing = container.querySelector<HTMLInputElement>("input[data-key]:focus");
  fill(container, root);
  graph.draw();
  if (memory.reading) showInReader(pane, context, memory.reading, close);
  for (const input of root.querySelectorAll<HTMLInputElement>("input[data-key]")) {
    if (input.dataset.key !== typing?.dataset.key || !typing) continue;
    input.focus({ preventScroll: true });
    input.setSelectionRange(typing.selectionStart, typing.selectionEnd);
  }
  return (memory.dispose = graph.dispose);
}
