import { propertyOf, statedTitle, textsOf } from "../../notes/note.ts";
import type { Span } from "../../notes/source.ts";
import { slugOf } from "../../operations/destination.ts";
import { readDate } from "../../scripture/dates.ts";
import { brief, capitalised } from "../../scripture/phrases.ts";
import { type Document, outermost, plain, stemOf } from "../document.ts";
import { type NoteDraft, splitInto, uniqueKeyMaker, wholeOf } from "../draft.ts";
import { statedStatus } from "./decision-status.ts";
import { anyOf } from "./decision-words.ts";
import { fieldOf } from "./fields.ts";
import { WRITTEN_DAY } from "./journal.ts";

/** `adr/`, `rfcs/`, `architecture-decisions/`. */
const FOLDER = /(?:^|\/)(?:adrs?|rfcs?|[\w-]*decisions?(?:-records)?)\//i;
/** A file name such as `0007-title` or `adr-7`. */
const NUMBERED = /^(?:(?:adr|rfc|dec|decision)[-_ ]?)?\d/i;
/** A heading such as `ADR-007: Title`. The group is its number, with the prefix. */
const LOG_ENTRY = /^\W*((?:ADR|DEC|DR|D|Decision)[-_ #]*\d+)\b/;
/** `ADR-7: ` or `7. ` before a title. */
const TITLE_NUMBER =
  /^\W*(?:(?:ADR|RFC|DEC|DR|D|Decision)(?:[-_ #]*\d+\b|(?=:))|\d+(?=[.:]| [—–-]))[\s.:—–\]-]*/i;
const OPENING_SECTION = new RegExp(
  `^(?:summary|abstract|motivation|${anyOf("status", "context")}) *(?:$|[:：])`,
  "iu",
);

function decisionOf(
  document: Document,
  span: Span,
  title: string,
): Pick<NoteDraft, "type" | "properties" | "remarks" | "why" | "isGuess"> {
  const field = (names: string) => fieldOf(document, span, names);
  const stated = field(anyOf("status"));
  const isSettled = field(`rfc pr|start date|feature name|${anyOf("decision")}`) !== undefined;
  // That a merged RFC is accepted is no guess.
  const { status = "proposed", isClear } = stated
    ? statedStatus(stated)
    : { status: isSettled ? "accepted" : undefined, isClear: field("rfc pr|start date") !== undefined };
  const doubt = stated ? `has the status "${brief(stated, 40)}", which was not understood` : "has no status";
  const dated = field(anyOf("date"));
  const day = [dated, stated, stemOf(document.source), title].flatMap(
    (text) => WRITTEN_DAY.exec(text ?? "")?.[0] ?? [],
  )[0];
  const read = readDate(day ?? dated ?? "");
  const deciders = field(anyOf("deciders"));
  return {
    type: "decision",
    why: "it has the name or the sections of a decision record",
    isGuess: !isClear,
    properties: {
      title: title.replace(TITLE_NUMBER, "") || title,
      status,
      date: "date" in read ? read.date : undefined,
      "decided-by": deciders && brief(plain(deciders)),
    },
    remarks: [
      ...(isClear ? [] : [`${doubt}: ${status}`]),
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
  const decides = has(anyOf("decision"));
  if (FOLDER.test(source))
    return (
      decides ||
      has(`feature name|${anyOf("status")}`) ||
      (NUMBERED.test(stem) && document.sections.length > 0)
    );
  return (
    decides &&
    has(anyOf("context")) &&
    (has(anyOf("status", "consequences", "options")) || NUMBERED.test(stem))
  );
}

/** An RFC often has no title but its file's name, and starts with "Summary". */
function titleOf({ facts, sections: [first], source, text, body }: Document): string {
  const opens = first && (first.level === 1 || !text.slice(body.start, first.start).trim());
  const heading = opens && !OPENING_SECTION.test(first.title) && first.title;
  const name = stemOf(source)
    .replace(/^(?:\d{4}-\d\d-\d\d|\d+)[-_]/, "")
    .replace(/[-_]+/g, " ");
  return textsOf(propertyOf(facts, "title"))[0] ?? plain(heading || capitalised(name));
}

/** One file with many records, each under a heading such as `## ADR-007: Title`. */
export function decisionLog(document: Document, isChosen = false): NoteDraft[] | undefined {
  const records = outermost(document.sections.filter(({ title }) => LOG_ENTRY.test(title)));
  const stem = stemOf(document.source);
  if (!isChosen && (!/decision|adr/i.test(stem) || NUMBERED.test(stem))) return undefined;
  if (records.length === 0 || (records.length === 1 && records[0] === document.sections[0])) return undefined;
  const unique = uniqueKeyMaker();
  return splitInto(document, records, { shape: "decisions", why: "it has numbered decisions" }, (section) => {
    const title = plain(section.title);
    const number = slugOf(LOG_ENTRY.exec(section.title)?.[1] ?? "");
    const origin = `${document.source}#${unique(number)}`;
    const name = slugOf(title.replace(/^\W*dec(?:ision)?[-_ ]*/i, ""));
    return { origin, name, ...decisionOf(document, section, title) };
  });
}

/** A record in the Nygard, MADR or RFC style, kept whole. */
export function decision(document: Document, isChosen = false): NoteDraft[] | undefined {
  if (!isChosen && !isRecord(document)) return undefined;
  const [whole, title] = [wholeOf(document), titleOf(document)];
  // Where each record has a folder, all their files have one name.
  const name = /^(?:adr|rfc)$/.test(whole.name) ? slugOf(title) : whole.name;
  return [{ ...whole, name, ...decisionOf(document, document.body, title) }];
}
