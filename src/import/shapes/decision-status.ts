// Reads the status that a decision record states, in any of the ways that people write it.
import { plain } from "../document.ts";
import { anyOf } from "./decision-words.ts";

/** After a status, a date or a number only says when or where. Other words may reverse it: "Decided against". */
export const mayChangeStatus = (rest: string): boolean => /[\p{L}?]/u.test(rest) && !/\d/.test(rest);

/** What a template leaves after "Superseded by", and a successor that replaces only a part. */
export const NO_SUCCESSOR =
  /\b(?:in part|partly|partially)\b|^\P{L}*(?:n\/a|no|none|not|nothing|tbd)\b|^[\s:|*_—–-]*$/iu;

/** "Replaced ADR-2" tells what became of another record. */
const STATUSES = (["superseded", "rejected", "proposed", "accepted"] as const).map(
  (status) => [status, new RegExp(`^(?:${anyOf(status)})(?! +(?:adr|rfc)\\b)\\p{L}*(.*)`, "iu")] as const,
);
const SUPERSEDED_BY = new RegExp(`^(?:${anyOf("supersededBy")})(.*)`, "iu");
const TICKED = /(?:\[x\]|\(x\)|[☑☒✅✔✓●◉])/iu;
const UNTICKED = /\[ \]|\( \)|[☐⬜○◯]/u;
const BEFORE_BOX = new RegExp(`(?=${TICKED.source}|${UNTICKED.source})`, "iu");

const wordsOf = (text: string): string => plain(text.replace(TICKED, "")).replace(/^\P{L}+/u, "");
const statusOf = (text: string): string[] =>
  STATUSES.flatMap(([status, words]) => (words.test(wordsOf(text)) ? status : [])).slice(0, 1);

/** Whether a clause that opens with a status says just that. */
function isClear(clause: string): boolean {
  const successor = SUPERSEDED_BY.exec(wordsOf(clause))?.[1];
  if (successor !== undefined) return !NO_SUCCESSOR.test(successor);
  return STATUSES.some(([, words]) => !mayChangeStatus(words.exec(wordsOf(clause))?.[1] ?? "?"));
}

const LATEST_FIRST = ["superseded", "rejected", "accepted", "proposed"];

/** The status that a field states. A template's list of them all, with none chosen, states none. */
export function statedStatus(field: string): { status?: string; isClear: boolean } {
  const text = field.normalize().replace(/~~.*?~~/g, "");
  const isListed = /^\s*[-*+] /.test(text) && !/\d/.test(text);
  const options = (isListed ? text : (text.trim().split("\n")[0] ?? ""))
    .split(/[|/\n]/)
    .flatMap((part) => part.split(BEFORE_BOX))
    .filter((option) => statusOf(option).length > 0);
  if (UNTICKED.test(text) || new Set(options.flatMap(statusOf)).size > 1) {
    const ticked = text.split(BEFORE_BOX).filter((option) => TICKED.test(option));
    const chosen = ticked.length > 0 ? ticked : options.filter((option) => /\*\*|__|`/.test(option));
    const status = chosen.length === 1 ? chosen.flatMap(statusOf)[0] : undefined;
    return { status, isClear: status !== undefined };
  }
  // A status section often keeps its history: "Accepted", and later "Superseded by".
  const lines = text.replace(/^.*(?:→|->) *(?=\p{L})/gmu, (all, at: number) =>
    statusOf(text.slice(at + all.length)).length > 0 ? "" : all,
  );
  const clauses = lines.split(/\n|[.;,] +(?:(?:but|then|later|now) +)*| [(—–-]|->/);
  if (clauses.some((one) => SUPERSEDED_BY.test(wordsOf(one)) && isClear(one)))
    return { status: "superseded", isClear: true };
  const clear = new Set(clauses.filter(isClear).flatMap(statusOf));
  if (clear.size > 2 && !/\d/.test(text)) return { isClear: false };
  const status = LATEST_FIRST.find((one) => clear.has(one)) ?? clauses.flatMap(statusOf)[0];
  return { status, isClear: clear.size === 1 };
}
