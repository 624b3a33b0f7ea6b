import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Failure, tryOr } from "../errors.ts";
import { maskSecrets } from "../notes/secrets.ts";
import { namesIn } from "./disk.ts";

const FORMAT = 1;

/** Times are milliseconds since 1970. */
interface Timed {
  readonly at: number;
}

/** A file for each day in UTC, so that reading a day costs the same after months. */
const fileOf = (time: number): string => `${new Date(time).toISOString().slice(0, 10)}.jsonl`;

export function appendDayLog(folder: string, entry: Timed): void {
  mkdirSync(folder, { recursive: true });
  // The line break comes first, so that an entry cut short by a crash cannot spoil the next.
  appendFileSync(
    join(folder, fileOf(entry.at)),
    `\n${maskSecrets(JSON.stringify({ format: FORMAT, ...entry }))}`,
  );
}

function entriesIn(path: string): Timed[] {
  return readFileSync(path, "utf8")
    .split("\n")
    .flatMap((line) => {
      const stored = tryOr(null, () => JSON.parse(line) as (Timed & { format: number }) | null);
      if (!stored) return [];
      const { format, ...entry } = stored;
      if (format > FORMAT) throw new Failure(`${path} was written by a newer nw-kb. Upgrade this one.`);
      return [entry];
    });
}

export const readDayLog = <Entry extends Timed>(folder: string, since: number, until: number): Entry[] =>
  namesIn(folder)
    .filter((name) => name >= fileOf(since) && name <= fileOf(until))
    .flatMap((name) => entriesIn(join(folder, name)) as Entry[])
    .filter(({ at }) => at >= since && at <= until);
