import { appendFileSync, mkdirSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../errors.ts";
import { readIfPresent } from "../system/disk.ts";
import type { Place } from "../workspace/place.ts";

/** A hook that spoke, or failed. One with nothing to say leaves no trace. */
export interface HookRecord {
  readonly time: number;
  readonly event: string;
  readonly characters?: number;
  readonly error?: string;
}

const LARGEST = 200_000;

const fileOf = (place: Place): string => join(place.state, "hooks.log");

export function logHook(place: Place, event: string, what: { characters?: number; error?: unknown }): void {
  const error = "error" in what ? messageOf(what.error).slice(0, 1000) : undefined;
  const file = fileOf(place);
  try {
    mkdirSync(place.state, { recursive: true });
    appendFileSync(file, `${JSON.stringify({ time: Date.now(), event, ...what, error })}\n`);
    if (statSync(file).size > LARGEST) renameSync(file, `${file}.old`);
  } catch {
    // A full disk must not stop the agent.
  }
}

export function hookRecords(place: Place): HookRecord[] {
  const text = [`${fileOf(place)}.old`, fileOf(place)].map((file) => readIfPresent(file) ?? "").join("");
  return text.split("\n").flatMap((line) => {
    try {
      return JSON.parse(line) as HookRecord;
    } catch {
      return [];
    }
  });
}
