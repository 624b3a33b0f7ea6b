// The fields of a decision record, such as its status and its date, wherever people put them.
import { textsOf } from "../../notes/note.ts";
import type { Span } from "../../notes/source.ts";
import { type Document, holds, plain, sectionsIn } from "../document.ts";
import { anyOf } from "./decision-words.ts";

const TOP = 2500;
/** A field may be a section of a section of the title, and no deeper. */
const DEEPEST = 3;
const TABLE = /^ *\|.*\n *\|[ :|-]+$(?:\n *\|.*)*/.source;
const FIELD_NAME = new RegExp(
  `^(?:${anyOf("status", "date", "deciders", "supersedes", "supersededBy")}|authors?|owners?|title|id)$`,
  "iu",
);

const cellsOf = (row: string): string[] =>
  row
    .replace(/^ *\||\| *$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());

/** A table names its fields in its header row, with the values below, or else in its first column. */
function inTable(table: string, name: RegExp): string | undefined {
  const [header = [], , ...rows] = table.split("\n").map(cellsOf);
  const isName = (cell = ""): boolean => FIELD_NAME.test(plain(cell).replace(/[:：]$/, ""));
  const isNamedDown = rows.some(([first]) => isName(first)) || (rows.length === 0 && header.length === 2);
  const across = [header, ...rows].find(([first = ""]) => name.test(plain(first)));
  if (isNamedDown) return across?.slice(1).join(" | ");
  const column = header.findIndex((cell) => name.test(plain(cell)));
  // Several rows are a history of the record if they have dates, and otherwise a list of other things.
  const isOwn = rows.length === 1 || header.filter(isName).length > 1;
  return column >= 0 && isOwn ? rows.at(-1)?.[column] : undefined;
}

/**
 * A property, a `Name: value` line or a table near the top, or a section. `names` is a regular expression.
 * The one under the fewest headings counts, since one that lies deeper tells of an option or some other thing.
 */
export function fieldOf(document: Document, span: Span, names: string): string | undefined {
  const name = new RegExp(`^\\P{L}*(?:${names})(?: *[(（][^()]*[)）])?[^\\p{L}\\p{N}]*$`, "iu");
  const key = span === document.body && Object.keys(document.facts.frontmatter).find((one) => name.test(one));
  const stated = key ? textsOf(document.facts.frontmatter[key]).join(", ") : "";
  if (stated) return stated;
  const top = document.prose.slice(span.start, Math.min(span.end, span.start + TOP));
  const label = new RegExp(
    `(?:^[ \\t>#*_+|-]*|[|·] *[*_]*)(?:${names})[*_ \\t]*[:：|](?:[*_]+(?= ))?[ \\t]*(.*)`,
    "iu",
  );
  const sections = sectionsIn(document, span);
  // Text counts as half a level deeper than its heading.
  const depthAt = (offset: number): number =>
    sections.filter((one) => holds(one, offset)).length +
    (sections.some(({ start }) => start === offset) ? 0 : 0.5);
  const inTop = [...top.matchAll(new RegExp(`${TABLE}|^.+`, "gm"))].map(({ 0: text, index }) => ({
    at: span.start + index,
    value: text.includes("\n")
      ? inTable(text.normalize(), name)
      : // Other fields may follow on the same line.
        label
          .exec(text.normalize())?.[1]
          ?.replace(/[|·][^|·]*[:：].*|\| *$/, "")
          .trim(),
  }));
  const headed = sections
    .filter(({ title }) => name.test(title.normalize()))
    .map(({ start, below, end }) => ({ at: start, value: document.prose.slice(below, end).trim() }));
  return [...inTop.filter(({ value }) => value), ...headed]
    .map(({ at, value }) => ({ depth: depthAt(at), value }))
    .filter(({ depth }) => depth <= (span === document.body ? DEEPEST : DEEPEST - 1))
    .sort((a, b) => Number(!a.value) - Number(!b.value) || a.depth - b.depth)[0]?.value;
}
