// Some clients compact a context with no event, and the digest is lost with it. Only their transcript shows that it happened.
import { bytesBetween, sizeOf } from "../../clients/transcript-file.ts";
import { readIfPresent, writeAtomically } from "../../system/disk.ts";
import { contextFile } from "../../workspace/paths.ts";
import type { HookContext } from "./listener.ts";

/** Whether the transcript has gained this mark since the last call. It reads only what is new. */
export function hasGainedMark({ event, place }: HookContext, mark: string): boolean {
  const { transcript = "", session } = event;
  const size = sizeOf(transcript);
  const cursor = contextFile(place, `read.${session}`);
  const saved = readIfPresent(cursor);
  const known = Number(saved ?? size);
  if (saved !== String(size)) writeAtomically(cursor, String(size));
  if (size <= known) return false;
  // The last call may have seen only the start of a mark.
  const start = Math.max(0, known - mark.length + 1);
  return bytesBetween(transcript, start, size).includes(mark);
}
