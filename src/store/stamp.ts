import { statSync } from "node:fs";

/** The stamp of a file that must be looked at again, whatever its stat data says. */
export const UNSETTLED = 0;

interface FileSystemBinding {
  stat(path: string, bigint: false, callback: undefined, mustExist: false): Float64Array | undefined;
}

/**
 * Node 20 makes four dates for each `stat`, which doubles the time that a search of a large vault takes. Its own
 * binding, which no longer changes, gives the bare numbers.
 */
const binding = process.version.startsWith("v20.")
  ? (process as unknown as { binding(name: "fs"): FileSystemBinding }).binding("fs")
  : undefined;

/** A file system's clock ticks within so many milliseconds. Some keep only whole seconds, or even pairs of them. */
const tickAt = (time: number): number => (time % 1000 === 0 ? 2500 : 40);

function stamp(now: number, changed: number, modified: number, size: number, inode: number): number {
  if (now - changed < tickAt(changed)) return UNSETTLED;
  let hash = Math.imul(changed * 1000, 0x9e3779b1);
  hash = Math.imul(hash ^ (hash >>> 15) ^ (modified * 1000), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13) ^ size, 0xc2b2ae35);
  return hash ^ inode || 1;
}

/**
 * A number that changes whenever the file does. A second write within one tick of the file system's clock
 * would leave the same times, so a file that changed just before `now` has no stamp yet.
 */
export function stampOf(path: string, now: number): number {
  try {
    if (!binding) {
      const { ctimeMs, mtimeMs, size, ino } = statSync(path);
      return stamp(now, ctimeMs, mtimeMs, size, ino);
    }
    const raw = binding.stat(path, false, undefined, false);
    if (!raw) return UNSETTLED;
    // Inode and size are at 7 and 8, and the two times from 12 on, each as seconds and nanoseconds.
    const changed = (raw[14] as number) * 1000 + (raw[15] as number) / 1e6;
    const modified = (raw[12] as number) * 1000 + (raw[13] as number) / 1e6;
    return stamp(now, changed, modified, raw[8] as number, raw[7] as number);
  } catch {
    return UNSETTLED;
  }
}
