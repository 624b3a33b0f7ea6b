// A transcript has one JSON entry on each line, and grows to many megabytes while the client writes it.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { tryOr } from "../errors.ts";

/** How many bytes from the end are read, in turn. The first is nearly always enough, and the last bounds the cost. */
const TAIL_SIZES = [32_000, 256_000, 4_000_000];

export function sizeOf(path = ""): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? stats.size : 0;
}

export function bytesBetween(path: string, start: number, end: number): Buffer {
  const [file, bytes] = [openSync(path, "r"), Buffer.alloc(end - start)];
  try {
    readSync(file, bytes, 0, bytes.length, start);
    return bytes;
  } finally {
    closeSync(file);
  }
}

/** Undefined for a line that the client is still writing. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- only the caller knows the entry
export function parseEntry<Entry>(line: string): Entry | undefined {
  return tryOr(null, () => JSON.parse(line) as Entry | null) ?? undefined;
}

/** The entries, the last first. */
export function* entriesBackwards<Entry>(path = ""): Generator<Entry> {
  const size = sizeOf(path);
  let end = size;
  for (const start of TAIL_SIZES.map((tail) => Math.max(0, size - tail))) {
    if (end <= start) continue;
    const bytes = bytesBetween(path, start, end);
    while (end > start) {
      const before = bytes.lastIndexOf("\n", end - start - 1);
      if (before < 0 && start > 0) break;
      const entry = parseEntry<Entry>(bytes.toString("utf8", before + 1, end - start));
      end = start + before;
      if (entry) yield entry;
    }
  }
}
