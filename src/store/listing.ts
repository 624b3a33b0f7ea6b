import { type Facts, typeOf } from "../notes/note.ts";
import { remembered } from "../notes/remember.ts";
import { keysPointedAt } from "../scripture/relations.ts";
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
  /** As `typeOf` gives them. */
  readonly types: string[];
  /** For each typed note, a Bloom filter of the files that its properties may point at. */
  readonly pointers: Uint8Array;
}

const BLOB = 40;

/** The bytes of a note's filter. With a dozen names in it, about one other name in a thousand passes. */
const FILTER = 32;

function blank(tree: Tree): Listing {
  const paths = notePaths(tree);
  const { length } = paths;
  return {
    tree,
    paths,
    stamps: new Int32Array(length),
    blobs: Buffer.alloc(length * BLOB),
    marks: new Float64Array(length),
    types: paths.map(() => ""),
    pointers: new Uint8Array(length * FILTER),
  };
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

/** The four bits of a filter that stand for a name. */
const bitsOf = remembered((key) => [0, 8, 16, 24].map((shift) => (markOf(`${key}\n`) >>> shift) & 255));

export function setEntry(listing: Listing, at: number, blob: string, facts: Facts): void {
  listing.blobs.write(blob.padEnd(BLOB), at * BLOB, BLOB, "latin1");
  listing.marks[at] = markOf(blob + (listing.paths[at] as string));
  listing.types[at] = typeOf(facts);
  const filter = listing.pointers.subarray(at * FILTER, (at + 1) * FILTER).fill(0);
  for (const key of typeOf(facts) ? keysPointedAt(facts) : [])
    for (const bit of bitsOf(key)) (filter[bit >> 3] as number) |= 1 << (bit & 7);
}

/** A note of the working tree, with all that is known of it without its facts. */
export class ListedNote implements BlobAt {
  readonly path: string;
  readonly type: string;

  constructor(
    private readonly listing: Listing,
    private readonly at: number,
  ) {
    this.path = listing.paths[at] as string;
    this.type = listing.types[at] as string;
  }

  get blob(): string {
    return entryAt(this.listing, this.at).blob;
  }

  mayPointAt(key: string): boolean {
    for (const bit of bitsOf(key))
      if (!((this.listing.pointers[this.at * FILTER + (bit >> 3)] as number) & (1 << (bit & 7))))
        return false;
    return true;
  }
}

/** A listing of a newer tree, to be written to. Notes that are still there keep what was known of them. */
export function carriedOver(old: Listing, tree: Tree): Listing {
  if (tree === old.tree) {
    const { stamps, blobs, marks, types, pointers } = old;
    return {
      ...old,
      stamps: stamps.slice(),
      blobs: Buffer.from(blobs),
      marks: marks.slice(),
      types: types.slice(),
      pointers: pointers.slice(),
    };
  }
  const listing = blank(tree);
  const places = placesAmong(listing.paths, old.paths);
  // Copied in runs, since nearly all notes keep their neighbours.
  for (let to = 0, length; to < places.length; to += length) {
    const from = places[to] as number;
    length = 1;
    if (from < 0) continue;
    while (places[to + length] === from + length) length++;
    for (const list of ["stamps", "blobs", "marks", "pointers"] as const) {
      const width = old[list].length / old.paths.length;
      listing[list].set(old[list].subarray(from * width, (from + length) * width), to * width);
    }
    for (let nth = 0; nth < length; nth++) listing.types[to + nth] = old.types[from + nth] as string;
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
  const saved = database.json<Pick<Listing, "tree" | "types">>(
    "SELECT bytes FROM saved WHERE name = 'texts'",
  );
  if (!saved) return NO_LISTING;
  const bytes = (name: string) => savedBytes(database, name) as ArrayBuffer;
  return {
    ...saved,
    paths: notePaths(saved.tree),
    stamps: new Int32Array(bytes("stamps")),
    blobs: Buffer.from(bytes("blobs")),
    marks: new Float64Array(bytes("marks")),
    pointers: new Uint8Array(bytes("pointers")),
  };
}

export function saveListing(
  database: Database,
  { tree, types, stamps, blobs, marks, pointers }: Listing,
): void {
  save(database, { texts: Buffer.from(JSON.stringify({ tree, types })), stamps, blobs, marks, pointers });
}
