import type { Note } from "../notes/note.ts";
import { codeBlock } from "../notes/source.ts";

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
