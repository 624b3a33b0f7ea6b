import { Failure, Refusal } from "../errors.ts";
import type { Period, Review } from "../reports/review/model.ts";
import { clock, dayName } from "../reports/review/wording.ts";
import { readJson, writeAtomically } from "../system/disk.ts";
import { reviewMarkFile } from "../workspace/paths.ts";
import type { Place } from "../workspace/place.ts";

const FORMAT = 1;

/** How far the architect has read. */
export interface Mark {
  readonly time: number;
  /** The worktrees' commits then, the main one's first. They tell what is new whatever dates commits carry. */
  readonly tips: readonly string[];
  /** The keys of the flags and closed arcs that were read before they were committed. */
  readonly uncommitted: readonly string[];
}

export function readMark(place: Place): Mark | undefined {
  const stored = (readJson(reviewMarkFile(place)) ?? {}) as Partial<Record<keyof Mark | "format", unknown>>;
  const { format, time, tips, uncommitted } = stored;
  if (Number(format) > FORMAT)
    throw new Failure(`${reviewMarkFile(place)} was written by a newer nw-kb. Upgrade this one.`);
  if (typeof time !== "number" || !Array.isArray(tips)) return undefined;
  return {
    time,
    tips: tips.map(String).filter((tip) => /^[0-9a-f]{40,}$/.test(tip)),
    uncommitted: Array.isArray(uncommitted) ? uncommitted.map(String) : [],
  };
}

/** What marking a review as read needs of it. */
export type Reading = Pick<Review, "period" | "tips" | "uncommitted">;

/** Why a review of this period cannot be marked as read, if it cannot. */
export function obstacleToMarking(place: Place, { from, open }: Period): string | undefined {
  const read = readMark(place)?.time ?? from;
  if (!open) return "Only a review that runs up to now can be marked as read.";
  if (read >= from) return undefined;
  return `This review leaves out the unread time since ${dayName(read)} ${clock(read)}. Mark the latest review instead.`;
}

/** The next review starts where this one ends. */
export function markRead(place: Place, { period, tips, uncommitted }: Reading): void {
  const obstacle = obstacleToMarking(place, period);
  if (obstacle) throw new Refusal(obstacle);
  const mark: Mark = { time: period.to, tips, uncommitted };
  writeAtomically(reviewMarkFile(place), JSON.stringify({ format: FORMAT, ...mark }), { flush: true });
}
