import { join } from "node:path";
import { type Facts, type Note, unreadFacts } from "../notes/note.ts";
import type { Parser } from "../notes/read.ts";
import { type BlobAt, factsKey, type NoteCache } from "../workspace/note-cache.ts";
import type { Place } from "../workspace/place.ts";
import { type CacheDatabase, openCacheDatabase } from "./cache-database.ts";
import { deferring, type TypedFile } from "./deferred.ts";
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
  /** The notes of files in the working tree. */
  readonly notesOf: (files: readonly BlobAt[]) => Note[];
  /** The same, but each is fetched only if it is used. */
  readonly standIns: (files: readonly TypedFile[]) => Note[];
  /** Call it for files that changed or went. A deferred note falls back on its file, so it must not outlive that. */
  readonly forget: (files: readonly BlobAt[]) => void;
  /** Deletes the oldest facts, once there are many that neither the working tree nor `wanted` needs. */
  readonly prune: (wanted?: readonly BlobAt[]) => void;
}

/** Only calling it loads the native code, which a command that parses nothing does without. */
export const parser: Parser = (markdown) => satteriParser(markdown);

const unreadable = (cause: string): Facts => unreadFacts(`This note could not be read: ${cause}.`);

/** `readNoteFile` puts the cause in the place of the blob id. */
const whyUnread = ({ blob }: BlobAt): string | undefined =>
  blob.startsWith("!") ? blob.slice(1) : undefined;

const noteOf = ({ path }: BlobAt, facts: Facts): Note => Object.assign(facts, { path });

/** A version of a note that is in memory, and the one that was there before it. */
interface Version {
  readonly file: BlobAt;
  readonly note: Note;
  readonly older?: Version;
}

const without = (version: Version | undefined, blob: string): Version | undefined =>
  version?.file.blob === blob
    ? without(version.older, blob)
    : version && { ...version, older: without(version.older, blob) };

/** Opening it reads nothing, and it never looks at the working tree unasked. */
export function openNoteCache(place: Place): SqliteNoteCache {
  const database = openCacheDatabase(place, "facts", FACT_TABLES, 3000);
  /** By path. A note that is asked for twice is one object, so that two snapshots are quick to compare. */
  const known = new Map<string, Version | undefined>();

  function remember(file: BlobAt, note: Note): Note {
    known.set(file.path, { file, note, older: known.get(file.path) });
    return note;
  }

  function inMemory(file: BlobAt): Note | undefined {
    let version = known.get(file.path);
    while (version && version.file.blob !== file.blob) version = version.older;
    return version?.note;
  }

  /** Each file's note from the store, else undefined. */
  function stored(files: readonly BlobAt[]): (Note | undefined)[] {
    const all = files.length > 0 ? storedFacts(database, files) : [];
    return files.map((file, at) => {
      const cause = all[at] ? undefined : whyUnread(file);
      const facts = cause ? unreadable(cause) : all[at];
      return facts ? noteOf(file, facts) : undefined;
    });
  }

  /** `reread` serves for a note that the store has lost by the time that it is used. */
  function standIns(files: readonly TypedFile[], reread: (file: BlobAt) => Fetched): Note[] {
    const defer = deferring(stored, (file) => parse([reread(file)], [])[0] as Note);
    return files.map((file) => inMemory(file) ?? remember(file, defer(file)));
  }

  /** Each file's note from memory or the store, else undefined. */
  function recall(files: readonly BlobAt[]): (Note | undefined)[] {
    const notes = files.map(inMemory);
    const found = stored(files.filter((_, at) => !notes[at])).values();
    return files.map((file, at) => {
      const note = notes[at] ?? found.next().value;
      return note && !notes[at] ? remember({ path: file.path, blob: file.blob }, note) : note;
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
      return remember({ path: file.path, blob: file.blob }, { path: file.path, ...facts });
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
    forget: (files) => files.forEach(({ path, blob }) => known.set(path, without(known.get(path), blob))),
    learn(files) {
      const notes = recall(files);
      return isWhole(notes) ? notes : parse(files, notes);
    },
    standIns: (files) => standIns(files, asItIsNow),
    notesOf(files) {
      const notes = recall(files);
      if (isWhole(notes)) return notes;
      // The store has lost some since the listing was made.
      const current = files.map((file, at) => (notes[at] ? file : asItIsNow(file)));
      return parse(current, recall(current));
    },
    async notesAt(files, fetch, textNow) {
      if (textNow) {
        const unseen = files.filter((file) => !inMemory(file));
        const types = unseen.length > 0 ? storedTypes(database, unseen) : [];
        standIns(
          unseen.flatMap(({ path, blob }, at) =>
            typeof types[at] === "string" ? { path, blob, type: types[at] } : [],
          ),
          ({ path, blob }) => ({ path, blob, bytes: Buffer.from(textNow(blob)) }),
        );
      }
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
