import { propertyOf, statedTitle, textsOf } from "../../notes/note.ts";
import type { Span } from "../../notes/source.ts";
import { slugOf } from "../../operations/destination.ts";
import { readDate } from "../../scripture/dates.ts";
import { brief } from "../../scripture/phrases.ts";
import { type Document, outermost, plain, sectionsIn, stemOf } from "../document.ts";
import { type NoteDraft, linkInPlace, promoted, wholeOf } from "../draft.ts";
import { DAY } from "./journal.ts";

/** `adr/`, `rfcs/`, `architecture-decisions/`. */
const FOLDER = /(?:^|\/)(?:adrs?|rfcs?|[\w-]*decisions?(?:-records)?)\//i;
/** A file name such as `0007-title` or `adr-7`. */
const NUMBERED = /^(?:(?:adr|rfc|dec|decision)[-_ ]?)?\d/i;
/** A heading such as `ADR-007: Title`. The group is its number, with the prefix. */
const LOG_ENTRY = /^\W*((?:ADR|DEC|DR|D|Decision)[-_ #]*\d+)\b/;
/** `ADR-7: ` or `7. ` before a title. */
const TITLE_NUMBER =
  /^\W*(?:(?:ADR|RFC|DEC|DR|D|Decision)(?:[-_ #]*\d+\b|(?=:))|\d+(?=[.:]| [—–-]))[\s.:—–\]-]*/i;
const STATUSES = {
  superseded: /^(?:super[sc]eded|replaced|deprecated|obsolete|retired)/,
  rejected: /^(?:rejected|declined|withdrawn|abandoned|not accepted)/,
  proposed: /^(?:proposed|proposal|draft|pending|open|postponed|deferred|(?:in|under) (?:review|discussion))/,
  accepted: /^(?:accepted|approved|adopted|implemented|active|decided|final|done|merged|amended|partially)/,
};

/** A field of a record: a property, a `Name: value` line or table row near its top, or a section. */
function fieldOf(document: Document, span: Span, names: string): string | undefined {
  const name = new RegExp(`^[\\W\\d]*(?:${names})\\W*$`, "i");
  const key = span === document.body && Object.keys(document.facts.frontmatter).find((one) => name.test(one));
  const stated = key ? textsOf(document.facts.frontmatter[key]).join(", ") : "";
  if (stated) return stated;
  const top = document.prose.slice(span.start, Math.min(span.end, span.start + 2500));
  const label = `(?:^[ \\t>*_+|-]*|[|·] *[*_]*)(?:${names})[*_ \\t]*[:|][*_ \\t]*([^|·\\n]*)`;
  const line = new RegExp(label, "im").exec(top)?.[1]?.trim();
  const section = sectionsIn(document, span).find(({ title }) => name.test(title));
  return line || (section && document.prose.slice(section.below, section.end).trim());
}

function statusIn(text: string): string | undefined {
  // A status section often keeps its history: "Accepted", and later "Superseded by".
  const lines = text
    .replace(/~~.*?~~/g, "")
    .toLowerCase()
    .split(/\n|[.;,→] +/)
    .map((line) => plain(line).replace(/^\P{L}+/u, ""));
  if (lines.some((line) => /^super[sc]eded by(?!.*\b(?:in part|partly|partially)\b)/.test(line)))
    return "superseded";
  return lines.flatMap(
    (line) => Object.entries(STATUSES).find(([, words]) => words.test(line))?.[0] ?? [],
  )[0];
}

function decisionOf(
  document: Document,
  span: Span,
  title: string,
): Pick<NoteDraft, "type" | "properties" | "remarks"> {
  const field = (names: string) => fieldOf(document, span, names);
  const stated = field("status|state");
  const isSettled = field("rfc pr|start date|decision(?: outcome)?") !== undefined;
  const known = stated ? statusIn(stated) : isSettled ? "accepted" : undefined;
  const dated = field("(?:start |decision )?date|decided(?: on)?|created");
  const day = [dated, stated, stemOf(document.source), title].flatMap(
    (text) => DAY.exec(text ?? "")?.[0] ?? [],
  )[0];
  const read = readDate(day ?? dated ?? "");
  const deciders = field("deciders?|decision[- ]makers?|decided[- ]by");
  return {
    type: "decision",
    properties: {
      title: title.replace(TITLE_NUMBER, "") || title,
      status: known ?? "proposed",
      date: "date" in read ? read.date : undefined,
      "decided-by": deciders && brief(plain(deciders)),
    },
    remarks: [
      ...(known ? [] : [`has ${stated ? `the status "${brief(stated, 40)}"` : "no status"}: proposed`]),
      ...("cause" in read && (day ?? dated)
        ? [`has the date "${brief(day ?? dated ?? "", 40)}", but ${read.cause}: set date=YYYY-MM-DD`]
        : []),
    ],
  };
}

function isRecord(document: Document): boolean {
  const { source, body, facts } = document;
  const has = (names: string): boolean => fieldOf(document, body, names) !== undefined;
  const stem = stemOf(source);
  if (/(?:^|[-_])template$|^(?:readme|index)$/i.test(stem)) return false;
  if (/^(?:decision|adr|rfc)$/i.test(textsOf(propertyOf(facts, "type"))[0] ?? "")) return true;
  if (has("rfc pr") || (has("start date") && (has("feature name") || NUMBERED.test(stem)))) return true;
  if (/^(?:adr|rfc)[-_ ]?\d/i.test(stem) || /^\W*(?:adr|rfc)[-_ #]*\d/i.test(statedTitle(facts) ?? ""))
    return true;
  const decides = has("decision(?: outcome)?");
  if (FOLDER.test(source))
    return decides || has("status") || (NUMBERED.test(stem) && document.sections.length > 0);
  return (
    decides &&
    has("context(?: and problem statement)?") &&
    (has("status|consequences|considered options") || NUMBERED.test(stem))
  );
}

/** An RFC often has no title but its file's name, and starts with "Summary". */
function titleOf({ facts, sections: [first], source, text, body }: Document): string {
  const opens = first && (first.level === 1 || !text.slice(body.start, first.start).trim());
  const heading =
    opens && !/^(?:summary|status|context|abstract|motivation)\b/i.test(first.title) && first.title;
  const name = stemOf(source)
    .replace(/^\d+[-_]/, "")
    .replace(/[-_]+/g, " ");
  return (
    textsOf(propertyOf(facts, "title"))[0] ?? plain(heading || name.charAt(0).toUpperCase() + name.slice(1))
  );
}

/** One file with many records, each under a heading such as `## ADR-007: Title`. */
export function decisionLog(document: Document): NoteDraft[] | undefined {
  const records = outermost(document.sections.filter(({ title }) => LOG_ENTRY.test(title)));
  if (!/decision|adr/i.test(stemOf(document.source)) || NUMBERED.test(stemOf(document.source)))
    return undefined;
  if (records.length === 0 || (records.length === 1 && records[0] === document.sections[0])) return undefined;
  const taken = new Set<string>();
  const drafts = records.map((section): NoteDraft => {
    const title = plain(section.title);
    const number = slugOf(LOG_ENTRY.exec(section.title)?.[1] ?? "");
    let origin = `${document.source}#${number}`;
    while (taken.has(origin)) origin += "~";
    taken.add(origin);
    const name = slugOf(title.replace(/^\W*dec(?:ision)?[-_ ]*/i, ""));
    return {
      document,
      origin,
      name,
      parts: promoted(document, section),
      ...decisionOf(document, section, title),
    };
  });
  const links = records.map((section, at) =>
    linkInPlace(document, section, (drafts[at] as NoteDraft).origin),
  );
  return [wholeOf(document, links), ...drafts];
}

/** A record in the Nygard, MADR or RFC style, kept whole. */
export function decision(document: Document): NoteDraft[] | undefined {
  if (!isRecord(document)) return undefined;
  return [{ ...wholeOf(document), ...decisionOf(document, document.body, titleOf(document)) }];
}
