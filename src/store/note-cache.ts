import { join } from "node:path";
import { addTo } from "../notes/group.ts";
import { deferredNote, type Facts, type Note, type StandIn, unreadFacts } from "../notes/note.ts";
import type { Parser } from "../notes/read.ts";
import { remembered } from "../notes/remember.ts";
import { type BlobAt, factsKey, type NoteCache } from "../workspace/note-cache.ts";
import type { Place } from "../workspace/place.ts";
import { type CacheDatabase, openCacheDatabase } from "./cache-database.ts";
import { FACT_TABLES, pruneFacts, saveFacts, storedFacts, storedTypes } from "./facts.ts";
import { readNoteFile } from "./note-file.ts";
import { factsOf } from "./reader.ts";
import { satteriParser } from "./satteri.ts";

type Fetched = BlobAt & { readonly bytes?: Buffer };

/** Notes' facts by blob id, which serve the working tree, git's index and every commit alike. */
export interface SqliteNoteCache extends NoteCache {
  readonly database: CacheDatabase;
  /** The notes of files that were just read. Only those that were never seen are parsed. */
  readonly learn: (files: readonly Fetched[]) => Note[];
  /** The notes of files in the working tree. With `defer`, each is fetched only if it is used. */
  readonly notesOf: (files: readonly BlobAt[], defer?: boolean) => Note[];
  /** Call it for files that changed or went. A deferred note falls back on its file, so it must not outlive that. */
  readonly forget: (files: readonly BlobAt[]) => void;
  /** Deletes the oldest facts, once there are many that neither the working tree nor `wanted` needs. */
  readonly prune: (wanted?: readonly BlobAt[]) => void;
}

/** A command that has used this many deferred notes of a type will use them all, so the rest come in batches. */
const FEW = 8;
const BATCH = 500;

/** Only calling it loads the native code, which a command that parses nothing does without. */
export const parser: Parser = (markdown) => satteriParser(markdown);

const unreadable = (cause: string): Facts => unreadFacts(`This note could not be read: ${cause}.`);

/** `readNoteFile` puts the cause in the place of the blob id. */
const whyUnread = ({ blob }: BlobAt): string | undefined =>
  blob.startsWith("!") ? blob.slice(1) : undefined;

const noteOf = ({ path }: BlobAt, facts: Facts): Note => Object.assign(facts, { path });

/** A note that is fetched when it is first used, with those of its type once several have been. */
class Deferred implements StandIn {
  readonly path: string;
  note?: Note;

  constructor(
    readonly file: BlobAt,
    readonly type: string,
    readonly at: number,
    private readonly fetch: (wanted: Deferred) => Note,
  ) {
    this.path = file.path;
  }

  read(): Note {
    return (this.note ??= this.fetch(this));
  }
}

/** Opening it reads nothing, and it never looks at the working tree unasked. */
export function openNoteCache(place: Place): SqliteNoteCache {
  const database = openCacheDatabase(place, "facts", FACT_TABLES, 3000);
  /** By key. A note that is asked for twice is one object, so that two snapshots are quick to compare. */
  const known = new Map<string, Note[]>();

  function remember(file: BlobAt, note: Note): Note {
    addTo(known, factsKey(file), note);
    return note;
  }

  const inMemory = (file: BlobAt): Note | undefined =>
    known.get(factsKey(file))?.find(({ path }) => path === file.path);

  /** Stands in for those of the files that the store has. `reread` serves if it then loses one. */
  function defer(all: readonly BlobAt[], reread: (file: BlobAt) => Fetched): void {
    const files = all.filter((file) => !inMemory(file));
    if (files.length <= FEW) return;
    const ofType = remembered(() => ({ all: [] as Deferred[], fetches: 0 }));
    function fetch(wanted: Deferred): Note {
      const alike = ofType(wanted.type);
      const first = wanted.at - (wanted.at % BATCH);
      const batch = ++alike.fetches > FEW ? alike.all.slice(first, first + BATCH) : [wanted];
      const stored = storedFacts(
        database,
        batch.map(({ file }) => file),
      );
      batch.forEach((one, at) => stored[at] && (one.note ??= noteOf(one.file, stored[at])));
      return wanted.note ?? (parse([reread(wanted.file)], [])[0] as Note);
    }
    storedTypes(database, files).forEach((type, at) => {
      if (type === null) return;
      const [file, alike] = [files[at] as BlobAt, ofType(type).all];
      const standIn = new Deferred(file, type, alike.length, fetch);
      alike.push(standIn);
      remember(file, deferredNote(standIn));
    });
  }

  /** Each file's note from memory or the store, else undefined. */
  function recall(files: readonly BlobAt[]): (Note | undefined)[] {
    const notes = files.map(inMemory);
    const missing = files.filter((_, at) => !notes[at]);
    if (missing.length === 0) return notes;
    const stored = storedFacts(database, missing);
    let next = 0;
    return files.map((file, at) => {
      if (notes[at]) return notes[at];
      const cause = whyUnread(file);
      const facts = stored[next++] ?? (cause && unreadable(cause));
      return facts ? remember(file, noteOf(file, facts)) : undefined;
    });
  }

  /** Fills the gaps in `notes`. */
  function parse(files: readonly Fetched[], notes: readonly (Note | undefined)[]): Note[] {
    const learnt = new Map<string, Facts>();
    const all = files.map((file, at) => {
      if (notes[at]) return notes[at];
      if (!file.bytes) return noteOf(file, unreadable("its text is gone"));
      const facts = learnt.get(factsKey(file)) ?? factsOf(file.path, file.bytes);
      learnt.set(factsKey(file), facts);
      return remember(file, noteOf(file, { ...facts }));
    });
    saveFacts(database, learnt);
    return all;
  }

  const isWhole = (notes: (Note | undefined)[]): notes is Note[] => !notes.includes(undefined);

  const asItIsNow = ({ path }: BlobAt): Fetched => ({
    path,
    ...readNoteFile(join(place.vault, path)),
  });

  function prune(wanted: readonly BlobAt[] = []): void {
    if (pruneFacts(database, wanted)) known.clear();
  }

  return {
    database,
    parser,
    prune,
    forget: (files) => files.forEach((file) => known.delete(factsKey(file))),
    learn(files) {
      const notes = recall(files);
      return isWhole(notes) ? notes : parse(files, notes);
    },
    notesOf(files, isDeferred) {
      if (isDeferred) defer(files, asItIsNow);
      const notes = recall(files);
      if (isWhole(notes)) return notes;
      // The store has lost some since the listing was made.
      const current = files.map((file, at) => (notes[at] ? file : asItIsNow(file)));
      return parse(current, recall(current));
    },
    async notesAt(files, fetch, textNow) {
      if (textNow) defer(files, (file) => ({ ...file, bytes: Buffer.from(textNow(file.blob)) }));
      const notes = recall(files);
      if (isWhole(notes)) return notes;
      const fetched = await fetch([...new Set(files.filter((_, at) => !notes[at]).map(({ blob }) => blob))]);
      const withBytes = files.map((file) => ({ ...file, bytes: fetched.get(file.blob) }));
      const all = parse(withBytes, notes);
      prune(files);
      return all;
    },
  };
}
