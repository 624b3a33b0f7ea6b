import { Failure } from "../errors.ts";
import { fields, gitValue } from "../git/git.ts";
import type { Repo } from "../git/repo.ts";
import { readDuration } from "../scripture/dates.ts";
import type { Limits } from "./machine/state.ts";

export interface Settings {
  readonly limits: Limits;
  /** Shell commands. Without `client`, the watch runs the client's usual command. */
  readonly client?: string;
  readonly notify?: string;
  /** Milliseconds between status reports. */
  readonly report?: number;
}

/** Above this the client may compact first. */
const HIGHEST_WATERLINE = 80;

function duration(name: string, typed: string): number {
  const time = readDuration(typed.trim());
  if (time) return time;
  throw new Failure(`${name} is "${typed}". Expected a length of time, such as 30s, 15m or 1h.`);
}

function percent(name: string, typed: string): number {
  const number = Number(typed.replace(/%\s*$/, ""));
  if (number >= 5 && number <= HIGHEST_WATERLINE) return number;
  throw new Failure(
    `${name} is "${typed}". Expected a percentage from 5 to ${HIGHEST_WATERLINE}, such as 60.`,
  );
}

/** When a time of day next comes, such as 07:00 or 7am, or when a length of time will have passed. */
export function readUntil(typed: string, now = new Date()): number {
  const [, hours, minutes, half] =
    /^(\d\d?)(?::([0-5]\d))?\s*(am|pm)?$/.exec(typed.trim().toLowerCase()) ?? [];
  const isClock = (minutes ?? half) !== undefined && Number(hours) <= (half ? 12 : 23);
  const length = hours === undefined ? readDuration(typed.trim()) : undefined;
  if (length) return now.getTime() + length;
  if (!isClock)
    throw new Failure(
      `--until is "${typed}". Expected a time of day, such as 07:00, or a length, such as 8h.`,
    );
  const hour = half ? (Number(hours) % 12) + (half === "pm" ? 12 : 0) : Number(hours);
  const on = (days: number): number =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() + days, hour, Number(minutes ?? 0)).getTime();
  return on(0) > now.getTime() ? on(0) : on(1);
}

export function readTokens(typed: string): number {
  const [, digits, unit = ""] =
    /^(\d+(?:\.\d+)?)([km]?)$/.exec(
      typed
        .trim()
        .toLowerCase()
        .replace(/[,_](?=\d{3})/g, ""),
    ) ?? [];
  const tokens = Number(digits) * ({ k: 1e3, m: 1e6 }[unit] ?? 1);
  if (tokens >= 1 && (unit || Number.isInteger(tokens))) return Math.round(tokens);
  throw new Failure(`--max-tokens is "${typed}". Expected a number of tokens, such as 500000, 500k or 2M.`);
}

/** From flags, else git's `nw-kb.*`. Includes are not followed, since one could lead to a committed file. */
export async function readSettings(repo: Repo, flags: Readonly<Record<string, string>>): Promise<Settings> {
  const listing = await gitValue(repo.commonDir, [
    "config",
    "--no-includes",
    "-z",
    "--get-regexp",
    "^nw-kb\\.",
  ]);
  const config = new Map(
    fields(listing ?? "").map((field) => {
      const [key = "", ...lines] = field.split("\n");
      return [key, lines.join("\n")];
    }),
  );
  function read<T>(key: string, parse: (name: string, typed: string) => T): T | undefined {
    const flag = flags[key];
    if (flag !== undefined) return parse(`--${key}`, flag);
    const typed = config.get(`nw-kb.${key}`);
    return typed?.trim() ? parse(`git config nw-kb.${key}`, typed) : undefined;
  }
  const command = (_: string, typed: string): string => typed.trim();
  return {
    limits: {
      waterline: read("waterline", percent) ?? 60,
      backoff: read("backoff", duration) ?? 30_000,
      stall: read("stall", duration) ?? 15 * 60_000,
    },
    client: read("client", command) || undefined,
    notify: read("notify", command),
    report: read("report", duration),
  };
}
