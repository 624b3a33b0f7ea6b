import type { Entry, NoteRef } from "../../reports/review/model.ts";
import { clock, dayName } from "../../reports/review/wording.ts";
import { brief } from "../../scripture/phrases.ts";
import { asRead } from "../../scripture/wording.ts";
import { meta } from "../blocks.ts";
import { button, type Child, el, fill, firstOf, link } from "../dom.ts";
import { statePill, typeMark } from "../look.ts";
import { timed } from "./agents.ts";
import { prose, related, type ReviewViewContext, textOf, unmergedPill } from "./parts.ts";

function noteBody(context: ReviewViewContext, note: NoteRef): Child {
  const entries = context.review.entries.filter(({ links }) => links.some(({ id }) => id === note.id));
  const entryLink = (entry: Entry): HTMLElement =>
    timed(
      context,
      entry.time,
      link(`${entry.agent}: ${brief(asRead(entry.text), 110)}`, () => context.read(entry)),
    );
  return [
    el("h3", "", note.title),
    meta(note.status && statePill(note.status), unmergedPill(note), el("span", "", note.path)),
    prose(context, textOf(context, note)),
    entries.length > 0 && [el("h4", "nw-label", "In the journal"), firstOf(entries, 6, entryLink)],
  ];
}

const entryBody = (context: ReviewViewContext, { agent, time, text, links }: Entry): Child => [
  el("h3", "", `${agent}, ${dayName(time)} ${clock(time)}`),
  prose(context, text),
  meta(related(context, "", links)),
];

/** Fills the reading pane, which floats over the review so that the reader's place is kept. */
export function showInReader(
  pane: Element,
  context: ReviewViewContext,
  subject: NoteRef | Entry,
  close: () => void,
): void {
  const note = "journal" in subject ? subject.journal : subject;
  const open = context.actions.opener?.(note);
  const sheet = el(
    "aside",
    { class: "nw-card nw-reader", role: "dialog", "aria-label": note.title, tabindex: -1 },
    el(
      "header",
      "nw-row",
      el("span", "nw-label", typeMark(note.type), note.type),
      open && button("Open note", open),
      button("✕", close, { class: "nw-button", "aria-label": "Close" }),
    ),
    "journal" in subject ? entryBody(context, subject) : noteBody(context, subject),
  );
  fill(pane, sheet);
}
