// Numbered statements inside a long note, such as the invariant `I-7` or the decision `D12`.
import { type Lines, linesUnder } from "./anchors.ts";
import type { Facts } from "./note.ts";
import { FENCED_CODE, visibleLines } from "./sections.ts";
import { onlyLineEnds } from "./source.ts";

const LABEL = /^([a-z]{1,12})[-_ ]?0*(\d+(?:\.\d+)*[a-z]?)$/i;
const ITEM = /^\s*(?:[-*+]|\d+[.)]) /;

export const isLabel = (name: string): boolean => LABEL.test(name);

const indentOf = (line: string): number => line.search(/\S/);

/** The heading, list item, table row or paragraph that opens with a label. `I-7`, `i7` and `I 07` are one label. */
export function numberedLines(note: Facts, text: string, label: string): Lines | undefined {
  const [, letters, number] = LABEL.exec(label) ?? [];
  if (!letters || !number) return undefined;
  const name = `${letters}[-_ ]?0*${number.replaceAll(".", "\\.")}(?![\\w-]|\\.\\d)`;
  if (!new RegExp(name, "i").test(text)) return undefined;
  const titled = new RegExp(`^[\\W\\d]*${name}`, "i");
  const heading = note.headings.find((one) => titled.test(one.heading));
  if (heading) return linesUnder(note, heading);

  // A sentence that only starts with the label, as in "I-7 is tested here", does not state it.
  const opening = new RegExp(
    `^[\\s>|]*(?:(?:[-*+]|\\d+[.)]) +)?(?:(?:\\*\\*|__)${name}|[\`[(]?${name}[\`\\])]?\\s*[.:|(—–-])`,
    "i",
  );
  const lines = visibleLines(text.replace(new RegExp(FENCED_CODE, "gm"), onlyLineEnds));
  const first = lines.findIndex((line) => opening.test(line));
  const start = lines[first];
  if (start === undefined) return undefined;
  const goesOn = (line = ""): boolean =>
    line.trim() !== "" &&
    !/^\s*[|#]/.test(line) &&
    (indentOf(line) > indentOf(start) || (!ITEM.test(line) && !/^\W*\w{1,12}-?\d+\W/.test(line)));
  let last = first;
  while (goesOn(lines[last + 1])) last++;
  return { first: first + 1, last: last + 1 };
}
