// What `nw-kb review` last showed the architect. Their next command is about that, whatever has happened since.
import { Refusal } from "../errors.ts";
import { pageKey } from "../reports/review/acts.ts";
import type { Review } from "../reports/review/model.ts";
import { notesIn } from "../reports/review/refs.ts";
import { readJson, writeIfPossible } from "../system/disk.ts";
import { reviewShownFile } from "../workspace/paths.ts";
import type { Place } from "../workspace/place.ts";
import { markRead, obstacleToMarking, readMark, type Reading } from "./mark.ts";

export interface LastShown {
  /** The `version` of each note, by its id. */
  readonly versions: Readonly<Record<string, string | undefined>>;
  /** The ids of the acts that were listed as unconfirmed. */
  readonly unconfirmed: readonly string[];
  /** The last review that could be marked as read, and has not been. */
  readonly reading?: Reading;
  /** The latest pages that were made, by anyone. Each can be marked as read by its key. */
  readonly pages: readonly Reading[];
}

const NOTHING: LastShown = { versions: {}, unconfirmed: [], pages: [] };
const PAGES_KEPT = 50;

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
  updateShown(place, ({ reading, pages }) => ({
    pages,
    versions: Object.fromEntries([...notesIn(review)].map(([id, { version }]) => [id, version])),
    unconfirmed: needs.unconfirmed.map(({ note }) => note.id),
    reading: isMarked
      ? undefined
      : obstacleToMarking(place, period)
        ? reading
        : { period, tips, uncommitted },
  }));
}

export const rememberPage = (place: Place, { period, tips, uncommitted }: Review): void =>
  updateShown(place, (shown) => ({
    ...shown,
    pages: [...shown.pages, { period, tips, uncommitted }].slice(-PAGES_KEPT),
  }));

/** Marks a page as read, unless a later review has been. Returns the time at which the next review starts. */
export function markPageRead(place: Place, key: string): number {
  const page = readShown(place).pages.findLast((one) => pageKey(one) === key);
  if (!page) {
    throw new Refusal(
      `None of the last ${PAGES_KEPT} pages that were made in this clone is ${key}. Run this where the page was made, or read a new review.`,
    );
  }
  const read = readMark(place)?.time ?? 0;
  if (read <= page.period.to) markRead(place, page);
  return Math.max(read, page.period.to);
}
