import { derived } from "../../notes/remember.ts";
import { type Database, IN_MEMORY, openDatabase } from "../database.ts";
import type { Entries, NoteIndex } from "../index.ts";
import { type Catalog, currentCatalog, TEXT_TABLES, TOKENIZER, updateCatalog } from "./catalog.ts";

/** An occurrence is one number: its row times this, plus its word's place in the row. */
export const ROW = 4096;
const OCCURRENCE = `doc * ${ROW} + min(offset, ${ROW - 1})`;

/** The full text at one moment. The index holds each word as its stem: `expir` for "expired". */
export interface FullText extends Catalog {
  readonly entry: Entries["at"];
  /** Where a stem occurs, in ascending order. */
  occurrences(stem: string): number[];
  /** Where the longer stems that start with this one occur. */
  completions(stem: string): number[];
  /** How many rows hold a stem. */
  frequency(stem: string): number;
  /** The property keys that notes have, with hyphens between their words. */
  propertyKeys(): string[];
  /** The rows that hold one of these runs of words. */
  rowsWith(runs: readonly (readonly string[])[]): number[];
  /** The stems of the words of texts that are not in the index. */
  stemsOf(texts: readonly string[]): string[][];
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
    occurrences: (stem) => list(OCCURRENCE, "occurrences WHERE term = ?", stem),
    completions: (stem) =>
      list<number>(OCCURRENCE, "occurrences WHERE term > ? AND term < ?", stem, `${stem}\u{10ffff}`).sort(
        (a, b) => a - b,
      ),
    frequency: (stem) => list<number>("doc", "terms WHERE term = ?", stem)[0] ?? 0,
    propertyKeys: () =>
      list<string>("term", "terms WHERE term > ? AND term < ?", "§key§", "§key§\u{10ffff}").map((token) =>
        token.split("§").slice(2, -1).join("-"),
      ),
    rowsWith: (runs) =>
      runs.length === 0
        ? []
        : list("rowid", "text WHERE text MATCH ?", runs.map((words) => `"${words.join(" ")}"`).join(" OR ")),
    stemsOf(texts) {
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

/** Used when the index cannot be written to disk. It lasts as long as the index, so a server fills it once. */
const inMemory = derived<NoteIndex, Database>(() => {
  const database = openDatabase(IN_MEMORY, { wal: false });
  database.exec(TEXT_TABLES);
  return database;
});

/** Runs `work` on the full text of the notes as the index last saw them. It may run more than once. */
export function withFullText<Result extends object>(
  index: NoteIndex,
  work: (text: FullText) => Result,
): Result {
  const [cache, entries] = [index.fullText(TEXT_TABLES), index.entries()];
  const answer = cache.read((database) => {
    const catalog = currentCatalog(database, entries);
    return catalog && work(fullText(database, entries, catalog));
  });
  if (answer) return answer;

  // One transaction, so that a process with another view of the vault cannot come between.
  function updated(database: Database): Result {
    const catalog = currentCatalog(database, entries) ?? updateCatalog(database, index, entries);
    return work(fullText(database, entries, catalog));
  }
  return cache.write(updated) ?? inMemory(index).transaction(() => updated(inMemory(index)));
}
