// Exit criteria as people also write them: plain bullets, `- [] x`, rows of a table, or a list under a bold label.
import { linesUnder } from "./anchors.ts";
import type { Facts, Heading, Task } from "./note.ts";
import { visibleLines } from "./sections.ts";
import { bodyStart, LINE_END } from "./source.ts";

/** The heading under which a checkbox is an exit criterion. */
export const EXIT_HEADING = /^[\W\d]*exit[- ]criteri(a|on)\b/i;

const NAMES = "(?:exit|acceptance|success)[- ]criteri(?:a|on)|done when|definition of done";
const ANYWHERE = new RegExp(NAMES, "i");
const HEADING = new RegExp(`^[\\W\\d]*(?:${NAMES})\\b`, "i");
/** `**Exit criteria**`, `Exit criteria:` or a callout's title, and what follows a colon on the same line. */
const LABEL = new RegExp(`^(?:\\[!\\w+\\][-+]? *)?[*_]*(?:${NAMES})(?:[*_]*:[*_]* *(.*)|[*_]*)$`, "i");
const OTHER_LABEL = /^(\*\*|__).*\1:?$|^\[!\w+\]/;
const ITEM =
  /^(\s*)(?:(?:[-*+•]|\d+[.)])\s+(?:\[\s*(\S?)\s*\](?![(\]]))?|[-*]?\[\s*([xX]?)\s*\](?![(\]]))\s*(.*)/u;
const TICKED = /^(\[x\]|✅|✓|✔️?|x|done|met|yes)$/iu;
const TABLE_RULE = /^\s*\|?\s*:?-+:?\s*\|[\s|:-]*$/;

/** The `task` of a sentence that stands where criteria are expected. It may be one, or only a remark. */
export const PROSE = "?";

function rowOf(row: string, line: number): Task {
  const cells = row.split(/(?<!\\)\|/).map((cell) => cell.trim());
  const text =
    cells.find((cell) => /\p{L}.* |\[\[/u.test(cell) && !TICKED.test(cell)) ??
    cells.find((cell) => /\p{L}/u.test(cell));
  return { task: cells.some((cell) => TICKED.test(cell)) ? "x" : " ", text: text ?? "", line };
}

/** What a person would read as exit criteria, apart from the checkboxes under an "Exit criteria" heading. */
export function informalCriteria(
  text: string,
  { headings, tasks }: Pick<Facts, "headings" | "tasks">,
): Pick<Facts, "informalCriteria"> {
  if (!ANYWHERE.test(text)) return {};
  const lines = visibleLines(text).map((line) => line.replace(/^(?: {0,3}> ?)+/, ""));
  const found: Task[] = [];
  const subheadings: Heading[] = [];
  let section: { level: number; isFormal: boolean } | undefined;
  let [underLabel, inCode, inTable] = [false, false, false];
  /** The indent of the list item that the lines below it only explain. */
  let itemIndent: number | undefined;
  for (let at = text.slice(0, bodyStart(text)).split(LINE_END).length - 1; at < lines.length; at++) {
    const [source = "", next = "", line] = [lines[at], lines[at + 1], at + 1] as const;
    const words = source.trim();
    const isFence = /^(```|~~~)/.test(words);
    if (isFence) inCode = !inCode;
    inTable &&= words.includes("|");
    if (isFence || inCode || !/[\p{L}\p{N}]/u.test(words)) continue;
    const heading = headings.find((one) => one.line === line);
    if (heading) {
      if (section && heading.level <= section.level) section = undefined;
      if (section) subheadings.push(heading);
      if (heading.level > 1 && HEADING.test(heading.heading))
        section ??= { level: heading.level, isFormal: EXIT_HEADING.test(heading.heading) };
      [underLabel, itemIndent] = [false, undefined];
      continue;
    }
    const label = LABEL.exec(words);
    if (label ?? OTHER_LABEL.test(words)) {
      [underLabel, itemIndent] = [label !== null, undefined];
      if (label?.[1]) found.push({ task: PROSE, text: label[1], line });
      continue;
    }
    if (!section && !underLabel) continue;
    const indent = source.length - source.trimStart().length;
    const isInside = itemIndent !== undefined && indent > itemIndent;
    const box = tasks.find((one) => one.line === line);
    const [item, , mark, bareMark, said = ""] = ITEM.exec(source) ?? [];
    if (box) {
      if (!section?.isFormal) found.push(box);
      if (!isInside) itemIndent = indent;
    } else if (isInside) continue;
    else if (item) {
      const leadsList =
        next.length - next.trimStart().length > indent &&
        (said.endsWith(":") || tasks.some((one) => one.line === line + 1));
      if (!leadsList) found.push({ task: (mark ?? bareMark) || " ", text: said, line });
      itemIndent = leadsList ? undefined : indent;
    } else if (inTable) found.push(rowOf(words, line));
    else if (TABLE_RULE.test(next)) inTable = true;
    else if (!lines[at - 1]?.trim() || (itemIndent === undefined && found.at(-1)?.task !== PROSE)) {
      // A paragraph ends the list under a label, unless it leads into one.
      if (section && !words.endsWith(":")) found.push({ task: PROSE, text: words, line });
      underLabel &&= words.endsWith(":");
      itemIndent = undefined;
    }
  }
  // A subheading that groups nothing may be a criterion itself.
  for (const heading of subheadings) {
    const { first, last } = linesUnder({ headings }, heading);
    if (![...found, ...tasks, ...subheadings].some(({ line }) => line > first && line <= last))
      found.push({ task: PROSE, text: heading.heading, line: first });
  }
  return found.length > 0 ? { informalCriteria: found } : {};
}
