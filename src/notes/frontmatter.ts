import { readFullYaml } from "./full-yaml.ts";
import { LIMITS } from "./limits.ts";
import { wholeLink } from "./link-syntax.ts";
import { frontmatterSpan, keepOurSide, lineFinder } from "./source.ts";
import type { Facts, Link } from "./note.ts";
import { unicodePattern } from "./pattern.ts";
import { readPlainYaml, type Scalar } from "./plain-yaml.ts";

export interface Properties extends Pick<Facts, "frontmatter" | "propertyLines" | "links" | "faults"> {
  readonly scalars: readonly Scalar[];
}

const NONE: Properties = { frontmatter: {}, propertyLines: {}, links: [], faults: [], scalars: [] };

const faulty = (message: string, line = 1): Properties => ({
  ...NONE,
  faults: [{ kind: "frontmatter", line, message }],
});

// Mistakes that keep Obsidian from seeing a note's frontmatter.
const PROPERTY_LINE = String.raw`[\p{L}_][\p{L}\p{N}_-]*:(?:\s|$)`;
const UNCLOSED = unicodePattern(`^\uFEFF?---[ \\t]*[\\r\\n]+${PROPERTY_LINE}`);
const DISPLACED = /^\s+---[ \t]*[\r\n]+(?:[\w-]+:.*[\r\n]+(?:[ \t-].*[\r\n]+)*?){1,50}?[ \t]*---/;
const COLOURED = /^\uFEFF?(?:\p{Cc}\[[\d;]*m)+---|^\uFEFF?---\p{Cc}\[/u;

function withoutFrontmatter(text: string): Properties {
  if (COLOURED.test(text))
    return faulty("The first --- has a terminal's colour codes around it. Delete them.");
  if (text.includes("---") && UNCLOSED(text).test(text))
    return faulty("The frontmatter is never closed. Add a line of --- after the last property.");
  if (DISPLACED.test(text.slice(0, 2000))) {
    return faulty(
      "Frontmatter counts only at the very start of a note. Delete the blank space before the first ---.",
    );
  }
  return NONE;
}

/** Reads a note's properties. Bad YAML gives one fault, and the undamaged properties are still read. */
export function readProperties(text: string, lineAt = lineFinder(text)): Properties {
  const span = frontmatterSpan(text);
  if (!span) return withoutFrontmatter(text);
  if (span.end - span.start > LIMITS.frontmatterLength || lineAt(span.end) > LIMITS.frontmatterLines) {
    const limits = `${LIMITS.frontmatterLength} characters or ${LIMITS.frontmatterLines} lines`;
    return faulty(`The frontmatter is over the limit of ${limits}. Move long text to the body.`);
  }
  const source = keepOurSide(text.slice(span.start, span.end));
  const { entries, scalars, trouble } = readPlainYaml(source, span.start) ?? readFullYaml(source, span.start);
  return {
    ...(trouble ? faulty(`The frontmatter is not valid YAML. ${trouble.message}`, lineAt(trouble.at)) : NONE),
    frontmatter: Object.fromEntries(entries.map(({ name, value }) => [name, value])),
    propertyLines: Object.fromEntries(entries.map(({ name, start }) => [name, lineAt(start)])),
    links: scalars.flatMap((scalar) => linkIn(scalar, lineAt(scalar.start)) ?? []),
    scalars,
  };
}

export function linkIn({ value, property, unquoted }: Scalar, line: number): Link | undefined {
  const link = wholeLink(value)?.link;
  return link && { line, property, ...link, ...(unquoted && { unquoted }) };
}
