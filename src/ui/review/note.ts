// What the reading pane shows of a note, and of journal entries.
import type { Entry, NoteDetails, NoteRef } from "../../reports/review/model.ts";
import { entriesName } from "../../reports/review/wording.ts";
import { marked, warnings } from "../../reports/trust.ts";
import { brief } from "../../scripture/phrases.ts";
import { proofLines } from "../../scripture/verdict.ts";
import { asRead } from "../../scripture/wording.ts";
import { callout, capital, detail, meta, staleCallout, withCode } from "../blocks.ts";
import { type Child, el, firstOf, link } from "../dom.ts";
import { statePill, strengthPill, typeMark } from "../look.ts";
import { entryRow, timed } from "./agents.ts";
import type { ReviewContext } from "./context.ts";
import {
  command,
  detailsOf,
  diffBlock,
  noteLink,
  prose,
  relatedLinks,
  textOf,
  unmergedPill,
} from "./parts.ts";

const AS_PILLS = ["severity", "verdict", "outcome"];
const AS_CODE = ["run", "covers", "checks", "code", "regression", "report", "enforced-by"];

const propertyValue = (key: string, value: string): Child =>
  AS_PILLS.includes(key) ? statePill(value) : AS_CODE.includes(key) ? command(value) : el("span", "", value);

/** A note that the review holds no text of is only named. */
function relatedNote(context: ReviewContext, note: NoteRef): HTMLElement {
  const details = detailsOf(context, note);
  const severity = details?.properties.find(({ key }) => key === "severity")?.values[0];
  const name = details ? noteLink(context, note) : [typeMark(note.type, note.status), note.title];
  return el(
    "span",
    "",
    name,
    severity && [" ", statePill(severity), " ", note.status && statePill(note.status)],
  );
}

function propertyList(context: ReviewContext, { properties, relations, proof }: NoteDetails): Child {
  const lists = [
    ...properties.map(({ key, values }) => ({
      key,
      shown: values.map((value) => propertyValue(key, value)),
    })),
    ...relations.map(({ key, notes }) => ({
      key,
      shown: firstOf(notes, 8, (note) => relatedNote(context, note)),
    })),
    ...(proof ? [{ key: "proof", shown: proofLines(proof).map((line) => el("span", "", line)) }] : []),
  ];
  const rows = lists.map(({ key, shown }) => [el("dt", "", capital(key)), el("dd", "", shown)]);
  return rows.length > 0 && el("dl", "nw-properties", rows);
}

export function noteBody(context: ReviewContext, note: NoteRef): Child {
  const details = detailsOf(context, note);
  const { stale, falseCitations } = details?.trust ?? {};
  const falsehoods = warnings({ falseCitations }).map((line) => detail(withCode(line.slice(2))));
  const entries = context.review.entries.filter(({ links }) => links.some(({ id }) => id === note.id));
  const entryLink = (entry: Entry): HTMLElement =>
    timed(
      context,
      entry.time,
      link(`${entry.agent}: ${brief(asRead(entry.text), 110)}`, () => context.read([entry])),
    );
  return [
    el("h3", "", note.title),
    meta(
      note.status && statePill(note.status),
      strengthPill(details?.proof),
      unmergedPill(note),
      el("span", "", note.path),
    ),
    staleCallout(stale),
    falsehoods.length > 0 && callout("red", "The code says otherwise", falsehoods),
    details && propertyList(context, details),
    prose(context, marked(textOf(context, note), { falseCitations })),
    details?.diff && [el("h4", "nw-label", "How its checks changed in the arc"), diffBlock(details.diff)],
    entries.length > 0 && [el("h4", "nw-label", "In the journal"), firstOf(entries, 6, entryLink)],
  ];
}

export function entriesBody(context: ReviewContext, entries: readonly [Entry, ...Entry[]]): Child {
  const [{ text, links }] = entries;
  return [
    el("h3", "", entriesName(entries)),
    entries.length > 1
      ? firstOf(entries, 30, (entry) => entryRow(context, entry))
      : [prose(context, text), meta(relatedLinks(context, "", links))],
  ];
}
