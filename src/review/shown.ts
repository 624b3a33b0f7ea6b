// What `nw-kb review` last showed the architect. Their next command is about that, whatever has happened since.
import type { Review } from "../reports/review/model.ts";
import { notesIn } from "../reports/review/refs.ts";
import { readJson, writeIfPossible } from "../system/disk.ts";
import { reviewShownFile } from "../workspace/paths.ts";
import type { Place } from "../workspace/place.ts";
import { obstacleToMarking, readMark, type Reading } from "./mark.ts";

export interface LastShown {
  /** The `version` of each note, by its id. */
  readonly versions: Readonly<Record<string, string | undefined>>;
  /** The ids of the acts that were listed as unconfirmed. */
  readonly unconfirmed: readonly string[];
  /** The last review that could be marked as read, and has not been. */
  readonly reading?: Reading;
}

const NOTHING: LastShown = { versions: {}, unconfirmed: [] };

export function readShown(place: Place): LastShown {
  const shown = { ...NOTHING, ...(readJson(reviewShownFile(place)) as Partial<LastShown>) };
  // The plugin may have marked a later review.
  const isOvertaken = shown.reading && (readMark(place)?.time ?? 0) > shown.reading.period.to;
  return isOvertaken ? { ...shown, reading: undefined } : shown;
}

export function updateShown(place: Place, edit: (shown: LastShown) => LastShown): void {
  if (!place.configured) return;
  const text = JSON.stringify(edit(readShown(place)));
  // A review can be read from a disk that cannot be written, and then nothing can be answered there either.
  writeIfPossible(reviewShownFile(place), text);
}

/** Remembers that a review was shown. With `isMarked`, no review is left to be marked as read. */
export function rememberShown(place: Place, review: Review, isMarked = false): void {
  const { period, tips, uncommitted, needs } = review;
  updateShown(place, ({ reading }) => ({
    versions: Object.fromEntries([...notesIn(review)].map(([id, { version }]) => [id, version])),
    unconfirmed: needs.unconfirmed.map(({ note }) => note.id),
    reading: isMarked
      ? undefined
      : obstacleToMarking(place, period)
        ? reading
        : { period, tips, uncommitted },
  }));
}
