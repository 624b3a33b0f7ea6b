import { type MarkdownPostProcessorContext, MarkdownRenderChild } from "obsidian";
import { idOf } from "../notes/note.ts";
import { noteRow } from "../reports/note-context.ts";
import { count } from "../scripture/phrases.ts";
import type { Scripture } from "../scripture/scripture.ts";
import { emptyState, noteLine } from "../ui/blocks.ts";
import { el, firstOf } from "../ui/dom.ts";
import type { Host } from "./host.ts";
import { drawUnread, redraw } from "./redraw.ts";
import { followNote } from "./vault/follow.ts";
import { hintsFor, matching, queryIn } from "./vault/matching.ts";

const FIRST_ROWS = 15;

async function drawList(
  { live, open }: Host,
  source: string,
  block: HTMLElement,
  pathIn: (scripture: Scripture) => string,
): Promise<void> {
  const { vaultState } = live;
  if (typeof vaultState !== "object") {
    drawUnread(block, vaultState);
    return;
  }
  if (!source) {
    const advice =
      "Write a filter in this block, such as `type:finding status:open`, or `arc:this` in an arc.";
    redraw(block, "blank", () => emptyState("A live list of notes", advice));
    return;
  }
  const { scripture, plan, drifts } = vaultState;
  const path = pathIn(scripture);
  const query = queryIn(scripture, source);
  const filters = query.filters.map((filter) => ({
    ...filter,
    values: filter.values.map((value) => (value === "this" ? idOf(path) : value)),
  }));
  const matches = await matching(
    { scripture, plan, drifts, now: new Date() },
    { ...query, filters },
    live.pace,
  );
  if (live.vaultState !== vaultState) return;
  // The block's own note holds every word that it asks for.
  const notes = matches.filter((note) => note.path !== path);
  const first = notes.slice(0, FIRST_ROWS * 11).map((note) => noteRow(scripture, note));
  const hints = notes.length === 0 ? hintsFor(scripture, query) : [];
  redraw(block, [first, notes.length, hints], () =>
    el(
      "div",
      "nw-card nw-item",
      firstOf(notes, FIRST_ROWS, (note) => noteLine(noteRow(scripture, note), open)),
      el(
        "p",
        "nw-origin nw-footnote",
        `${count(notes.length, "note")} with `,
        el("code", "nw-command", source),
      ),
      hints.map((hint) => el("p", "nw-origin nw-footnote", hint)),
    ),
  );
}

/** An `nw-kb` code block: the notes that a query matches, kept up to date. */
export function noteList(
  host: Host,
  source: string,
  block: HTMLElement,
  context: MarkdownPostProcessorContext,
): void {
  const life = new MarkdownRenderChild(block);
  context.addChild(life);
  // Obsidian does not draw a block again when its note is renamed.
  let follow: (scripture: Scripture) => string = () => context.sourcePath;
  function pathIn(scripture: Scripture): string {
    const path = follow(scripture);
    if (scripture.noteAt(path)) follow = followNote(host.app, scripture, path);
    return path;
  }
  // It rejects only when it is cancelled.
  const update = (): void => void drawList(host, source.trim(), block, pathIn).catch(() => undefined);
  host.live.watch(life, update, block);
  update();
}
