// Notes that are fetched when they are first used.
import { deferredNote, type Note, type StandIn } from "../notes/note.ts";
import { remembered } from "../notes/remember.ts";
import type { BlobAt } from "../workspace/note-cache.ts";

/** A note's file, with what is known of it without its facts. */
export type TypedFile = BlobAt & Pick<StandIn, "type"> & Partial<Pick<StandIn, "mayPointAt">>;

const LARGEST_BATCH = 500;

/** Fetching one note alone costs as much as fetching this many more of a batch. */
const COST_OF_ONE = 16;

/** The deferred notes of one type, in order. */
interface Group {
  readonly all: Deferred[];
  readonly fetch: (wanted: Deferred) => Note;
}

class Deferred implements StandIn {
  readonly path: string;
  readonly type: string;
  readonly at: number;
  note?: Note;

  constructor(
    readonly file: TypedFile,
    private readonly group: Group,
  ) {
    this.path = file.path;
    this.type = file.type;
    this.at = group.all.push(this) - 1;
  }

  mayPointAt(key: string): boolean {
    return this.file.mayPointAt?.(key) ?? true;
  }

  read(): Note {
    return (this.note ??= this.group.fetch(this));
  }
}

/**
 * Gives a function that makes a stand-in for a file. A command that looks at a few notes fetches only those. One that
 * goes through a type in order, or has looked at many of its notes, fetches them in batches.
 */
export function deferring(
  stored: (files: readonly BlobAt[]) => (Note | undefined)[],
  whenLost: (file: BlobAt) => Note,
): (file: TypedFile) => Note {
  const groupOf = remembered((): Group => {
    const all: Deferred[] = [];
    let [fetches, size] = [0, 1];
    function fetch(wanted: Deferred): Note {
      const isMany = ++fetches * COST_OF_ONE > all.length;
      size = isMany ? LARGEST_BATCH : all[wanted.at - 1]?.note ? Math.min(8 * size, LARGEST_BATCH) : 1;
      const first = isMany ? wanted.at - (wanted.at % size) : wanted.at;
      const batch = all.slice(first, first + size).filter(({ note }) => !note);
      stored(batch.map(({ file }) => file)).forEach((note, at) => ((batch[at] as Deferred).note = note));
      return wanted.note ?? whenLost(wanted.file);
    }
    return { all, fetch };
  });
  return (file) => deferredNote(new Deferred(file, groupOf(file.type)));
}
