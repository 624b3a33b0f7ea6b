import { Failure } from "../../errors.ts";
import { DAY, dayOf, readDate, readDuration, timeOf } from "../../scripture/dates.ts";
import type { Period } from "./model.ts";

/** Local midnight, so many days from a time. Not every day has 24 hours. */
export function midnight(time: number, days = 0): number {
  const date = new Date(time);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days).getTime();
}

/** A period ends no later than now. */
export const periodOf = (from: number, to: number, now: number): Period => ({
  from,
  to: Math.min(to, now),
  open: to >= now,
});

/** Since the last review was marked as read, else the last 24 hours. */
export const unreadPeriod = (now: number, read?: number): Period =>
  read === undefined || read > now
    ? periodOf(now - DAY, now, now)
    : { ...periodOf(read, now, now), unread: true };

/** The whole local day that holds a time. */
export const dayAround = (time: number, now: number): Period =>
  periodOf(midnight(time), midnight(time, 1), now);

const WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];

/** Where a day starts and ends, or a moment twice. */
function boundsOf(typed: string, now: number): [start: number, end: number] {
  const text = typed.normalize("NFKC").trim().toLowerCase();
  const weekday = WEEKDAYS.findIndex((name) => text.length >= 3 && name.startsWith(text));
  const daysBack =
    weekday < 0 ? ["today", "yesterday"].indexOf(text) : (new Date(now).getDay() - weekday + 7) % 7;
  if (daysBack >= 0) return [midnight(now, -daysBack), midnight(now, 1 - daysBack)];
  const ago =
    text === "now" ? 0 : /[a-z]/.test(text) ? readDuration(text.replace(/[ .]ago$/, "")) : undefined;
  if (ago !== undefined) return [Math.max(0, now - ago), Math.max(0, now - ago)];
  const timeOfDay = /^\d\d?:\d\d ?([ap]m)?$/.test(text);
  const read = readDate(timeOfDay ? `${dayOf(new Date(now))} ${text}` : text);
  if ("cause" in read) {
    throw new Failure(
      `Cannot read "${typed}" as a time: ${read.cause}. Give a length (12h, 3d), a day (yesterday, monday, 2027-01-31) or a time (18:00, 2027-01-31T18:00).`,
    );
  }
  let time = timeOf(read.date);
  if (timeOfDay && time > now) time = new Date(time).setDate(new Date(time).getDate() - 1);
  return [time, read.date.includes("T") ? time : midnight(time, 1)];
}

/** From the start of `since` to the end of `until`. */
export function readPeriod(since: string, until: string, now: number): Period {
  const [from, to] = [boundsOf(since, now)[0], boundsOf(until, now)[1]];
  if (from > now) throw new Failure(`"${since}" is in the future.`);
  if (from > to) throw new Failure(`"${since}" is later than "${until}". Give the earlier one first.`);
  return periodOf(from, to, now);
}

/** The whole day, also when it is named by a moment in it, such as `3d`. */
export const readDay = (day: string, now: number): Period => dayAround(readPeriod(day, day, now).from, now);
