import type { Span } from "../../notes/source.ts";
import { isoDate, timestampOf } from "../../scripture/dates.ts";
import { HANDOFF_SECTIONS } from "../../scripture/journal.ts";
import { compare } from "../../scripture/scripture.ts";
import { type Document, outermost, plain, stemOf } from "../document.ts";
import { headingShifts, type NoteDraft, replaced, trimmed, wholeOf } from "../draft.ts";
import { WRITTEN_DAY } from "./journal.ts";

const NAME = /hand[-_ ]?(?:off|over)/i;
/** Headings such as `Next steps`, `To do` or `Pick up here`. */
const NEXT =
  /^[\W\d]*(?:(?:immediate |suggested |recommended |what(?:['’]s| is| to do) |up )?next|to-?do|remaining|pick[- ]?up|resume)/i;
/** Headings such as `Keep alive` or `Still running`. */
const KEEP = /^[\W\d]*(?:keep[- ]alive|(?:still |left )?running|background)/i;
const FOLDER = /^\W*(?:[a-z]+-)?hand[-_ ]?(?:off|over)s?$/i;
const HISTORY = "handoffs/history";

/** `HANDOFF`, `session-3-handoff`, `HANDOFF-12-auth` or `2026-03-04-auth-handoff`, but not `add-a-handoff-button`. */
function isHandoff({ source }: Document): boolean {
  const stem = stemOf(source);
  const folder = source.split("/").at(-2) ?? "";
  if (/template/i.test(stem) || /^(?:adr|rfc)|(?:adr|decision|rfc|task)s?$|^text$/i.test(folder))
    return false;
  const words = stem.replace(NAME, "@").toLowerCase();
  const isInFolder = /\d/.test(stem) && FOLDER.test(folder);
  const isBare = words.replace(/session|agent|current|latest|phase|notes?|[\d\s._-]/g, "") === "@";
  return isInFolder || isBare || /^(?:session[-_ ])?@[-_ ]*\d|^\d{4}-\d\d-\d\d.*@$/.test(words);
}

/** Every handoff is kept whole, as history: the current one is overwritten as work goes on. */
export function handoff(document: Document, isChosen = false): NoteDraft[] | undefined {
  if (!isChosen && !isHandoff(document)) return undefined;
  const whole = wholeOf(document);
  const name = `past-${NAME.test(whole.name) ? "" : "handoff-"}${whole.name}`;
  return [{ ...whole, name, folder: HISTORY, shape: "history", why: "it is a past handoff" }];
}

export const isPastHandoff = ({ folder }: NoteDraft): boolean => folder === HISTORY;

/** The older first, by the numbers in their names. One without a number is kept up to date, so it is the newest. */
export function compareHandoffs(a: string, b: string): number {
  const numbersIn = (path: string): number[] => stemOf(path).match(/\d+/g)?.map(Number) ?? [Infinity];
  const [ours, theirs] = [numbersIn(a), numbersIn(b)];
  const at = ours.findIndex((number, index) => number !== theirs[index]);
  return at < 0
    ? ours.length - theirs.length || stemOf(a).length - stemOf(b).length || compare(a, b)
    : Math.sign((ours[at] ?? 0) - (theirs[at] ?? 0));
}

/** When a source was last committed, and how far the repository has moved since. */
export interface SourceAge {
  readonly commit: string;
  readonly time: number;
  readonly commitsSince: number;
  /** Up to the newest commit, so that a project with no recent work keeps its handoff. */
  readonly daysSince: number;
}

const MOST_COMMITS = 50;
const MOST_DAYS = 14;

export const isOutdated = (age: SourceAge | undefined): boolean =>
  age !== undefined && (age.commitsSince > MOST_COMMITS || age.daysSince > MOST_DAYS);

/** A past handoff as the agent's own, with its sections sorted under the three that the digest reads. */
export function currentHandoff(newest: NoteDraft, agent: string, age: SourceAge | undefined): NoteDraft[] {
  const { document } = newest;
  const [first, ...rest] = document.sections;
  const isTitle = first?.level === 1 && !document.text.slice(document.body.start, first.start).trim();
  const body = { start: isTitle ? first.below : document.body.start, end: document.body.end };
  const sections = isTitle ? rest : document.sections;
  const moved = outermost(sections.filter(({ title }) => NEXT.test(plain(title)) || KEEP.test(plain(title))));
  const lowered = (span: Span) =>
    headingShifts(document, span, 3 - Math.min(...sections.map(({ level }) => level)));
  const under = (name: RegExp) =>
    moved
      .filter(({ title }) => name.test(plain(title)))
      .map(({ below, end }) => trimmed(document, { start: below, end }))
      .flatMap((span) => replaced(span, lowered(span)));
  const day = isoDate(WRITTEN_DAY.exec(stemOf(document.source) + document.text.slice(0, 300))?.[0] ?? "");
  return [
    {
      document,
      origin: `${document.source}#current`,
      type: "handoff",
      name: agent,
      properties: {
        agent,
        updated: age ? timestampOf(new Date(age.time)) : day,
        head: age?.commit,
      },
      parts: [
        "From ",
        { origin: newest.origin },
        `.\n\n## ${HANDOFF_SECTIONS.now}\n`,
        ...replaced(trimmed(document, body), [
          ...moved.map((span) => ({ ...span, parts: [] })),
          ...lowered(body),
        ]),
        `\n\n## ${HANDOFF_SECTIONS.next}`,
        ...under(NEXT),
        `\n\n## ${HANDOFF_SECTIONS.keep}`,
        ...under(KEEP),
      ],
    },
  ];
}
