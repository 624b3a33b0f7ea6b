import { groupBy } from "../../notes/group.ts";
import { slugOf } from "../../operations/destination.ts";
import { isoDate } from "../../scripture/dates.ts";
import { type Document, outermost, type DocumentSection, stemOf } from "../document.ts";
import {
  type NoteDraft,
  linkInPlace,
  type DraftPart,
  replaced,
  headingShifts,
  trimmed,
  wholeOf,
} from "../draft.ts";

/** A day as people write it, within a longer text. `readDate` settles what it means. */
export const WRITTEN_DAY =
  /\d{4}[-‐-―/.年]\d\d?[-‐-―/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?(?:st|nd|rd|th)?[ -][A-Za-z]{3,9}[ ,-]+\d{4}|[A-Za-z]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}/;

const JOURNAL = /journal|diary|(?:^|[^a-z]|dev|work)logs?\b|sessions?\b|progress/i;
/** `Session 4: 2026-03-04 09:15 (ada, later) — `. Groups: what leads up, day, time, name, the rest of the brackets. */
const HEADING = new RegExp(
  `^([^\\p{L}\\p{N}]*(?:(?:session|day|entry|(?:mon|tues|wednes|thurs|fri|satur|sun)day)[ #\\d]*[^\\p{L}\\p{N}]*)?)(${WRITTEN_DAY.source})(?:[T ,]+((?:[01]?\\d|2[0-3]):[0-5]\\d)(?![:\\d]| ?[ap]m))?\\]?(?: *[([]@?(\\p{L}[\\p{L}\\p{N}._-]*(?: [\\p{L}\\p{N}.]+)?)([,;/][^()[\\]]*)?[)\\]])?[\\s:—–|·-]*`,
  "iu",
);
/** Words in a heading's brackets that tell when, not who. */
const NOT_AN_AGENT =
  /^(?:cont(?:\b|inu|d)|later?\b|early|session|part\b|update|morning|afternoon|evening|night|overnight|[ap]m$|(?:mon|tue|wed|thu|fri|sat|sun)(?:\w*day)?$)/i;

interface DatedSection {
  readonly section: DocumentSection;
  readonly date: string;
  readonly clock: string;
  readonly agent?: string;
  readonly heading: readonly DraftPart[];
}

function entryOf(section: DocumentSection, { text }: Document): DatedSection[] {
  const { words } = section;
  const found = HEADING.exec(text.slice(words.start, words.end));
  const date = isoDate(found?.[2] ?? "");
  if (!found || !date) return [];
  const [all, before = "", , clock = "", named, aside] = found;
  const agent = named && !NOT_AN_AGENT.test(named) ? named : undefined;
  // The day and the agent move to the note's properties, where the heading reads well without them.
  const rest = { start: words.start + all.length, end: words.end };
  const runsOn = rest.start === rest.end ? !clock : /\d$/.test(all);
  const keepsWords = /[^\s[]/.test(before) || agent !== named || aside !== undefined || runsOn;
  const heading = ["## ", clock && `${clock.padStart(5, "0")} `, keepsWords ? words : rest];
  return [{ section, date, clock: clock.padStart(5, "0"), agent, heading }];
}

const isChangelog = ({ source }: Document): boolean =>
  /change-?log|changes|releases?\b/i.test(stemOf(source));

/** A file of a journal's folder that has its day in its name. */
function dailyFile(document: Document): NoteDraft[] | undefined {
  const date = isoDate(stemOf(document.source).slice(0, 10));
  if (!date || !JOURNAL.test(document.source.split("/").at(-2) ?? "")) return undefined;
  return [{ ...wholeOf(document), type: "journal", properties: { date }, why: "it is named by its day" }];
}

/** Dated sections become entries, oldest first, in one journal for each day and agent. */
export function journal(document: Document, isChosen = false): NoteDraft[] | undefined {
  const dated = document.sections.flatMap((section) => entryOf(section, document));
  const sections = new Set(outermost(dated.map(({ section }) => section)));
  const entries = dated.filter(({ section }) => sections.has(section));
  const [first, last] = [entries[0], entries.at(-1)];
  if (!first || !last) return dailyFile(document);
  const peers = document.sections.filter(({ level }) => level === first.section.level);
  const named = isChosen || JOURNAL.test(`${document.source} ${document.sections[0]?.title ?? ""}`);
  if (!isChosen && isChangelog(document)) return undefined;
  if (!named && (entries.length < 2 || entries.length * 2 <= peers.length)) return undefined;

  const oldestFirst = first.date + first.clock < last.date + last.clock;
  const days = groupBy(oldestFirst ? entries : entries.toReversed(), ({ date, agent }) =>
    agent ? `${date}-${slugOf(agent)}` : date,
  );
  const drafts = [...days].map(([key, day]): NoteDraft => {
    const { date, agent } = day[0] as DatedSection;
    return {
      document,
      origin: `${document.source}#${key}`,
      type: "journal",
      name: agent ? key : `${date}-${slugOf(stemOf(document.source).replace(WRITTEN_DAY, "")) || "journal"}`,
      properties: { date, agent },
      parts: day.flatMap(({ section, heading }, at) => {
        const body = trimmed(document, { start: section.below, end: section.end });
        return [
          at > 0 ? "\n\n" : "",
          ...heading,
          ...replaced(body, headingShifts(document, body, 2 - section.level)),
        ];
      }),
    };
  });
  const links = [...days].flatMap(([key, day]) =>
    day.map(({ section }, at) =>
      at === 0 ? linkInPlace(document, section, `${document.source}#${key}`) : { ...section, parts: [] },
    ),
  );
  const why = "its headings are dates";
  return [{ ...wholeOf(document, links), shape: "journal", why, isGuess: !named }, ...drafts];
}
