import { appendFileSync, mkdirSync, renameSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, tryOr } from "../errors.ts";
import { maskSecrets } from "../notes/secrets.ts";
import { readIfPresent } from "../system/disk.ts";
import { hookLogFile } from "../workspace/paths.ts";
import type { Place } from "../workspace/place.ts";

/** A hook that gave an answer, or failed. One with nothing to say is not logged. */
export interface HookRecord {
  readonly time: number;
  readonly event: string;
  readonly characters?: number;
  readonly error?: string;
}

const LARGEST = 200_000;

export function logHook(place: Place, event: string, what: { characters?: number; error?: unknown }): void {
  const error = "error" in what ? maskSecrets(messageOf(what.error)).slice(0, 1000) : undefined;
  const file = hookLogFile(place);
  try {
    mkdirSync(dirname(file), { recursive: true });
    appendFileSync(file, `${JSON.stringify({ time: Date.now(), event, ...what, error })}\n`);
    if (statSync(file).size > LARGEST) renameSync(file, `${file}.old`);
  } catch {
    // A full disk must not stop the agent.
  }
}

export function hookRecords(place: Place): HookRecord[] {
  const text = [`${hookLogFile(place)}.old`, hookLogFile(place)]
    .map((file) => readIfPresent(file) ?? "")
    .join("");
  return text.split("\n").flatMap((line) => tryOr<HookRecord | []>([], () => JSON.parse(line) as HookRecord));
}
