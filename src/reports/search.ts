import { brief, count } from "../scripture/phrases.ts";
import { marked, type Trust } from "./trust.ts";

export interface SearchResult extends Trust {
  readonly id: string;
  readonly path: string;
  readonly type: string | null;
  readonly title: string;
  /** The heading and the line of the best match. */
  readonly heading: string | null;
  readonly line: number;
  /** Whole sentences, list items or table rows. Only a table's rows are on lines of their own. */
  readonly snippet: string;
  /** A typed note's status, the state of a criterion that says `met`, or the computed state that a filter found it by. */
  readonly status?: string;
  readonly supersededBy?: readonly string[];
  /** The note tells of the past, and no longer holds. */
  readonly history?: true;
}

export interface SearchAnswer {
  readonly results: readonly SearchResult[];
  /** Whether the limit left some out. */
  readonly more: boolean;
  /** Ids of notes with a name like the text, when it has a word that no note has. */
  readonly suggestions: readonly string[];
  /** A sentence for each filter that seems mistyped. Missing if none does. */
  readonly hints?: readonly string[];
}

export interface SearchTextOptions {
  /** The most characters, with the closing line break. */
  readonly budget?: number;
  /** How to show a path in the vault. */
  readonly locate?: (path: string) => string;
}

/** Where a result is and what it is; then its snippet, indented. */
export function resultLines(result: SearchResult, locate = (path: string) => path): string[] {
  const { path, line, type, status, supersededBy, history, title, heading, snippet } = result;
  const standing = supersededBy ? `superseded by ${supersededBy.join(", ")}` : status;
  const lag =
    result.stale && `${status === "stale" ? "" : "stale, "}${count(result.stale.commits, "commit")} behind`;
  const kind = [type, standing, history && !status && "history", lag].filter(Boolean);
  const name = brief(title, 120) + (heading && heading !== title ? ` › ${brief(heading, 80)}` : "");
  const head = `${locate(path)}:${line}  ${name}${kind.length > 0 ? `  (${brief(kind.join(", "))})` : ""}`;
  return snippet
    ? [
        head,
        ...marked(snippet, result)
          .split("\n")
          .map((text) => `  ${text}`),
      ]
    : [head];
}

/** As many results as fit, each whole, and what was left out if that fits too. Nothing for no match. */
export function searchText(
  answer: SearchAnswer,
  { budget = Infinity, locate }: SearchTextOptions = {},
): string {
  const { results, more, suggestions, hints = [] } = answer;
  const lines: string[] = [];
  let [room, shown] = [budget, 0];
  function add(some: readonly string[]): boolean {
    const length = some.join("\n").length + 1;
    if (length > room) return false;
    lines.push(...some);
    room -= length;
    return true;
  }
  for (const hint of hints) add([hint]);
  for (const result of results) {
    const whole = resultLines(result, locate);
    if (!add(whole) && (shown > 0 || !add(whole.slice(0, 1)))) break;
    shown++;
  }
  if (shown < results.length)
    add([`${count(results.length - shown, "more result")} did not fit the budget.`]);
  else if (more) add(["More notes match: raise the limit, or narrow the query."]);
  if (suggestions.length > 0) add([`Did you mean: ${suggestions.join(", ")}?`]);
  return lines.join("\n");
}

/** The answer with as many results as fit a budget for its JSON. */
export function fitJson(answer: SearchAnswer, budget = Infinity): SearchAnswer {
  let room = budget - JSON.stringify({ ...answer, results: [], more: false }).length;
  const results = answer.results.filter((result) => (room -= JSON.stringify(result).length + 1) >= 0);
  return { ...answer, results, more: answer.more || results.length < answer.results.length };
}
