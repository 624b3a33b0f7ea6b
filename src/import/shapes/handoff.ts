import type { Span } from "../../notes/source.ts";
import { readDate } from "../../scripture/dates.ts";
import { HANDOFF_SECTIONS } from "../../scripture/journal.ts";
import { type Document, outermost, plain, stemOf } from "../document.ts";
import { type NoteDraft, replaced, shifts, trimmed, wholeOf } from "../draft.ts";
import { DAY } from "./journal.ts";

const NAME = /hand[-_ ]?(?:off|over)/i;
/** Headings such as `Next steps`, `To do` or `Pick up here`. */
const NEXT =
  /^[\W\d]*(?:(?:immediate |suggested |recommended |what(?:['’]s| is| to do) |up )?next|to-?do|remaining|pick[- ]?up|resume)/i;
/** Headings such as `Keep alive` or `Still running`. */
const KEEP = /^[\W\d]*(?:keep[- ]alive|(?:still |left )?running|background)/i;
const HISTORY = "handoffs/history";

/** Every handoff is kept whole, as history: the current one is overwritten as work goes on. */
export function handoff(document: Document): NoteDraft[] | undefined {
  const stem = stemOf(document.source);
  const folder = document.source.split("/").at(-2) ?? "";
  const alone = /^(?:(?:session|agent|current|latest)[-_ ])?hand[-_ ]?(?:off|over)$/i.test(stem);
  const numbered = /\d/.test(stem) && NAME.test(`${folder}/${stem}`) && !/template/i.test(stem);
  const amongRecords = /^(?:adr|rfc)|(?:adr|decision|rfc)s?$|^text$/i.test(folder);
  if (!alone && (!numbered || amongRecords)) return undefined;
  const whole = wholeOf(document);
  return [{ ...whole, name: `past-${NAME.test(stem) ? "" : "handoff-"}${whole.name}`, folder: HISTORY }];
}

/** By their numbers. One without a number is the one that is kept up to date. */
export function compareHandoffs(a: string, b: string): number {
  const numbersIn = (path: string): number[] => stemOf(path).match(/\d+/g)?.map(Number) ?? [Infinity];
  const [ours, theirs] = [numbersIn(a), numbersIn(b)];
  const at = ours.findIndex((number, index) => number !== theirs[index]);
  return at < 0
    ? ours.length - theirs.length || stemOf(a).length - stemOf(b).length || (a < b ? -1 : Number(a > b))
    : Math.sign((ours[at] ?? 0) - (theirs[at] ?? 0));
}

/** The newest of the handoffs, with its sections sorted under the three that the digest reads. */
export function currentHandoff(drafts: readonly NoteDraft[], agent: string): NoteDraft[] {
  const newest = drafts
    .filter(({ folder }) => folder === HISTORY)
    .sort((a, b) => compareHandoffs(a.origin, b.origin))
    .at(-1);
  if (!newest) return [];
  const { document } = newest;
  const [first, ...rest] = document.sections;
  const isTitle = first?.level === 1 && !document.text.slice(document.body.start, first.start).trim();
  const body = { start: isTitle ? first.below : document.body.start, end: document.body.end };
  const sections = isTitle ? rest : document.sections;
  const moved = outermost(sections.filter(({ title }) => NEXT.test(plain(title)) || KEEP.test(plain(title))));
  const lowered = (span: Span) => shifts(document, span, 3 - Math.min(...sections.map(({ level }) => level)));
  const under = (name: RegExp) =>
    moved
      .filter(({ title }) => name.test(plain(title)))
      .map(({ below, end }) => trimmed(document, { start: below, end }))
      .flatMap((span) => replaced(span, lowered(span)));
  const read = readDate(DAY.exec(stemOf(document.source) + document.text.slice(0, 300))?.[0] ?? "");
  return [
    {
      document,
      origin: `${document.source}#current`,
      type: "handoff",
      name: agent,
      properties: { agent, updated: "date" in read ? read.date : undefined },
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
