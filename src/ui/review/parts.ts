import { idOf } from "../../notes/note.ts";
import type { Edit, NoteDetails, NoteRef } from "../../reports/review/model.ts";
import { standingName, unmergedName } from "../../reports/review/wording.ts";
import { type Child, el, link } from "../dom.ts";
import { pill, typeMark } from "../look.ts";
import { markdown } from "../markdown.ts";
import type { ReviewContext } from "./context.ts";

export const titleLink = ({ read }: ReviewContext, note: NoteRef, label = note.title): HTMLElement =>
  link(label, () => read(note));

export const noteLink = (context: ReviewContext, note: NoteRef, label: Child = note.title): HTMLElement =>
  link([typeMark(note.type, note.status), label], () => context.read(note), "nw-link nw-note");

/** "Blocks A B", or nothing if there are no notes. */
export const relatedLinks = (context: ReviewContext, label: string, notes: readonly NoteRef[]): Child =>
  notes.length > 0 &&
  el(
    "span",
    "nw-related",
    label && el("span", "", label),
    notes.map((note) => noteLink(context, note)),
  );

/** The decisions that allow something, each with how it stands. */
export const restsOn = (context: ReviewContext, decisions: readonly NoteRef[]): Child =>
  decisions.map((decision) =>
    el(
      "span",
      "",
      relatedLinks(context, "By", [decision]),
      " ",
      pill(standingName(decision), decision.status === "accepted" ? "grey" : "orange"),
    ),
  );

export const unmergedPill = (note: NoteRef): Child =>
  note.unmerged !== undefined && pill(`not merged · ${unmergedName(note)}`, "grey");

export const command = (text?: string): Child => text !== undefined && el("code", "nw-command", text);

export const prose = (context: ReviewContext, text: string): HTMLElement =>
  markdown(text, (target, label) => {
    const note = context.notes.get(idOf(target.replace(/#.*/, "")).toLowerCase());
    return note ? noteLink(context, note, label) : el("em", "", label ?? target);
  });

export const textOf = ({ review: { texts } }: ReviewContext, { id }: NoteRef): string =>
  (Object.hasOwn(texts, id) && texts[id]) || "";

export const detailsOf = (
  { review: { details } }: ReviewContext,
  { id }: NoteRef,
): NoteDetails | undefined => (Object.hasOwn(details, id) ? details[id] : undefined);

export const diffBlock = (diff: string): HTMLElement =>
  el(
    "pre",
    "nw-output nw-diff",
    diff
      .split("\n")
      .map((line) =>
        el(line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "span", "", `${line}\n`),
      ),
  );

export const editList = (edits: readonly Edit[]): Child =>
  edits.map(({ what, from, to }) =>
    el(
      "div",
      "nw-edit",
      el("span", "nw-muted", what),
      el("div", "", from && el("del", "", from), to && el("ins", "", to)),
    ),
  );
