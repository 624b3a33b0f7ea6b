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
