const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
/** In milliseconds. */
export const DAY = 86_400_000;

const pad = (number: number): string => String(number).padStart(2, "0");

/** The local day, as 2027-01-31. */
export const dayOf = (time: Date): string =>
  `${time.getFullYear()}-${pad(time.getMonth() + 1)}-${pad(time.getDate())}`;

/** The local time of day, as 18:30. */
export const clockOf = (time: Date): string => `${pad(time.getHours())}:${pad(time.getMinutes())}`;

/** Local date and time as Obsidian writes them. */
export const timestampOf = (time: Date): string =>
  `${dayOf(time)}T${clockOf(time)}:${pad(time.getSeconds())}`;

const monthNumber = (name: string): number => MONTHS.findIndex((month) => month.startsWith(name)) + 1;

const YEAR_FIRST = /^(\d{4})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)日?|(\d\d)(\d\d))$/;
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$/;
/** "14 mar 2027" or "march 14, 2027". */
const NAMED_MONTH = /^(?:(\d\d?)[-. ]+([a-z]{3,})|([a-z]{3,})[-. ]+(\d\d?))[-., ]+(\d{4})$/;
/** Ends a date: hours, minutes, and perhaps seconds, am or pm, and a zone. */
const TIME = /(?:t|,? +)(\d\d?):([0-5]\d)(:[0-5]\d(?:\.\d+)?)? ?([ap]m)? ?(z|utc|[+-]\d\d:?\d\d)?$/;

/** Year, month and day. */
function dayParts(text: string): number[] | "ambiguous" | undefined {
  const iso = YEAR_FIRST.exec(text);
  if (iso) return [iso[1], iso[2] ?? iso[4], iso[3] ?? iso[5]].map(Number);
  const numbers = YEAR_LAST.exec(text);
  if (numbers) {
    const [first = 0, second = 0, year = 0] = numbers.slice(1).map(Number);
    if (first <= 12 && second <= 12 && first !== second) return "ambiguous";
    return first > 12 ? [year, second, first] : [year, first, second];
  }
  const named = NAMED_MONTH.exec(
    text.replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /, "").replace(/(?<=\d)(st|nd|rd|th)( of)?/, ""),
  );
  if (!named) return undefined;
  return [Number(named[5]), monthNumber(named[2] ?? named[3] ?? ""), Number(named[1] ?? named[4])];
}

/**
 * A date as people type it, in ISO form with its time if it has one. Gives the reason if it has no single
 * right reading.
 */
export function readDate(typed: string): { date: string } | { cause: string } {
  const text = typed
    .normalize("NFKC")
    .trim()
    .toLowerCase()
    .replace(/[‐-―−]/g, "-")
    .replace(/^\[\[(.*)\]\]$/, "$1");
  const time = TIME.exec(text);
  const parts = dayParts(text.slice(0, time?.index));
  if (parts === "ambiguous") return { cause: "either number could be the month" };
  if (!parts) return { cause: "it is not a date" };
  const [year = 0, month = 0, day = 0] = parts;
  const date = `${year}-${pad(month)}-${pad(day)}`;
  if (dayOf(new Date(year, month - 1, day)) !== date) return { cause: "there is no such day" };
  if (!time) return { date };
  const [, hours, minutes = "", seconds = "", half, zone = ""] = time;
  const hour = half ? (Number(hours) % 12) + (half === "pm" ? 12 : 0) : Number(hours);
  if (hour > 23) return { cause: "there is no such time" };
  return { date: `${date}T${pad(hour)}:${minutes}${seconds}${zone.replace(/z|utc/, "Z")}` };
}

/** As `readDate`, for a caller that has no use for the cause. */
export function isoDate(typed: string): string | undefined {
  const read = readDate(typed);
  return "date" in read ? read.date : undefined;
}

/** Milliseconds since 1970 for an ISO date. One with no zone is local, and one with no time starts at midnight. */
export const timeOf = (date: string): number => Date.parse(date.includes("T") ? date : `${date}T00:00`);

const UNITS: readonly [RegExp, number][] = [
  [/^ms$/, 1],
  [/^(s|secs?|seconds?|)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, DAY],
  [/^(w|weeks?)$/, 7 * DAY],
];

/** Milliseconds for "90", "30s", "5 min" or "1h30m". A bare number is seconds. */
export function readDuration(typed: string): number | undefined {
  let total = 0;
  const rest = typed
    .toLowerCase()
    .replace(/(\d+(?:\.\d+)?)\s*([a-z]*)\s*/gy, (_, amount: string, unit: string) => {
      total += Number(amount) * (UNITS.find(([names]) => names.test(unit))?.[1] ?? NaN);
      return "";
    });
  return rest === "" && total > 0 ? total : undefined;
}
