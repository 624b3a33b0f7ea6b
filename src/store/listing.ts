import type { BlobAt } from "../workspace/note-cache.ts";
import type { Database } from "./database.ts";
import { notePaths, type Tree } from "./folders.ts";
import { placesAmong, save, savedBytes } from "./saved.ts";

/** What the disk held. The lists run parallel to `paths`, and are kept as bytes so that reading them is no work. */
export interface Listing {
  readonly tree: Tree;
  readonly paths: readonly string[];
  readonly stamps: Int32Array;
  /** Blob ids, one after the other. */
  readonly blobs: Buffer;
  /** A number that stands for a note's path and text. */
  readonly marks: Float64Array;
  /** 1 for a note with a `type` property. */
  readonly typed: Uint8Array;
}

const BLOB = 40;

function blank(tree: Tree): Listing {
  const paths = notePaths(tree);
  const { length } = paths;
  const [stamps, marks, typed] = [new Int32Array(length), new Float64Array(length), new Uint8Array(length)];
  return { tree, paths, stamps, marks, typed, blobs: Buffer.alloc(length * BLOB) };
}

export const NO_LISTING = blank({ folders: [], ignored: [], rules: [] });

export const entryAt = ({ paths, blobs }: Listing, at: number): BlobAt => ({
  path: paths[at] as string,
  blob: blobs.toString("latin1", at * BLOB, (at + 1) * BLOB).trimEnd(),
});

/** A 53-bit hash, which a double holds exactly. */
function markOf(text: string): number {
  let [low, high] = [1, 2];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ (low >>> 15) ^ text.charCodeAt(at), 0x9e3779b1);
    high = Math.imul(high ^ (high >>> 13) ^ text.charCodeAt(at), 0x85ebca6b);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

export function setEntry(listing: Listing, at: number, blob: string, isTyped: boolean): void {
  listing.blobs.write(blob.padEnd(BLOB), at * BLOB, BLOB, "latin1");
  listing.marks[at] = markOf(blob + (listing.paths[at] as string));
  listing.typed[at] = Number(isTyped);
}

/** A listing of a newer tree, to be written to. Notes that are still there keep what was known of them. */
export function carriedOver(old: Listing, tree: Tree): Listing {
  if (tree === old.tree) {
    const [stamps, marks, typed] = [old.stamps.slice(), old.marks.slice(), old.typed.slice()];
    return { ...old, stamps, marks, typed, blobs: Buffer.from(old.blobs) };
  }
  const listing = blank(tree);
  const places = placesAmong(listing.paths, old.paths);
  // Copied in runs, since nearly all notes keep their neighbours.
  for (let to = 0, length; to < places.length; to += length) {
    const from = places[to] as number;
    length = 1;
    if (from < 0) continue;
    while (places[to + length] === from + length) length++;
    for (const list of ["stamps", "marks", "typed"] as const) {
      listing[list].set(old[list].subarray(from, from + length), to);
    }
    old.blobs.copy(listing.blobs, to * BLOB, from * BLOB, (from + length) * BLOB);
  }
  return listing;
}

/** The notes of `old` that have since changed, moved or been deleted. */
export function entriesGone(old: Listing, now: Listing): BlobAt[] {
  const gone: BlobAt[] = [];
  placesAmong(old.marks, now.marks).forEach((place, at) => {
    if (place < 0) gone.push(entryAt(old, at));
  });
  return gone;
}

export function readListing(database: Database): Listing {
  const tree = database.json<Tree>("SELECT bytes FROM saved WHERE name = 'tree'");
  if (!tree) return NO_LISTING;
  const bytes = (name: string) => savedBytes(database, name) as ArrayBuffer;
  return {
    tree,
    paths: notePaths(tree),
    stamps: new Int32Array(bytes("stamps")),
    blobs: Buffer.from(bytes("blobs")),
    marks: new Float64Array(bytes("marks")),
    typed: new Uint8Array(bytes("typed")),
  };
}

export function saveListing(database: Database, { tree, stamps, blobs, marks, typed }: Listing): void {
  save(database, { tree: Buffer.from(JSON.stringify(tree)), stamps, blobs, marks, typed });
}
