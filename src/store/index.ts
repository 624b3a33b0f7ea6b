import { join } from "node:path";
import type { Note } from "../notes/note.ts";
import { derived } from "../notes/remember.ts";
import type { BlobAt, NoteCache } from "../workspace/note-cache.ts";
import type { Place } from "../workspace/place.ts";
import type { Config } from "../scripture/config/config.ts";
import { type CacheDatabase, openCacheDatabase } from "./cache-database.ts";
import { otherPaths, readTree } from "./folders.ts";
import { openNoteCache } from "./note-cache.ts";
import {
  carriedOver,
  entriesGone,
  entryAt,
  ListedNote,
  type Listing,
  NO_LISTING,
  readListing,
  saveListing,
  setEntry,
} from "./listing.ts";
import { readNoteFile } from "./note-file.ts";
import { bytesOf } from "./saved.ts";
import { stampOf, UNSETTLED } from "./stamp.ts";

export type Progress = (done: number, total: number) => void;

/** The notes that the settings do not ignore, each with a number that depends on their paths alone. */
export interface Entries {
  readonly at: (number: number) => BlobAt;
  /** By number. Equal marks mean the same path and text. */
  readonly marks: Float64Array;
}

/** The working tree as of the last refresh. Lists are sorted by path. */
export interface NoteIndex extends NoteCache {
  /** Looks at the disk again. True if a file came, went or changed. */
  refresh(): Promise<boolean>;
  /** Every file that a link can lead to. */
  files(): readonly string[];
  /** Every note, and every folder in which one would be found, with its stamp. The root is "". */
  stamps(): { paths: string[]; stamps: number[] };
  /** All notes but those that the settings ignore. */
  notes(): Note[];
  /** Those of them with a `type` property. */
  typedNotes(): readonly Note[];
  noteAt(path: string): Note | undefined;
  close(): void;

  readonly place: Place;
  readonly config: Config;
  readonly progress?: Progress;
  entries(): Entries;
  notesOf(entries: readonly BlobAt[]): Note[];
  /** Opened and filled by the first search, so that other commands do not pay for it. */
  fullText(tables: string): CacheDatabase;
}

/** Notes are read in batches, which bounds memory, and leaves less for the next run if this one is cut short. */
export const BATCH = 400;

const same = (a: ArrayBufferView, b: ArrayBufferView): boolean => bytesOf(a).equals(bytesOf(b));

export async function openIndex(place: Place, config: Config, progress?: Progress): Promise<NoteIndex> {
  const noteCache = openNoteCache(place);
  const isIgnored =
    config.ignore.length > 0 ? (await import("../scripture/globs.ts")).globMatcher(config.ignore) : undefined;
  let listing = noteCache.database.read(readListing) ?? NO_LISTING;
  let fullText: CacheDatabase | undefined;

  /** Gives each note its present stamp, and returns those whose text may have changed. */
  function restamp({ paths, stamps }: Listing, now: number): number[] {
    const doubtful: number[] = [];
    const folder = `${place.vault}/`;
    for (let at = 0; at < paths.length; at++) {
      const stamp = stampOf(folder + (paths[at] as string), now);
      if (stamp === UNSETTLED || stamp !== stamps[at]) doubtful.push(at);
      stamps[at] = stamp;
    }
    return doubtful;
  }

  function reread(next: Listing, doubtful: readonly number[]): void {
    for (let done = 0; done < doubtful.length;) {
      const changed = doubtful.slice(done, (done += BATCH)).flatMap((at) => {
        const { path, blob } = entryAt(next, at);
        const file = { at, path, ...readNoteFile(join(place.vault, path)) };
        if (!file.bytes) next.stamps[at] = UNSETTLED;
        return file.blob === blob ? [] : [file];
      });
      const notes = noteCache.learn(changed);
      changed.forEach(({ at, blob }, nth) => setEntry(next, at, blob, notes[nth] as Note));
      if (doubtful.length > BATCH) progress?.(Math.min(done, doubtful.length), doubtful.length);
    }
  }

  async function refresh(): Promise<boolean> {
    const before = listing;
    const now = Date.now();
    const next = carriedOver(before, await readTree(place, before.tree, now));
    const doubtful = restamp(next, now);
    reread(next, doubtful);
    const [moved, edited] = [next.tree !== before.tree, !same(next.marks, before.marks)];
    if (!moved && !edited && same(next.stamps, before.stamps)) return false;
    listing = next;
    noteCache.database.write((database) => saveListing(database, next));
    if (edited) {
      noteCache.forget(entriesGone(before, next));
      noteCache.prune();
    }
    return edited || (moved && otherPaths(next.tree).join("\0") !== otherPaths(before.tree).join("\0"));
  }

  /** Places in the listing. */
  const shown = ({ paths }: Listing): number[] =>
    paths.map((_, at) => at).filter((at) => !isIgnored?.(paths[at] as string));

  function entries(): Entries {
    const now = listing;
    if (!isIgnored) return { at: (number) => entryAt(now, number), marks: now.marks };
    const places = shown(now);
    return {
      at: (number) => entryAt(now, places[number] as number),
      marks: new Float64Array(places.map((at) => now.marks[at] as number)),
    };
  }

  const notesIn = (now: Listing, places: number[]): Note[] =>
    noteCache.standIns(
      places.map((at) => new ListedNote(now, at)).sort((a, b) => (a.path < b.path ? -1 : 1)),
    );
  const files = derived((now: Listing) => now.paths.concat(otherPaths(now.tree)).sort());
  const typedNotes = derived((now: Listing) =>
    notesIn(
      now,
      shown(now).filter((at) => now.types[at]),
    ),
  );

  await refresh();
  return {
    place,
    config,
    progress,
    refresh,
    entries,
    notesOf: noteCache.notesOf,
    parser: noteCache.parser,
    notesAt: (...call) => noteCache.notesAt(...call),
    files: () => files(listing),
    stamps: () => ({
      paths: listing.tree.folders.map(({ path }) => path).concat(listing.paths),
      stamps: listing.tree.folders.map(({ stamp }) => stamp).concat(Array.from(listing.stamps)),
    }),
    notes: () => notesIn(listing, shown(listing)),
    typedNotes: () => typedNotes(listing),
    noteAt: (path) =>
      notesIn(
        listing,
        [listing.paths.indexOf(path)].filter((at) => at >= 0),
      )[0],
    fullText: (tables) => (fullText ??= openCacheDatabase(place, "text", tables, 120_000)),
    close() {
      noteCache.database.close();
      fullText?.close();
    },
  };
}
