import { findAnchor, findGithubAnchor, foldHeading, type Lines, linesUnder } from "./anchors.ts";
import type { Facts, Note } from "./note.ts";
import { either, matchesIn } from "./pattern.ts";
import { remembered } from "./remember.ts";
import { bodyStart, codeBlock, LINE_END, onlyLineEnds } from "./source.ts";

/** A note's text without its byte-order mark and frontmatter. */
export const bodyOf = (text: string): string => text.slice(bodyStart(text));

/** A heading's words, without what people put around them: numbers, emoji, emphasis, a colon. */
const bareHeading = remembered((heading) =>
  foldHeading(heading.replace(/^[^\p{L}\p{N}]*(?:\d+(?:\.\d+)*[.):]?\s+)?/u, "").replace(/[-_]/g, " ")),
);

/** A section's lines, from its heading's. The heading is matched in any case, numbered or not. */
export function sectionRange(note: Facts, heading: string): Lines | undefined {
  const wanted = bareHeading(heading);
  if (!wanted) return heading.trim() ? findAnchor(note, heading) : undefined;
  const exact = findAnchor(note, heading);
  if (exact) return exact;
  const near = note.headings.find((other) => bareHeading(other.heading) === wanted);
  return near ? linesUnder(note, near) : findGithubAnchor(note, `#${heading}`);
}

export const FENCED_CODE = /^[ \t>]*(?<fence>`{3,}(?!.*`)|~{3,})[^]*?(?:^[ \t>]*\k<fence>|(?![^]))/;
export const INLINE_CODE = /(?<!`)(?<ticks>`+)(?!`).*?(?<!`)\k<ticks>(?!`)/;
const COMMENT = /<!--[^]*?(?:-->|(?![^]))|%%[^]*?%%/;
const CODE_OR_COMMENT = new RegExp(either(FENCED_CODE, INLINE_CODE, COMMENT), "gm");

/** Takes out HTML and `%%` comments, except in code. `left` gives the text that replaces a comment. */
export function withoutComments(markdown: string, left: (comment: string) => string = () => ""): string {
  if (!markdown.includes("<!--") && !markdown.includes("%%")) return markdown;
  let [shown, at] = ["", 0];
  for (const { 0: found, index } of matchesIn(markdown, CODE_OR_COMMENT)) {
    if (found[0] !== "<" && found[0] !== "%") continue;
    shown += markdown.slice(at, index) + left(found);
    at = index + found.length;
  }
  return shown + markdown.slice(at);
}

/** The text as a reader sees it, without comments. Each line keeps its number, and ends in `\n`. */
export const visibleText = (markdown: string): string =>
  withoutComments(markdown, onlyLineEnds).replace(/\r\n?/g, "\n");

export const visibleLines = (markdown: string): string[] => visibleText(markdown).split("\n");

/** What a section says, without its heading and its comments. */
export function sectionText(note: Facts, text: string, heading: string): string | undefined {
  const range = sectionRange(note, heading);
  if (!range) return undefined;
  const [title = "", ...lines] = text.split(LINE_END).slice(range.first - 1, range.last);
  const underlined = !/^[\s>]*#/.test(title) && /^\s*(?:=+|-+)\s*$/.test(lines[0] ?? "");
  return withoutComments(lines.slice(underlined ? 1 : 0).join("\n")).trim();
}

/** What `init` adds to CLAUDE.md and AGENTS.md, with the line ends around it. */
export const CONTRACT_BLOCK = /(\r?\n)?<!-- nw-kb: begin\b[^]*?<!-- nw-kb: end -->(\r?\n)?/;

/**
 * Makes text safe to put under a `##` heading: it may not start a section of its own, or swallow the next
 * with an open fence or comment. Headings are moved down; failing that, the text goes in a code block.
 */
export function passage(given: string, read: (text: string) => Note): string {
  const staysInside = (text: string): boolean => {
    const { headings, faults } = read(`## Before\n\n${text}\n\n## After\n`);
    const outer = headings.filter(({ level }) => level <= 2);
    return faults.length === 0 && outer.length === 2 && outer[1]?.line === text.split("\n").length + 4;
  };
  const text = given.replace(/\r\n?/g, "\n").trim();
  if (staysInside(text)) return text;
  const headingLines = new Set(read(`\n${text}`).headings.map(({ line }) => line - 2));
  const lowered = text
    .split("\n")
    .map((line, at) => (headingLines.has(at) ? line.replace(/^#{1,4}(?=\s)/, "##$&") : line))
    .join("\n");
  if (staysInside(lowered)) return lowered;
  return codeBlock(text);
}
