import { messageOf } from "../errors.ts";
import { type Parser, readBody } from "./body.ts";
import { cardLink, cardsOf } from "./canvas.ts";
import { citationFacts } from "./citations.ts";
import { readProperties } from "./frontmatter.ts";
import { LIMITS } from "./limits.ts";
import { bodyStart, conflictsIn, lineFinder } from "./source.ts";
import {
  type Facts,
  type Fault,
  isCanvas,
  type Link,
  NO_FACTS,
  propertyOf,
  textsOf,
  unreadFacts,
} from "./note.ts";
import { informalCriteria } from "./informal-criteria.ts";

export type { Parser };

const unreadable = (message: string, line: number): Fault => ({ kind: "unreadable", line, message });

const conflict = (line: number): Fault => ({
  kind: "merge-marker",
  line,
  message:
    "A merge conflict is left here. Keep the right text, and delete the <<<<<<<, ======= and >>>>>>> lines.",
});

const tooDeep = (line: number): Fault =>
  unreadable(
    `Quotes, lists or brackets nest over ${LIMITS.markdownDepth} deep here. Flatten them, or put them in a code block.`,
    line,
  );

/** UTF-16 when read as UTF-8: a garbled byte-order mark, or a zero in every other place. */
const UTF_16 = /^(?:\uFFFD\uFFFD[^]*\0|(?:[^\0]\0){2}|(?:\0[^\0]){2})/;

/** Why none of a text can be read. */
function refusalOf(text: string): string | undefined {
  if (text.length > LIMITS.noteLength)
    return `The note is over the limit of ${LIMITS.noteLength} characters. Split it.`;
  if (UTF_16.test(text)) {
    return "The file is saved as UTF-16, as Windows PowerShell's > does. Save it as UTF-8.";
  }
  return undefined;
}

/** Decoding turns each invalid byte into U+FFFD. In quotes, or among other non-ASCII text, that character is taken as intended. */
function encodingFaults(text: string, lineAt: (offset: number) => number): Fault[] {
  if (!text.includes("\uFFFD")) return [];
  const stray = [...text.matchAll(/(?<![`"'(])\uFFFD|\uFFFD(?![`"')])/g)];
  const [first] = stray;
  if (!first || stray.length <= (text.match(/[^\0-\x7F\uFFFD]/g)?.length ?? 0)) return [];
  return [
    unreadable(
      "The file is not UTF-8, so some of its characters are lost. Save it as UTF-8.",
      lineAt(first.index),
    ),
  ];
}

function readCanvas(text: string, parse: Parser): Facts {
  const lineAt = lineFinder(text);
  const conflicts = conflictsIn(text).map(lineAt);
  if (conflicts.length > 0) return { ...NO_FACTS, faults: conflicts.map(conflict) };
  try {
    const links = cardsOf(text).flatMap(({ kind, value, subpath, start }): Link[] => {
      const line = lineAt(start);
      if (kind === "file") return [cardLink(value, subpath, line)];
      return readBody(value, parse, () => line).links.map(({ link }) => ({ ...link, line }));
    });
    return { ...NO_FACTS, links };
  } catch (error) {
    return unreadFacts(`The canvas is not valid JSON: ${messageOf(error)}. Mend or restore it.`);
  }
}

/** The tags in a note's `tags` property, without their hashes. */
export const propertyTags = (note: Facts): string[] =>
  textsOf(propertyOf(note, "tags")).flatMap((tags) => tags.match(/[^\s,#]+/g) ?? []);

function readMarkdown(text: string, parse: Parser): Facts {
  const lineAt = lineFinder(text);
  const { frontmatter, propertyLines, links, faults } = readProperties(text, lineAt);
  const start = bodyStart(text);
  const headFaults = [
    ...encodingFaults(text, lineAt),
    ...conflictsIn(text.slice(0, start)).map(lineAt).map(conflict),
    ...faults,
  ];
  try {
    const body = readBody(text.slice(start), parse, (offset) => lineAt(start + offset));
    return {
      frontmatter,
      propertyLines,
      // An object that starts with a spread and then gains a key is several times slower to make and to read.
      links: links.concat(
        body.links.map((written) => ({ line: lineAt(start + written.start), ...written.link })),
      ),
      headings: body.headings,
      blocks: body.blocks,
      tasks: body.tasks,
      tags: [...new Set([...propertyTags({ ...NO_FACTS, frontmatter }), ...body.tags])],
      faults: [...headFaults, ...body.conflicts.map(conflict), ...body.tooDeep.slice(0, 1).map(tooDeep)],
      ...(body.htmlAnchors?.length ? { htmlAnchors: body.htmlAnchors } : {}),
      ...citationFacts(text),
      ...informalCriteria(text, body),
    };
  } catch (error) {
    const cause = error instanceof RangeError ? "its marks nest thousands deep" : messageOf(error);
    const fault = unreadable(`The Markdown could not be read: ${cause}. Simplify it.`, lineAt(start));
    return { ...NO_FACTS, frontmatter, propertyLines, links, faults: [...headFaults, fault] };
  }
}

/** What a note or a canvas says. Never throws: trouble becomes a fault, and the rest is still read. */
export function readFacts(path: string, text: string, parse: Parser): Facts {
  const refusal = refusalOf(text);
  if (refusal) return unreadFacts(refusal);
  return isCanvas(path) ? readCanvas(text, parse) : readMarkdown(text, parse);
}
