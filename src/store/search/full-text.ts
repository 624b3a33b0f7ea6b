import { derived } from "../../notes/remember.ts";
import { type Database, IN_MEMORY, openDatabase } from "../database.ts";
import type { Entries, NoteIndex } from "../index.ts";
import { type Catalog, currentCatalog, TABLES, TOKENIZER, updateCatalog } from "./catalog.ts";

/** An occurrence is one number: its row times this, plus its word's place in the row. */
export const ROW = 4096;
const OCCURRENCE = `doc * ${ROW} + min(offset, ${ROW - 1})`;

/** The full text at one moment. A term is a word as the index holds it: stemmed. */
export interface FullText extends Catalog {
  readonly entry: Entries["at"];
  /** In ascending order. */
  occurrences(term: string): number[];
  /** Those of the terms that start with this one. */
  completions(term: string): number[];
  /** How many rows hold a term. */
  frequency(term: string): number;
  /** The rows that hold one of these runs of words. */
  rowsWith(runs: readonly (readonly string[])[]): number[];
  /** The terms of texts that are not in the index. */
  termsOf(texts: readonly string[]): string[][];
}

const SCRATCH = `
  CREATE VIRTUAL TABLE IF NOT EXISTS temp.scratch
    USING fts5(words, content = '', columnsize = 0, tokenize = '${TOKENIZER}');
  CREATE VIRTUAL TABLE IF NOT EXISTS temp.scratch_terms USING fts5vocab(scratch, instance);
  INSERT INTO scratch (scratch) VALUES ('delete-all');`;

function fullText(database: Database, entries: Entries, catalog: Catalog): FullText {
  const list = <Item>(item: string, from: string, ...values: string[]): Item[] =>
    database.json(`SELECT json_group_array(${item}) FROM ${from}`, ...values) ?? [];
  return {
    ...catalog,
    entry: entries.at,
    occurrences: (term) => list(OCCURRENCE, "occurrences WHERE term = ?", term),
    completions: (term) =>
      list<number>(OCCURRENCE, "occurrences WHERE term > ? AND term < ?", term, `${term}\u{10ffff}`).sort(
        (a, b) => a - b,
      ),
    frequency: (term) => list<number>("doc", "terms WHERE term = ?", term)[0] ?? 0,
    rowsWith: (runs) =>
      runs.length === 0
        ? []
        : list("rowid", "text WHERE text MATCH ?", runs.map((words) => `"${words.join(" ")}"`).join(" OR ")),
    termsOf(texts) {
      database.exec(SCRATCH);
      database.run(
        "INSERT INTO scratch (rowid, words) SELECT key, value FROM json_each(?)",
        JSON.stringify(texts),
      );
      const terms = texts.map((): string[] => []);
      for (const [at, place, term] of list<[number, number, string]>(
        "json_array(doc, offset, term)",
        "scratch_terms",
      )) {
        (terms[at] as string[])[place] = term;
      }
      return terms;
    },
  };
}

/** For when the disk will not serve. It lasts as long as the index, so a server fills it once. */
const inMemory = derived<NoteIndex, Database>(() => {
  const database = openDatabase(IN_MEMORY, { wal: false });
  database.exec(TABLES);
  return database;
});

/** Runs `work` on the full text of the notes as the index last saw them. It may run more than once. */
export async function withFullText<Result extends object>(
  index: NoteIndex,
  work: (text: FullText) => Result,
): Promise<Result> {
  const [cache, entries] = [index.fullText(TABLES), index.entries()];
  const answer = cache.read((database) => {
    const catalog = currentCatalog(database, entries);
    return catalog && work(fullText(database, entries, catalog));
  });
  if (answer) return answer;

  const { readNoteFile } = await import("../note-file.ts");
  // One transaction, so that a process with another view of the vault cannot come between.
  function updated(database: Database): Result {
    const catalog =
      currentCatalog(database, entries) ?? updateCatalog(database, index, entries, readNoteFile);
    return work(fullText(database, entries, catalog));
  }
  return cache.write(updated) ?? inMemory(index).transaction(() => updated(inMemory(index)));
}
