// The fields of a decision record, such as its status and its date, wherever people put them.
import { textsOf } from "../../notes/note.ts";
import type { Span } from "../../notes/source.ts";
import { type Document, plain, sectionsIn } from "../document.ts";
import { anyOf } from "./decision-words.ts";

const TOP = 2500;
const TABLE = /^ *\|.*\n *\|[ :|-]+$(?:\n *\|.*)*/gm;
const FIELD_NAME = new RegExp(`^(?:${anyOf("status", "date", "deciders")}|authors?|owners?|title|id)$`, "iu");

const cellsOf = (row: string): string[] =>
  row
    .replace(/^ *\||\| *$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());

/** A table names its fields in its header row, with the values below, or else in its first column. */
function inTable(table: string, name: RegExp): string | undefined {
  const [header = [], , ...rows] = table.split("\n").map(cellsOf);
  const isName = (cell = ""): boolean => FIELD_NAME.test(plain(cell).replace(/[:：]$/, ""));
  const isNamedDown = rows.some(([first]) => isName(first)) || (rows.length === 0 && header.length === 2);
  const across = [header, ...rows].find(([first = ""]) => name.test(plain(first)));
  if (isNamedDown) return across?.slice(1).join(" | ");
  const column = header.findIndex((cell) => name.test(plain(cell)));
  // Several rows are a history of the record if they have dates, and otherwise a list of other things.
  const isOwn = rows.length === 1 || header.filter(isName).length > 1;
  return column >= 0 && isOwn ? rows.at(-1)?.[column] : undefined;
}

/** A property, a `Name: value` line or a table near the top, or a section. `names` is a regular expression. */
export function fieldOf(document: Document, span: Span, names: string): string | undefined {
  const name = new RegExp(`^\\P{L}*(?:${names})(?: *[(（][^()]*[)）])?[^\\p{L}\\p{N}]*$`, "iu");
  const key = span === document.body && Object.keys(document.facts.frontmatter).find((one) => name.test(one));
  const stated = key ? textsOf(document.facts.frontmatter[key]).join(", ") : "";
  if (stated) return stated;
  const top = document.prose.slice(span.start, Math.min(span.end, span.start + TOP)).normalize();
  const label = `(?:^[ \\t>#*_+|-]*|[|·] *[*_]*)(?:${names})[*_ \\t]*[:：|](?:[*_]+(?= ))?[ \\t]*(.*)`;
  const line = new RegExp(label, "imu").exec(top.replace(TABLE, ""))?.[1];
  // Other fields may follow on the same line.
  const value = line?.replace(/[|·][^|·]*[:：].*|\| *$/, "").trim();
  const cell = () => (top.match(TABLE) ?? []).flatMap((table) => inTable(table, name) || [])[0];
  const section = sectionsIn(document, span).find(({ title }) => name.test(title.normalize()));
  return value || cell() || (section && document.prose.slice(section.below, section.end).trim());
}

const STATUSES = (["superseded", "rejected", "proposed", "accepted"] as const).map(
  (status) => [status, new RegExp(`^(?:${anyOf(status)})`, "iu")] as const,
);
const SUPERSEDED = new RegExp(
  `^(?:${anyOf("supersededBy")})(?!.*\\b(?:in part|partly|partially)\\b|\\P{L}*(?:n/a|none|nothing)\\b|[\\s:—–-]*$)`,
  "iu",
);
const TICKED = /(?:\[x\]|\(x\)|[☑☒✅✔✓●◉])/iu;
const UNTICKED = /\[ \]|\( \)|[☐⬜○◯]/u;
const BEFORE_BOX = new RegExp(`(?=${TICKED.source}|${UNTICKED.source})`, "iu");

const wordsOf = (text: string): string => plain(text.replace(TICKED, "")).replace(/^\P{L}+/u, "");
const statusOf = (text: string): string[] =>
  STATUSES.flatMap(([status, words]) => (words.test(wordsOf(text)) ? status : [])).slice(0, 1);

/** The status that a field states. A template's list of them all, with none chosen, states none. */
export function statedStatus(field: string): string | undefined {
  const text = field.normalize().replace(/~~.*?~~/g, "");
  const isListed = /^\s*[-*+] /.test(text) && !/\d/.test(text);
  const options = (isListed ? text : (text.trim().split("\n")[0] ?? ""))
    .split(/[|/\n]/)
    .flatMap((part) => part.split(BEFORE_BOX))
    .filter((option) => statusOf(option).length > 0);
  if (UNTICKED.test(text) || new Set(options.flatMap(statusOf)).size > 1) {
    const ticked = text.split(BEFORE_BOX).filter((option) => TICKED.test(option));
    const chosen = ticked.length > 0 ? ticked : options.filter((option) => /\*\*|__|`/.test(option));
    return chosen.length === 1 ? chosen.flatMap(statusOf)[0] : undefined;
  }
  // A status section often keeps its history: "Accepted", and later "Superseded by".
  const lines = text.replace(/^.*(?:→|->) *(?=\p{L})/gmu, (all, at: number) =>
    statusOf(text.slice(at + all.length)).length > 0 ? "" : all,
  );
  const sentences = lines.split(/\n|[.;,] +/);
  return sentences.some((one) => SUPERSEDED.test(wordsOf(one)))
    ? "superseded"
    : sentences.flatMap(statusOf)[0];
}
