import { type Facts, typeOf } from "../notes/note.ts";
import { type BlobAt, factsKey } from "../workspace/note-cache.ts";
import type { CacheDatabase } from "./cache-database.ts";
import { entryAt, readListing } from "./listing.ts";
import { SAVED_TABLE } from "./saved.ts";

/** Notes' facts by blob id, beside the listing of the working tree. */
export const FACT_TABLES = `${SAVED_TABLE}
  CREATE TABLE facts (key TEXT NOT NULL UNIQUE, type TEXT NOT NULL, json TEXT NOT NULL);
  CREATE INDEX types ON facts (key, type);`;

/** Facts that are kept beyond those in use: of HEAD, of git's index and of other branches. */
const SPARE = 500;

/** `list` gathers a column, as JSON, from each of the rows that are `wanted`. */
const stored =
  <Value>(list: string) =>
  (cache: CacheDatabase, files: readonly BlobAt[]): (Value | null)[] =>
    cache.read((database) =>
      database.json<Value[]>(
        `SELECT ${list} FROM json_each(?) AS wanted`,
        JSON.stringify(files.map(factsKey)),
      ),
    ) ?? [];

/** In order. Null, or nothing, for those that the store lacks. */
export const storedFacts = stored<Facts>(
  "'[' || group_concat(ifnull((SELECT json FROM facts WHERE facts.key = wanted.value), 'null')) || ']'",
);

/** The same for their types alone, which the index holds. */
export const storedTypes = stored<string>(
  "json_group_array((SELECT type FROM facts INDEXED BY types WHERE facts.key = wanted.value))",
);

export function saveFacts(cache: CacheDatabase, byKey: ReadonlyMap<string, Facts>): void {
  cache.write((database) => {
    for (const [key, facts] of byKey)
      database.run("REPLACE INTO facts VALUES (?, ?, ?)", key, typeOf(facts), JSON.stringify(facts));
  });
}

/** Deletes the oldest facts, if there are many that neither the working tree nor `wanted` needs. */
export function pruneFacts(cache: CacheDatabase, wanted: readonly BlobAt[]): boolean {
  // The listing's `stamps` has four bytes for each note of the working tree.
  const sql =
    "SELECT (SELECT count(*) FROM facts) - ifnull((SELECT length(bytes) / 4 FROM saved WHERE name = 'stamps'), 0)";
  const surplus = cache.read((database) => database.json<number>(sql)) ?? 0;
  if (surplus <= wanted.length + 2 * SPARE) return false;
  cache.write((database) => {
    const listing = readListing(database);
    const live = [...wanted, ...listing.paths.map((_, at) => entryAt(listing, at))];
    database.run(
      `DELETE FROM facts WHERE rowid IN (
        SELECT rowid FROM facts WHERE key NOT IN (SELECT value FROM json_each(?))
        ORDER BY rowid DESC LIMIT -1 OFFSET ${SPARE})`,
      JSON.stringify(live.map(factsKey)),
    );
  });
  return true;
}
