import { MASK, type Span } from "../../notes/source.ts";
import {
  type Document,
  holds,
  type DocumentLine,
  linesOf,
  outermost,
  plain,
  sectionsIn,
} from "../document.ts";

/** One exit criterion as a roadmap writes it. Its span takes in its checkbox, but not its bullet. */
export interface RoadmapCriterion extends Span {
  /** Its text, line by line, without the checkbox and the indent. */
  readonly lines: readonly Span[];
  /** Missing where it has no checkbox. */
  readonly mark?: "ticked" | "partly" | "open";
  /** A table's row, which must stay where it is. */
  readonly row?: true;
}

/** What roadmaps call their exit criteria. */
const NAME =
  /(?:(?:exit|acceptance|success|completion|done)[- ](?:criteri(?:a|on)|conditions?|gates?)|definition of done|done when|exit(?=[.:*]))/
    .source;
/** `7.2 Exit criteria`, or `Phase 4: Done when`. */
const HEADING = new RegExp(`^(?:[^\\p{L}]*${NAME}|.{0,30}[\\d:—–] ${NAME}(?:\\W*$| \\())`, "iu");
const BULLET = /^([ \t>]*)(?:[-*+]|\d+[.)])[ \t]+/;
/** `**Exit criteria.**` or `- Done when:` at the start of a line. Groups: indent, bullet, emphasis. */
const LABEL = new RegExp(
  `^([ \\t]*)([-*+] +)?(?:(\\*\\*?|__?)[^\\p{L}*_]*(?:phase \\S+ )?${NAME}[^*_]{0,60}\\3(?: *\\([^()]*\\))?[.:]?|${NAME}(?: *\\([^()]*\\))?:)[ \\t—–]*`,
  "iu",
);
/** `**Risks:**`, or a short line that ends in a colon. */
const ANY_LABEL = /^(?:[-*+] +)?(?:(\*\*|__)[^*_]+(?:[.:]\1|\1[.:]|\1\s*$)|[\p{L} ]{1,30}:\s*$)/u;
/** A label that ends the criteria, where another would only name a group of them. */
const OTHER_TOPIC =
  /^\W*(?:tasks?|deliver|risks?|notes?|depend|status|effort|estimate|scope|out of scope|non-goals?|goals?|plans?|files|open questions|next|owner|timeline|entry)/i;
/** A checkbox, or an emoji in place of one. Groups: what the box holds, the emoji. */
const BOX = /^(?:\[ ?(.?\uFE0F?) ?\](?![([])|(✅|☑|✔|✓|⬜|☐|❌|🚧|🔄|⏳)\uFE0F?)[ \t]*/u;
/** `---`, `***` or `___`. */
const RULE = /^\s*([-*_])(?:\s*\1){2,}\s*$/;

export const isCriteriaHeading = (title: string): boolean => HEADING.test(plain(title));

const isBlank = ({ text }: DocumentLine): boolean => /^[\s>]*$/.test(text);
const indentOf = ({ text }: DocumentLine): number =>
  (/^[ \t>]*/.exec(text)?.[0] ?? "").replaceAll("\t", "    ").length;
const bulletOf = ({ text }: DocumentLine): string | undefined =>
  RULE.test(text) ? undefined : BULLET.exec(text)?.[0];
const hasBox = (line: DocumentLine): boolean => BOX.test(line.text.slice(bulletOf(line)?.length ?? Infinity));
const isBreak = (line: DocumentLine): boolean => /^\s*(?:#|\||<)/.test(line.text) || RULE.test(line.text);

function markOf(box: string | undefined): RoadmapCriterion["mark"] {
  if (box === undefined) return undefined;
  return /^[xX✅☑✔✓]/u.test(box) ? "ticked" : /^[~→/>🚧🔄]/u.test(box) ? "partly" : "open";
}

function itemOf(first: DocumentLine, lead: number, rest: readonly DocumentLine[]): RoadmapCriterion[] {
  const box = BOX.exec(first.text.slice(lead));
  const start = first.start + lead;
  const more = rest.slice(0, rest.findLastIndex((line) => !isBlank(line)) + 1);
  const lines = [
    { start: start + (box?.[0].length ?? 0), end: first.end },
    ...more.map(({ start, end, text }) => ({
      start: start + Math.min(lead, /^[ \t>]*/.exec(text)?.[0].length ?? 0),
      end,
    })),
  ];
  if (!/[\p{L}\p{N}]/u.test(first.text.slice(lead + (box?.[0].length ?? 0)))) return [];
  return [{ start, end: (more.at(-1) ?? first).end, lines, mark: markOf(box?.[1] ?? box?.[2]) }];
}

/** Each checkbox is an item. So is a plain bullet, with those below it, unless it names a group or lies in an item. */
function listed(lines: readonly DocumentLine[]): RoadmapCriterion[] {
  const items: RoadmapCriterion[] = [];
  let insideBoxUntil = 0;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as DocumentLine;
    const bullet = bulletOf(line);
    if (bullet === undefined || (at < insideBoxUntil && !hasBox(line))) continue;
    const after = lines.slice(at + 1);
    const end = after.findIndex((next, index) => {
      if (isBlank(next) || indentOf(next) > indentOf(line)) return false;
      const runsOn = !isBlank(after[index - 1] ?? line) && !isBreak(next) && !ANY_LABEL.test(next.text);
      return bulletOf(next) !== undefined || !runsOn;
    });
    const below = end < 0 ? after : after.slice(0, end);
    const nested = below.findIndex((next) => bulletOf(next) !== undefined);
    const boxes = below.some(hasBox);
    const namesGroup =
      boxes || /^(?:\S+ ){0,2}\S+:\W*$|^(\*\*|__)[^*_]+\1:?\s*$/.test(line.text.slice(bullet.length));
    if (nested >= 0 && namesGroup && !hasBox(line)) continue;
    const own = boxes ? below.slice(0, below.findIndex(hasBox)) : below;
    insideBoxUntil = Math.max(insideBoxUntil, at + 1 + below.length);
    items.push(...itemOf(line, bullet.length, own));
    at += own.length;
  }
  return items;
}

function rows(lines: readonly DocumentLine[]): RoadmapCriterion[] {
  const isDivider = (line?: DocumentLine): boolean => /^[\s|:-]+$/.test(line?.text ?? "");
  return lines
    .filter((line, at) => /^\s*\|/.test(line.text) && !isDivider(line) && !isDivider(lines[at + 1]))
    .flatMap(({ text, start, end }): RoadmapCriterion[] => {
      const cells = [...text.matchAll(/(?:\\\||[^|])+/g)];
      const [cell] = cells.filter(([words]) => /\p{L}.* .*\p{L}/u.test(words.trim()));
      const ticked = cells.some(([words]) => /^(?:[✅☑✔✓]|\[x\]|(?:done|met|passed)$)/iu.test(plain(words)));
      if (!cell) return [];
      const words = { start: start + cell.index, end: start + cell.index + cell[0].length };
      return [{ start, end, lines: [words], mark: ticked ? "ticked" : undefined, row: true }];
    });
}

function paragraphs(lines: readonly DocumentLine[]): RoadmapCriterion[] {
  const ends = (line?: DocumentLine): boolean =>
    !line || isBlank(line) || isBreak(line) || line.text.startsWith(MASK);
  return lines.flatMap((line, at) => {
    if (ends(line) || !ends(lines[at - 1])) return [];
    const end = lines.findIndex((next, index) => index > at && ends(next));
    return itemOf(line, 0, lines.slice(at + 1, end < 0 ? undefined : end));
  });
}

/** A list if there is one, else a table, else prose. */
const itemsIn = (lines: readonly DocumentLine[]): RoadmapCriterion[] =>
  [listed(lines), rows(lines), paragraphs(lines)].find((items) => items.length > 0) ?? [];

/** The criteria after a label: up to the next heading or label, unless that only names a group of them. */
function labelled(lines: readonly DocumentLine[], label: RegExpExecArray): RoadmapCriterion[] {
  const [line, ...after] = lines as [DocumentLine, ...DocumentLine[]];
  const opening = { ...line, start: line.start + label[0].length, text: line.text.slice(label[0].length) };
  const isGroup = (at: number): boolean => {
    const next = after.slice(at + 1).find((one) => !isBlank(one));
    const { text } = after[at] as DocumentLine;
    if (!next || bulletOf(next) === undefined || OTHER_TOPIC.test(text) || LABEL.test(text)) return false;
    const first = after.find((one) => !isBlank(one)) as DocumentLine;
    const openedWithGroup = bulletOf(first) === undefined && /^#/.test(first.text) === /^#/.test(text);
    return openedWithGroup
      ? isBlank(opening) || opening.text.endsWith(":") || hasBox(next)
      : hasBox(next) && !/^#/.test(text);
  };
  const end = after.findIndex((next, at) => {
    if (label[2]) return !isBlank(next) && indentOf(next) <= indentOf(line);
    const opens = /^#/.test(next.text) || (bulletOf(next) === undefined && ANY_LABEL.test(next.text));
    return RULE.test(next.text) || (opens && !isGroup(at));
  });
  const region = [opening, ...(end < 0 ? after : after.slice(0, end))];
  const [sentence] = paragraphs(region);
  const [first] = [...listed(region), ...rows(region)];
  // Prose after a label is one paragraph, unless it leads into a list. What follows is the phase's own text again.
  const between = region.filter((one) => one.start > (sentence?.end ?? 0) && one.end < (first?.start ?? 0));
  const standsAlone =
    !isBlank(opening) &&
    !opening.text.trimEnd().endsWith(":") &&
    !region.some(hasBox) &&
    !between.every(isBlank);
  return first && !standsAlone ? itemsIn(region) : sentence ? [sentence] : [];
}

/** The exit criteria in a span: under a heading that names them, or after such a label. */
export function criteriaIn(document: Document, span: Span): RoadmapCriterion[] {
  const sections = outermost(sectionsIn(document, span).filter(({ title }) => isCriteriaHeading(title)));
  const lines = linesOf(document, span);
  const items = [
    ...sections.flatMap(({ below, end }) => itemsIn(linesOf(document, { start: below, end }))),
    ...lines.flatMap((line, at) => {
      const label = LABEL.exec(line.text);
      return label && !sections.some((one) => holds(one, line.start)) ? labelled(lines.slice(at), label) : [];
    }),
  ];
  return outermost(items.sort((a, b) => a.start - b.start));
}
