import { brief } from "../../scripture/phrases.ts";
import { introduces, type Statement } from "./statements.ts";

/** Neighbouring statements are added to a snippet while it stays within this many characters. */
const SNIPPET_LENGTH = 400;
/** Only a statement longer than this is ever cut. */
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

/** Rows and properties stand alone. Prose runs on into the next paragraph or list, which often holds the answer. */
const continues = (last: Statement, next: Statement): boolean =>
  next.block === last.block
    ? last.kind !== "row"
    : last.kind === "sentence" && (next.kind === "sentence" || next.kind === "item");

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
): string {
  const statement = statements[chosen] as Statement;
  const quoted = new Set(withLeads(statement));
  function add(other: Statement | undefined, most = SNIPPET_LENGTH): boolean {
    const all = other ? [...new Set([...quoted, ...withLeads(other)])] : [];
    if (!other || all.reduce((length, { text }) => length + text.length + 1, 0) > most) return false;
    for (const one of all) quoted.add(one);
    return true;
  }

  const before = statements[chosen - 1];
  if (before?.block === statement.block && statement.kind === "sentence" && REFERS_BACK.test(statement.text))
    add(before);
  for (let at = chosen; ; at++) {
    const [last, next] = [statements[at] as Statement, statements[at + 1]];
    const isLedUpTo = at === chosen && introduces(last);
    if (!next || !(isLedUpTo || continues(last, next))) break;
    if (!add(next, isLedUpTo ? LONGEST_STATEMENT : SNIPPET_LENGTH)) break;
  }
  // A snippet does not end on a promise, such as "For example:".
  const end = [...quoted].at(-1) as Statement;
  if (statements.indexOf(end) > chosen && /[:：?]$/.test(end.text)) quoted.delete(end);
  for (let at = chosen - 1; statements[at]?.block === statement.block; at--) {
    if (!continues(statements[at] as Statement, statement) || !add(statements[at])) break;
  }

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
