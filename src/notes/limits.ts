import { matchesIn } from "./pattern.ts";
import type { Span } from "./source.ts";

/** These limits are far above real use. A note that exceeds one gets a fault at once, since a parser might hang or crash. */
export const LIMITS = {
  noteLength: 10_000_000,
  frontmatterLength: 100_000,
  frontmatterLines: 5_000,
  yamlDepth: 50,
  aliasLength: 1_000_000,
  /** How deeply quotes, lists and brackets may nest. */
  markdownDepth: 100,
} as const;

const CONTAINER = /[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)])[ \t]|\[\^[^\]]{1,99}\]:)/y;
const RULE = /^(?:[-\s]+|[*\s]+)$/;
const MAX_INDENT = LIMITS.markdownDepth * 4;
const MAX_EMPHASIS = 500;

function tooDeepIn(line: string): Span[] {
  if (RULE.test(line)) return [];
  let [depth, end] = [0, 0];
  for (CONTAINER.lastIndex = 0; CONTAINER.test(line); end = CONTAINER.lastIndex) depth++;
  if (depth > LIMITS.markdownDepth || end > MAX_INDENT) return [{ start: 0, end }];
  const spans: Span[] = [];
  if (line.split("[", LIMITS.markdownDepth + 2).length <= LIMITS.markdownDepth + 1) return spans;
  depth = 0;
  for (let at = 0; at < line.length; at++) {
    if (line[at] === "]") depth = Math.max(0, depth - 1);
    else if (line[at] === "[" && ++depth > LIMITS.markdownDepth) spans.push({ start: at, end: at + 1 });
  }
  return spans;
}

/**
 * The marks that a parser must not see, as its time and stack grow with their nesting. Emphasis holds no
 * facts, so hiding it loses nothing.
 */
export function excessIn(markdown: string): { tooDeep: Span[]; emphasis: Span[] } {
  const tooDeep: Span[] = [];
  const emphasis: Span[] = [];
  const lines = markdown.includes("\r") ? markdown.replaceAll("\r", "\n") : markdown;
  for (let index = 0, next; index < lines.length; index = next) {
    next = lines.indexOf("\n", index) + 1 || lines.length + 1;
    if (next - index <= LIMITS.markdownDepth) continue;
    const line = lines.slice(index, next - 1);
    for (const { start, end } of tooDeepIn(line)) tooDeep.push({ start: index + start, end: index + end });
    if (line.length <= MAX_EMPHASIS) continue;
    for (const mark of matchesIn(line, /[*_~]/g).slice(MAX_EMPHASIS)) {
      emphasis.push({ start: index + mark.index, end: index + mark.index + 1 });
    }
  }
  return { tooDeep, emphasis };
}
