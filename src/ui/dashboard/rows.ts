import type { NoteRow } from "../../reports/note-context.ts";
import { withCode } from "../blocks.ts";
import { type Child, el, link } from "../dom.ts";
import { statePill, typeMark } from "../look.ts";

/** Where in the vault to go. */
export interface NoteLocation {
  readonly path: string;
  readonly line?: number;
}

export type Open = (spot: NoteLocation) => void;

/** A note on a line of its own: its mark, its title, and how it stands. */
export const noteLine = (note: Omit<NoteRow, "id"> & NoteLocation, open: Open, aside?: Child): HTMLElement =>
  el(
    "div",
    "nw-line",
    typeMark(note.type),
    link(note.title, () => open(note)),
    el("span", "nw-origin", aside ?? (note.state && statePill(note.state))),
  );

/** What a view shows when it has nothing else: what is missing, and how to get it. */
export const emptyState = (title: string, text: string, ...more: Child[]): HTMLElement =>
  el("div", "nw-empty-state", el("h3", "", title), el("p", "", withCode(text)), more);

export const commands = (...lines: string[]): HTMLElement => el("pre", "", el("code", "", lines.join("\n")));

export const heading = (title: Child, amount?: number): HTMLElement =>
  el(
    "h4",
    "nw-label nw-heading",
    el("span", "", title),
    amount !== undefined && el("span", "", String(amount)),
  );

export const capital = (name: string): string =>
  name.charAt(0).toUpperCase() + name.slice(1).replaceAll("-", " ");
