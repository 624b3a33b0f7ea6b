// Counts the tokens that an agent has used, from its transcripts. Each count reads only what is new.
import type { ClientDriver } from "../clients/client.ts";
import { bytesBetween, parseEntry, sizeOf } from "../clients/transcript-file.ts";
import type { Spending } from "./machine/state.ts";

/** Bounds the memory of one count. What is left waits for the next. */
const MOST_BYTES = 64_000_000;

/** Requests from before the watch began, as in a resumed session, do not count. */
export function countSpending(known: Spending, driver: ClientDriver, transcript: string): Spending {
  let { tokens } = known;
  const read = { ...known.read };
  // An earlier session's transcript may have grown since the last count.
  const paths = new Set([
    ...Object.keys(read),
    transcript,
    ...(driver.subagentTranscripts?.(transcript) ?? []),
  ]);
  for (const path of paths) {
    let { offset = 0, last } = read[path] ?? {};
    const end = Math.min(sizeOf(path), offset + MOST_BYTES);
    if (end <= offset) continue;
    const bytes = bytesBetween(path, offset, end);
    // A line counts once it is whole. One that is too long to read is skipped.
    const whole = bytes.lastIndexOf("\n") + 1 || (bytes.length === MOST_BYTES ? MOST_BYTES : 0);
    for (const line of bytes.toString("utf8", 0, whole).split("\n")) {
      const cost = driver.costOf(parseEntry(line) ?? {});
      if (!cost || cost.at < known.since) continue;
      tokens += cost.tokens - (cost.id === last?.id ? last.tokens : 0);
      last = cost;
    }
    offset += whole;
    read[path] = { offset, last };
  }
  return { ...known, tokens, read };
}
