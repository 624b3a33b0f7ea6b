import { Failure, Refusal } from "../errors.ts";
import type { Review } from "../reports/review/model.ts";
import { clock, dayName } from "../reports/review/wording.ts";
import { readIfPresent, writeAtomically } from "../system/disk.ts";
import { reviewMarkFile } from "../workspace/paths.ts";
import type { Place } from "../workspace/place.ts";

const FORMAT = 1;

/** How far the architect has read. */
export interface Mark {
  readonly time: number;
  /** The worktrees' commits then, the main one's first. They tell what is new whatever dates commits carry. */
  readonly tips: readonly string[];
}

export function readMark(place: Place): Mark | undefined {
  let stored: { format?: unknown; time?: unknown; tips?: unknown };
  try {
    stored = { ...(JSON.parse(readIfPresent(reviewMarkFile(place)) ?? "{}") as object) };
  } catch {
    return undefined;
  }
  const { format, time, tips } = stored;
  if (Number(format) > FORMAT)
    throw new Failure(`${reviewMarkFile(place)} was written by a newer nw-kb. Upgrade this one.`);
  if (typeof time !== "number" || !Array.isArray(tips)) return undefined;
  return { time, tips: tips.map(String).filter((tip) => /^[0-9a-f]{40,}$/.test(tip)) };
}

/** The next review starts where this one ends. */
export function markRead(place: Place, { period, tips }: Review): void {
  const read = readMark(place)?.time ?? period.from;
  if (!period.open) throw new Refusal("Only a review that runs up to now can be marked as read.");
  if (read < period.from) {
    throw new Refusal(
      `This review leaves out the unread time since ${dayName(read)} ${clock(read)}. Mark the latest review instead.`,
    );
  }
  writeAtomically(reviewMarkFile(place), JSON.stringify({ format: FORMAT, time: period.to, tips }), {
    flush: true,
  });
}
