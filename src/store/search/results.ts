import { idOf, type Note, propertyOf, textsOf, titleOf } from "../../notes/note.ts";
import type { SearchResult } from "../../reports/search.ts";
import { standingOf } from "../../scripture/relations.ts";
import type { NoteIndex } from "../index.ts";
import type { FullText } from "./full-text.ts";
import type { Ranking } from "./rank.ts";
import type { NumberedNotes } from "./numbered-notes.ts";
import { excerpts } from "./snippets.ts";

/** One search's view of the vault. */
export interface Context {
  readonly index: NoteIndex;
  readonly text: FullText;
  readonly numbered: NumberedNotes;
  readonly ranking: Ranking;
}

/** The note's row that matches best, counted from its first. One that holds a required phrase comes before all. */
function bestRow(
  { text, ranking }: Context,
  note: number,
  favoured: ReadonlySet<number>,
): number | undefined {
  const start = text.starts[note] ?? 0;
  let best = { row: undefined as number | undefined, score: 0 };
  ranking.rowScores.subarray(start, start + (text.counts[note] ?? 0)).forEach((plain, row) => {
    const score = plain * (favoured.has(start + row) ? 1000 : 1);
    if (score > best.score) best = { row, score };
  });
  return best.row;
}

export function resultsOf(
  context: Context,
  numbers: readonly number[],
  favoured = new Set<number>(),
): SearchResult[] {
  const { index, text, numbered, ranking } = context;
  const notes = numbered.notes(numbers);
  const scripture = numbered.scriptureOf(notes);
  const hits = numbers.map((number, at) => ({
    note: notes[at] as Note,
    row: bestRow(context, number, favoured),
  }));
  return excerpts(index, text, ranking.clues, hits).map(({ heading, line, snippet }, at) => {
    const note = notes[at] as Note;
    const typed = scripture.typedAt(note.path);
    const later = numbered.successors(scripture, note).map((next) => idOf(numbered.pathOf(next)));
    return {
      id: idOf(note.path),
      path: note.path,
      type: typed?.type ?? textsOf(propertyOf(note, "type"))[0] ?? null,
      title: titleOf(note),
      heading: heading || null,
      line,
      snippet,
      status: (typed && standingOf(scripture, typed)) || undefined,
      supersededBy: later.length > 0 ? later : undefined,
    };
  });
}
