// Lets a hook learn from a few `stat` calls that none of the notes which it cares about has changed.
import { existsSync } from "node:fs";
import { openCache } from "../workspace/cache.ts";
import type { Place } from "../workspace/place.ts";
import { stampOf, UNSETTLED } from "../store/stamp.ts";

export interface FileStamps {
  /** When the notes were last read. */
  readonly at: number;
  readonly stamps: readonly (readonly [path: string, stamp: number | null])[];
}

/** The notes are read again this often anyway, since a question or an answer may change in a file that is not watched. */
const TRUSTED_FOR = 600_000;

const stampAt = (path: string, time: number): number | null =>
  existsSync(path) ? stampOf(path, time) : null;

const stampsCache = (place: Place) => openCache<FileStamps>(place, `stamps-${place.agent}`, place.vault);

export const savedStamps = (place: Place): FileStamps | undefined => stampsCache(place).read();

export function isUnchanged(fileStamps: FileStamps | undefined): boolean {
  const time = Date.now();
  if (!fileStamps || Math.abs(time - fileStamps.at) > TRUSTED_FOR) return false;
  return fileStamps.stamps.every(([path, stamp]) => stamp !== UNSETTLED && stamp === stampAt(path, time));
}

/** `at` is the time before the notes were read, so that a change during the reading is not missed. */
export const stampFiles = (at: number, paths: Iterable<string>): FileStamps => ({
  at,
  stamps: [...new Set(paths)].map((path) => [path, stampAt(path, at)]),
});

export const saveStamps = (place: Place, at: number, paths: Iterable<string>): void =>
  stampsCache(place).write(stampFiles(at, paths));
