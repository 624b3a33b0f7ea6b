// The pieces that the dashboard, the review and the plugin's dialogs share.
import { capitalised } from "../scripture/phrases.ts";
import { type Child, el, link } from "./dom.ts";
import { type Hue, statePill, typeMark } from "./look.ts";
import type { NoteRow } from "../reports/note-context.ts";
import type { Drift } from "../scripture/ledgers.ts";
import { lagText } from "../scripture/staleness.ts";

export const section = (title: string, aside: Child, ...children: Child[]): HTMLElement =>
  el("section", "nw-section", el("header", "", el("h2", "", title), el("span", "nw-muted", aside)), children);

/** The top of a page: the project and the page's name with its controls, then a headline and a summary. */
export const pageHeader = (
  { project, name, title, summary }: Record<"project" | "name" | "title" | "summary", string>,
  controls: Child,
  ...more: Child[]
): HTMLElement =>
  el(
    "header",
    "nw-head",
    el("div", "nw-spread", el("p", "nw-muted", el("strong", "", project), ` · ${name}`), controls),
    el("h1", "", title),
    el("p", "nw-summary", summary),
    more,
  );

export const empty = (...children: Child[]): HTMLElement => el("p", "nw-empty", children);

export const card = (title: Child, ...children: Child[]): HTMLElement =>
  el("div", "nw-card", el("h3", "nw-card-title", title), children);

export const detail = (text: Child): HTMLElement => el("p", "nw-detail", text);

export const meta = (...children: Child[]): HTMLElement => el("div", "nw-meta", children);

export const callout = (hue: Hue, title: Child, ...children: Child[]): HTMLElement =>
  el("div", `nw-callout nw-${hue}`, el("strong", "", title), children);

/** How far a ledger lags behind its code. */
export const staleCallout = (drift: Drift | undefined): Child =>
  drift && callout("cyan", "Stale", detail(lagText(drift)));

export const failure = (message: string): HTMLElement =>
  el("p", { class: "nw-failure", role: "alert" }, withCode(message));

/** A message, with what it puts between backticks as code. */
export const withCode = (message: string): Child =>
  message.split(/`([^`]+)`/).map((part, at) => (at % 2 === 1 ? el("code", "nw-command", part) : part));

/** A criterion's state, with what is said of it beside that. */
export const criterionBlock = (state: string, ...children: Child[]): HTMLElement =>
  el("div", "nw-criterion", statePill(state), el("div", "", children));

/** Where in the vault to go. */
export interface NoteLocation {
  readonly path: string;
  readonly line?: number;
}

export type Open = (location: NoteLocation) => void;

/** A note on a line of its own: its mark, its title, and how it stands. */
export const noteLine = (note: Omit<NoteRow, "id"> & NoteLocation, open: Open, aside?: Child): HTMLElement =>
  el(
    "div",
    "nw-line",
    typeMark(note.type, note.state),
    link(note.title, () => open(note)),
    el("span", "nw-origin", aside ?? (note.state && statePill(note.state))),
  );

/** What a view shows when it has nothing else: what is missing, and how to get it. */
export const emptyState = (title: string, text: string, ...more: Child[]): HTMLElement =>
  el("div", "nw-empty-state", el("h3", "", title), el("p", "", withCode(text)), more);

export const commandBlock = (...lines: string[]): HTMLElement =>
  el("pre", "", el("code", "", lines.join("\n")));

export const heading = (title: Child, amount?: number): HTMLElement =>
  el(
    "h4",
    "nw-label nw-heading",
    el("span", "", title),
    amount !== undefined && el("span", "", String(amount)),
  );

export const capital = (name: string): string => capitalised(name.replaceAll("-", " "));
