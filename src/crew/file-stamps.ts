// Lets a hook learn from a few `stat` calls that none of the notes which it needs has changed.
import { existsSync } from "node:fs";
import { openCache } from "../workspace/cache.ts";
import type { Place } from "../workspace/place.ts";
import { stampOf, UNSETTLED } from "../store/stamp.ts";

export interface FileStamps {
  /** When the notes were last read. */
  readonly at: number;
  /** What each path starts with. */
  readonly root: string;
  readonly paths: readonly string[];
  /** One for each path. Null where there is no file. */
  readonly stamps: readonly (number | null)[];
}

/** The notes are read again this often anyway, since a question or an answer may change in a file that is not watched. */
const TRUSTED_FOR = 600_000;

export const stampAt = (path: string, time: number): number | null =>
  stampOf(path, time) || (existsSync(path) ? UNSETTLED : null);

const stampsCache = (place: Place) => openCache<FileStamps>(place, `stamps-${place.agent}`, place.vault);

export const savedStamps = (place: Place): FileStamps | undefined => stampsCache(place).read();

export const isRecent = ({ at }: FileStamps): boolean => Math.abs(Date.now() - at) <= TRUSTED_FOR;

export function isUnchanged(fileStamps: FileStamps | undefined): boolean {
  const time = Date.now();
  if (!fileStamps || !isRecent(fileStamps)) return false;
  const { root, paths, stamps } = fileStamps;
  return stamps.every(
    (stamp, at) => stamp !== UNSETTLED && stamp === stampAt(root + (paths[at] as string), time),
  );
}

/** `at` is the time before the notes were read, so that a change during the reading is not missed. */
export function saveStamps(place: Place, at: number, files: Iterable<string>): void {
  const paths = [...new Set(files)];
  stampsCache(place).write({ at, root: "", paths, stamps: paths.map((path) => stampAt(path, at)) });
}
