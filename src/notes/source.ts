import { firstWhere } from "./group.ts";
import { once } from "./remember.ts";

/** Offsets into a text; `end` is past the last character. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface TextEdit extends Span {
  readonly text: string;
}

export const LINE_END = /\r\n?|\n/;

/** The line ending that a text uses. */
export const lineEndOf = (text: string): string => LINE_END.exec(text)?.[0] ?? "\n";

/** Empties a text's lines, so that those after it keep their numbers. */
export const onlyLineEnds = (text: string): string => text.replace(/[^\r\n]+/g, "");

export const bomLength = (text: string): number => (text.startsWith("\uFEFF") ? 1 : 0);

/** The YAML between the two `---` lines, and where the body starts. */
export function frontmatterSpan(text: string): (Span & { readonly body: number }) | undefined {
  const start = /^\uFEFF?---[ \t]*(?:\r\n?|\n)/.exec(text)?.[0].length;
  if (start === undefined) return undefined;
  const closing = /(?<=[\r\n])---[ \t]*(?:\r\n?|\n|$)/g;
  closing.lastIndex = start;
  const found = closing.exec(text);
  return found ? { start, end: found.index, body: closing.lastIndex } : undefined;
}

export const bodyStart = (text: string): number => frontmatterSpan(text)?.body ?? bomLength(text);

function lineStarts(text: string): number[] {
  const starts = [0];
  const lines = text.replace(/\r(?!\n)/g, "\n");
  for (let at = 0; (at = lines.indexOf("\n", at) + 1) > 0;) starts.push(at);
  return starts;
}

/** Gives the line, from 1, of any offset. */
export function lineFinder(text: string): (offset: number) => number {
  const allStarts = once(() => lineStarts(text));
  return (offset) => {
    const starts = allStarts();
    return firstWhere(1, starts.length, (line) => (starts[line] ?? 0) > offset);
  };
}

/** Applies edits. One that starts inside another is dropped. */
export function splice(text: string, edits: readonly TextEdit[]): string {
  let [result, at] = ["", 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    if (edit.start < at) continue;
    result += text.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return result + text.slice(at);
}

/** Stands in for text that must not be read. It is no letter, space or mark of Markdown. */
export const MASK = "\u0001";

/** Hides spans, and keeps every offset. */
export const mask = (text: string, spans: readonly Span[]): string =>
  spans.length === 0
    ? text
    : splice(
        text,
        spans.map(({ start, end }) => ({ start, end, text: MASK.repeat(end - start) })),
      );

/** Any text as a code block, in a fence longer than any run of backticks in it. */
export function codeBlock(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

const MARKER = /^(?:<{7,}(?: |$)|>{7,} \S)/gm;

/**
 * Where each conflict starts, in a text whose code blocks are masked. `=======` alone underlines a heading,
 * so only the outer markers count.
 */
export function conflictsIn(text: string): number[] {
  if (!text.includes("<<<<<<<") && !text.includes(">>>>>>> ")) return [];
  const markers = [...text.matchAll(MARKER)];
  return markers
    .filter(([marker], index) => marker.startsWith("<") || !markers[index - 1]?.[0].startsWith("<"))
    .map(({ index }) => index);
}

/** From the base's or the other side's marker to the conflict's end, or a marker alone. */
const NOT_OURS = /^(?:\|{7}|={7})[^]*?(?:^>{7}.*|(?![^]))|^(?:<{7}|>{7}).*/gm;

/** Blanks the markers and the other side of each conflict in YAML, so that it reads as it did before the merge. */
export function keepOurSide(yaml: string): string {
  if (conflictsIn(yaml).length === 0) return yaml;
  return yaml.replace(NOT_OURS, (lines) => lines.replace(/./g, " "));
}

/** A pattern that matches exactly this text. */
export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
