import { type Parser, readBody } from "./body.ts";
import { cardLink, cardsOf } from "./canvas.ts";
import { linkIn, readProperties } from "./frontmatter.ts";
import { wholeLink, type LinkSpan } from "./link-syntax.ts";
import { isCanvas, type Link } from "./note.ts";
import { doubleQuoted, type Scalar, yamlText } from "./plain-yaml.ts";
import { bodyStart, type TextEdit, lineFinder, splice } from "./source.ts";

/** A link's new parts. What is not given stays as it was typed. */
export interface Retarget {
  readonly target?: string;
  /** With its `#`. */
  readonly subpath?: string;
  /** Display text, for a wikilink that has none. */
  readonly text?: string;
}

export interface Rewrites {
  readonly link: (link: Link) => Retarget | undefined;
  /** A new text for a property's value that is not a link. */
  readonly value?: (value: string, property: string) => string | undefined;
  /** Quote every `key: [[A]]`, and not only those that change. */
  readonly quote?: boolean;
}

const percent = (char: string): string =>
  char === "(" ? "%28" : char === ")" ? "%29" : encodeURIComponent(char);

function editOf(
  text: string,
  { link, start, end, inTable }: LinkSpan,
  change: Retarget | undefined,
): TextEdit[] {
  if (!change) return [];
  const [, typedTarget = "", typedSubpath = ""] = /^([^#]*)(.*)/s.exec(text.slice(start, end)) ?? [];
  const unsafe = text[start - 1] === "<" ? /[%<>\\|]|&(?=\w+;)/g : /[%<>\\|\s()]|&(?=\w+;)/g;
  const written = (part: string | undefined) => (link.markdown ? part?.replace(unsafe, percent) : part);
  const whole = (written(change.target) ?? typedTarget) + (written(change.subpath) ?? typedSubpath);
  if (link.markdown) return [{ start, end, text: whole }];
  const unlabelled = change.text !== undefined && /^\s*\]\]/.test(text.slice(end, end + 100));
  const label = unlabelled ? `${inTable ? "\\" : ""}|${change.text}` : "";
  return [{ start, end, text: whole + label }];
}

function rewriteBody(
  markdown: string,
  parse: Parser,
  lineAt: (offset: number) => number,
  rewrites: Rewrites,
): string {
  const edits = readBody(markdown, parse, lineAt).links.flatMap((written) =>
    editOf(markdown, written, rewrites.link({ ...written.link, line: lineAt(written.start) })),
  );
  return splice(markdown, edits);
}

function rewriteScalar(text: string, scalar: Scalar, line: number, rewrites: Rewrites): TextEdit[] {
  const { value, property, start } = scalar;
  const [written, link] = [wholeLink(value), linkIn(scalar, line)];
  const next =
    written && link
      ? splice(value, editOf(value, written, rewrites.link(link)))
      : rewrites.value?.(value, property);
  if (next === undefined || (next === value && !(scalar.unquoted && rewrites.quote))) return [];
  const typed = text.slice(start, scalar.end).trimEnd();
  const quoted = typed.startsWith("'") ? `'${next.replaceAll("'", "''")}'` : doubleQuoted(next);
  return [
    { start, end: start + typed.length, text: /^["']/.test(typed) ? quoted : yamlText(next, scalar.inFlow) },
  ];
}

function rewriteCanvas(text: string, parse: Parser, rewrites: Rewrites): string {
  const lineAt = lineFinder(text);
  const edits = cardsOf(text).flatMap(({ kind, value, subpath, start, end }) => {
    const line = lineAt(start);
    const next =
      kind === "file"
        ? rewrites.link(cardLink(value, subpath, line))?.target
        : rewriteBody(value, parse, () => line, rewrites);
    return next === undefined || next === value ? [] : [{ start, end, text: JSON.stringify(next) }];
  });
  return splice(text, edits);
}

/** Rewrites the targets of a note's or a canvas's links, and changes nothing else. */
export function rewriteLinks(path: string, text: string, parse: Parser, rewrites: Rewrites): string {
  if (isCanvas(path)) return rewriteCanvas(text, parse, rewrites);
  const lineAt = lineFinder(text);
  const start = bodyStart(text);
  const body = rewriteBody(text.slice(start), parse, (offset) => lineAt(start + offset), rewrites);
  const { scalars } = readProperties(text, lineAt);
  const edits = scalars.flatMap((scalar) => rewriteScalar(text, scalar, lineAt(scalar.start), rewrites));
  return splice(text, [...edits, { start, end: text.length, text: body }]);
}
