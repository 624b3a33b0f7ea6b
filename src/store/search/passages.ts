import { cardsOf } from "../../notes/canvas.ts";
import {
  idOf,
  isCanvas,
  type Note,
  propertyOf,
  statedTitle,
  textsOf,
  typeOf,
  type Value,
} from "../../notes/note.ts";
import { visibleLines } from "../../notes/sections.ts";
import { bodyStart, LINE_END, lineFinder } from "../../notes/source.ts";
import { definedIdentifiers, facet, searchable } from "../../scripture/query/words.ts";
import { tryOr } from "../../errors.ts";

/** A section, or a part of a long one. */
export interface Passage {
  readonly heading: string;
  /** The line of `lines[0]`. */
  readonly line: number;
  readonly lines: readonly string[];
}

/** A long section is cut at the first blank line past this many characters, or at any line past twice as many. */
const PASSAGE_LENGTH = 4000;

/** A note's rows in the index are its names, its properties, and then its passages. */
export const NAMES_ROW = 0;
export const PROPERTIES_ROW = 1;
export const FIRST_PASSAGE_ROW = 2;

function cardPassages(text: string): Passage[] {
  const lineAt = lineFinder(text);
  // `check` reports a canvas that is not JSON.
  const cards = tryOr([], () => cardsOf(text));
  return cards.map(({ value, start }) => ({ heading: "", line: lineAt(start), lines: [value] }));
}

/** The frontmatter's lines, and the body's passages. */
export function splitNote(note: Note, text: string): { frontmatter: Passage; passages: Passage[] } {
  const start = bodyStart(text);
  const frontmatter = { heading: "", line: 1, lines: text.slice(0, start).split(LINE_END) };
  if (isCanvas(note.path)) return { frontmatter, passages: cardPassages(text) };
  const headings = new Map(note.headings.map(({ line, heading }) => [line, heading]));
  const passages: Passage[] = [];
  let [heading, line, length] = ["", frontmatter.lines.length - 1, 0];
  let lines: string[] | undefined;
  // A template's comments would make all its notes match.
  for (const content of visibleLines(text.slice(start))) {
    const opening = headings.get(++line);
    if (opening !== undefined || length > PASSAGE_LENGTH * (content ? 2 : 1))
      [lines, length] = [undefined, 0];
    heading = opening ?? heading;
    if (!lines && content) passages.push({ heading, line, lines: (lines = []) });
    lines?.push(content);
    length += content.length;
  }
  return { frontmatter, passages };
}

const aliasesOf = (note: Note): string[] => textsOf(propertyOf(note, "aliases") ?? propertyOf(note, "alias"));

const leaves = (value: Value): string[] =>
  typeof value === "string" ? [value] : Object.values<Value>(value as Record<string, Value>).flatMap(leaves);

/** The text of each of a note's rows, and its length for ranking. */
export function rowsOf(note: Note, text: string): { text: string; size: number }[] {
  // A page such as auth/README.md goes by its folder's name.
  const folder = /(?:^|\/)([^/]+)\/(?:readme|_?index|overview)\.md$/i.exec(note.path)?.[1];
  const names = [
    ...new Set(textsOf([idOf(note.path), statedTitle(note) ?? "", ...aliasesOf(note), folder ?? ""])),
  ];
  const properties = Object.entries(note.frontmatter)
    .filter(([key]) => !/^(title|alias|aliases)$/i.test(key))
    .flatMap(([, value]) => leaves(value))
    .join("\n");
  const facets = [
    ...names.map((name) => facet("name", name)),
    ...note.tags.map((tag) => facet("tag", tag.replace(/\/.*/, ""))),
    ...Object.keys(note.frontmatter).map((key) => facet("key", key)),
    ...textsOf(typeOf(note)).map((type) => facet("type", type)),
  ];
  const row = (content: string, tokens: readonly string[] = []) => ({
    text: `${searchable(content)} ${tokens.join(" ")}`,
    size: content.length,
  });
  return [
    row(names.join("\n")),
    row(properties, facets),
    ...splitNote(note, text).passages.map(({ heading, lines }) => {
      const content = lines.join("\n");
      const definitions = definedIdentifiers(content).map((identifier) => facet("defines", identifier));
      // The heading is added again, so that it counts twice.
      return row(`${content}\n${heading}`, definitions);
    }),
  ];
}
