import { sumOf } from "../../notes/group.ts";
import { brief } from "../../scripture/phrases.ts";
import { introduces, type Statement } from "../../notes/statements.ts";

/** Neighbouring statements are added to a snippet while it stays within this many characters. */
const SNIPPET_LENGTH = 400;
/** The same for the first result, which is the one most read. Only a statement longer than this is ever cut. */
const LONGEST_STATEMENT = 700;

/** A sentence that starts so depends on the one before it. */
const REFERS_BACK = /^(?:this|that|these|those|it|they|such|however|but|otherwise|instead|then|so)\b/i;

/** Keeps the opening of an overlong text, where a "never" would stand, and the part around the match. */
function shortened(text: string, matchIn: (text: string) => number): string {
  if (text.length <= LONGEST_STATEMENT) return text;
  const match = matchIn(text);
  if (match < SNIPPET_LENGTH - 100) return brief(text, SNIPPET_LENGTH);
  const around = text.slice(match - 80, match + SNIPPET_LENGTH).replace(/^\S{0,40}\s|^[\udc00-\udfff]/, "");
  return `${brief(text.slice(0, 200), 100)} ${brief(around, SNIPPET_LENGTH - 100)}`;
}

/** Prose runs on into what follows it, which often holds the answer, but into code only if it introduces that. */
const runsOn = (earlier: Statement, later: Statement): boolean =>
  later.block === earlier.block || later.kind !== "code" || introduces(earlier);

const withLeads = (statement: Statement): Statement[] =>
  statement.lead ? [...withLeads(statement.lead), statement] : [statement];

/**
 * A statement with what it must be read with, and as many of its neighbours as fit. Table rows get a line each, and
 * "…" stands where list items or code were passed over. `matchIn` finds the query in a text that must be cut.
 */
export function quotation(
  statements: readonly Statement[],
  chosen: number,
  matchIn: (text: string) => number,
  isFirstResult: boolean,
): string {
  const length = isFirstResult ? LONGEST_STATEMENT : SNIPPET_LENGTH;
  const statement = statements[chosen] as Statement;
  const quoted = new Set(withLeads(statement));
  function add(other: Statement, most: number): boolean {
    const all = [...new Set([...quoted, ...withLeads(other)])];
    if (sumOf(all, ({ text }) => text.length + 1) > most) return false;
    for (const one of all) quoted.add(one);
    return true;
  }

  const ends = { [1]: chosen, [-1]: chosen };
  /** Adds the statements after the last one, or before the first, for as long as they pass the test and fit. */
  function grow(
    step: 1 | -1,
    isWanted: (earlier: Statement, later: Statement) => boolean,
    most = length,
  ): void {
    for (let next; (next = statements[ends[step] + step]); ends[step] += step) {
      const end = statements[ends[step]] as Statement;
      if (!(step > 0 ? isWanted(end, next) : isWanted(next, end)) || !add(next, most)) return;
    }
  }
  const inBlock = (earlier: Statement, later: Statement): boolean =>
    earlier.block === later.block && earlier.kind !== "row";

  if (statement.kind === "sentence" && REFERS_BACK.test(statement.text))
    grow(-1, (earlier, later) => later === statement && inBlock(earlier, later));
  grow(1, (earlier) => earlier === statement && introduces(earlier), LONGEST_STATEMENT);
  grow(1, inBlock);
  grow(-1, inBlock);
  if (/sentence|item/.test(statement.kind)) grow(1, runsOn);
  // A snippet does not end on a promise, such as "For example:".
  const last = statements[ends[1]] as Statement;
  if (last !== statement && /[:：?]$/.test(last.text)) quoted.delete(last);
  grow(-1, (earlier, later) => earlier.kind === "sentence" && later.kind === "sentence");

  const inOrder = [...quoted].sort(
    (a, b) => a.line - b.line || statements.indexOf(a) - statements.indexOf(b),
  );
  return inOrder
    .map((one, at) => {
      const previous = inOrder[at - 1];
      const follows = previous === statements[statements.indexOf(one) - 1];
      const gap = !previous ? "" : [one.kind, previous.kind].includes("row") ? "\n" : follows ? " " : " … ";
      return gap + shortened(one.text, matchIn);
    })
    .join("");
}
