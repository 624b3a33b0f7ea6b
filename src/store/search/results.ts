import { idOf, type Note, titleOf, typeOf } from "../../notes/note.ts";
import { trustIn } from "../../operations/trust.ts";
import type { SearchResult } from "../../reports/search.ts";
import { stateOf, stateOrStanding } from "../../scripture/criteria.ts";
import { isHistory } from "../../scripture/history.ts";
import { withNotes } from "../../scripture/scripture.ts";
import type { NoteIndex } from "../index.ts";
import { workspaceOver } from "../workspace.ts";
import type { FullText } from "./full-text.ts";
import type { Ranking } from "./rank.ts";
import type { NumberedNotes } from "./numbered-notes.ts";
import { PROPERTIES_ROW } from "./passages.ts";
import { snippetsOf } from "./snippets.ts";

/** One search's view of the vault. */
export interface SearchContext {
  readonly index: NoteIndex;
  readonly text: FullText;
  readonly numbered: NumberedNotes;
  readonly ranking: Ranking;
}

/** How many of a note's rows a snippet is chosen from: more for the first result, which is the one most read. */
const [ROWS_OF_FIRST, ROWS_OF_OTHERS] = [4, 1];

/** A note's rows that match best, counted from its first. If some hold a quoted phrase, only those count. */
function bestRows(
  { text, ranking }: SearchContext,
  note: number,
  most: number,
  withPhrase: ReadonlySet<number>,
): number[] {
  const start = text.starts[note] ?? 0;
  const scores = ranking.rowScores.subarray(start, start + (text.counts[note] ?? 0));
  const matching = [...scores.keys()].filter((row) => scores[row]);
  const quoting = matching.filter((row) => withPhrase.has(start + row));
  const rows = (quoting.length > 0 ? quoting : matching).sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0));
  // The properties do not take the place of a passage, since the body is preferred to them.
  return rows.slice(0, most + Number(rows.slice(0, most).includes(PROPERTIES_ROW)));
}

export function resultsOf(
  context: SearchContext,
  numbers: readonly number[],
  withPhrase = new Set<number>(),
): SearchResult[] {
  const { index, text, numbered, ranking } = context;
  const notes = numbered.notes(numbers);
  const scripture = numbered.scripture();
  const hits = numbers.map((number, at) => ({
    note: notes[at] as Note,
    rows: bestRows(context, number, at === 0 ? ROWS_OF_FIRST : ROWS_OF_OTHERS, withPhrase),
  }));
  return snippetsOf(index, text, ranking.terms, hits).map(({ heading, line, snippet }, at) => {
    const note = notes[at] as Note;
    const typed = scripture.typedAt(note.path);
    const later = numbered.successors(note).map((next) => idOf(numbered.pathOf(next)));
    return {
      id: idOf(note.path),
      path: note.path,
      type: typed?.type ?? (typeOf(note) || null),
      title: titleOf(note),
      heading: heading || null,
      line,
      snippet,
      status: (typed && stateOrStanding(scripture, typed)) || undefined,
      supersededBy: later.length > 0 ? later : undefined,
      history: isHistory(scripture, note) || undefined,
    };
  });
}

/**
 * Adds each ledger's lag, whether a met criterion's proof still counts, and the false citations of a note whose snippet
 * cites code. Others need no look at git.
 */
export async function withTrust(index: NoteIndex, results: readonly SearchResult[]): Promise<SearchResult[]> {
  const inDoubt = results
    .filter(({ type, snippet }) => type === "ledger" || /`|\w[(=]|\w = /.test(snippet))
    .flatMap(({ path, type }) => {
      const note = index.noteAt(path);
      return note && (type === "ledger" || note.citations) ? note : [];
    });
  const met = results.filter(({ type, status }) => type === "criterion" && status === "met");
  if (inDoubt.length + met.length === 0 || !index.place.repo) return [...results];
  const workspace = workspaceOver(index);
  const typed = await workspace.scripture({ typedOnly: true, noCode: true });
  const untyped = inDoubt.filter(({ path }) => !typed.noteAt(path));
  const scripture = untyped.length > 0 ? withNotes(typed, untyped) : typed;
  const [trust, withCode] = await Promise.all([
    trustIn(
      workspace,
      scripture,
      inDoubt.map(({ path }) => path),
    ),
    met.length > 0 ? workspace.scripture({ typedOnly: true }) : undefined,
  ]);
  return results.map((result) => {
    const criterion = met.includes(result) && withCode?.typedAt(result.path);
    const status = withCode && criterion ? stateOf(withCode, criterion) : result.status;
    return { ...result, status, ...trust(result.path) };
  });
}
