import { sumOf } from "../../notes/group.ts";
import { join } from "node:path";
import type { Note } from "../../notes/note.ts";
import type { Database } from "../database.ts";
import { BATCH, type Entries, type NoteIndex } from "../index.ts";
import { readNoteFile } from "../note-file.ts";
import { bytesOf, placesAmong, save, SAVED_TABLE, savedBytes } from "../saved.ts";
import { rowsOf } from "./passages.ts";

export const TOKENIZER = "porter ascii";

export const TEXT_TABLES = `${SAVED_TABLE}
  CREATE VIRTUAL TABLE text USING fts5(words, content = '', contentless_delete = 1, tokenize = '${TOKENIZER}');
  CREATE VIRTUAL TABLE occurrences USING fts5vocab(text, instance);
  CREATE VIRTUAL TABLE terms USING fts5vocab(text, row);`;

/**
 * Which rows of the full-text table belong to which note. Notes are numbered as in `NoteIndex.entries`. Ranking takes
 * its lengths from here, as FTS5's own totals drift when rows are deleted.
 */
export interface Catalog {
  /** By note: its first row, its number of rows, and its length in characters. */
  readonly starts: Int32Array;
  readonly counts: Int32Array;
  readonly lengths: Int32Array;
  /** By row: its note, and its length. */
  readonly owners: Int32Array;
  readonly sizes: Int32Array;
}

const marksIn = (database: Database) => new Float64Array(savedBytes(database, "marks") ?? new ArrayBuffer(0));

function readCatalog(database: Database): Catalog {
  const list = (name: keyof Catalog) => new Int32Array(savedBytes(database, name) ?? new ArrayBuffer(0));
  return {
    starts: list("starts"),
    counts: list("counts"),
    lengths: list("lengths"),
    owners: list("owners"),
    sizes: list("sizes"),
  };
}

/** The saved catalog, if it was made from exactly these notes. */
export const currentCatalog = (database: Database, { marks }: Entries): Catalog | undefined =>
  bytesOf(marksIn(database)).equals(bytesOf(marks)) ? readCatalog(database) : undefined;

export function sum(list: Int32Array): number {
  let total = 0;
  for (let at = 0; at < list.length; at++) total += list[at] as number;
  return total;
}

/** Rows are never reused, so after very many edits the lists by row are mostly gaps. */
const isSparse = ({ sizes, counts }: Catalog): boolean => sizes.length > 5000 + 2 * sum(counts);

/** Brings the full text up to date with the entries. Call it in a transaction. */
export function updateCatalog(database: Database, index: NoteIndex, entries: Entries): Catalog {
  if (isSparse(readCatalog(database))) {
    database.exec("INSERT INTO text (text) VALUES ('delete-all'); DELETE FROM saved");
  }
  const old = readCatalog(database);
  const marks = entries.marks.slice();
  const places = placesAmong(marks, marksIn(database));
  const byNote = () => new Int32Array(marks.length);
  const [starts, counts, lengths] = [byNote(), byNote(), byNote()];
  const fresh: number[] = [];
  for (let note = 0; note < places.length; note++) {
    const was = places[note] as number;
    if (was < 0) fresh.push(note);
    else {
      starts[note] = old.starts[was] as number;
      counts[note] = old.counts[was] as number;
      lengths[note] = old.lengths[was] as number;
      old.counts[was] = 0;
    }
  }
  // The old counts that are left are of notes that changed or went.
  for (let was = 0; was < old.counts.length; was++) {
    for (let row = 0; row < (old.counts[was] as number); row++) {
      database.run("DELETE FROM text WHERE rowid = ?", (old.starts[was] as number) + row);
    }
  }

  const added: number[] = [];
  function add(number: number, note: Note): void {
    const { blob, bytes } = readNoteFile(join(index.place.vault, note.path));
    // The file changed since the refresh: its rows serve this search, and the next one makes them again.
    if (blob !== entries.at(number).blob) marks[number] = -1;
    const rows = rowsOf(note, bytes?.toString() ?? "");
    starts[number] = old.sizes.length + added.length;
    counts[number] = rows.length;
    lengths[number] = sumOf(rows, ({ size }) => size);
    for (const { text, size } of rows) {
      database.run("INSERT INTO text (rowid, words) VALUES (?, ?)", old.sizes.length + added.length, text);
      added.push(size);
    }
  }
  for (let done = 0; done < fresh.length;) {
    const batch = fresh.slice(done, (done += BATCH));
    index.notesOf(batch.map(entries.at)).forEach((note, at) => add(batch[at] as number, note));
    if (fresh.length > BATCH) index.progress?.(Math.min(done, fresh.length), fresh.length);
  }

  const sizes = new Int32Array(old.sizes.length + added.length);
  sizes.set(old.sizes);
  sizes.set(added, old.sizes.length);
  const owners = new Int32Array(sizes.length);
  owners.set(old.owners);
  for (let note = 0; note < places.length; note++) {
    if (places[note] !== note)
      owners.fill(note, starts[note], (starts[note] as number) + (counts[note] as number));
  }
  const catalog = { starts, counts, lengths, owners, sizes };
  save(database, { ...catalog, marks });
  return catalog;
}
