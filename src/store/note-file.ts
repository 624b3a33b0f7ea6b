import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { errorCode } from "../errors.ts";

/** A file's bytes and git's id for them. One that cannot be read has no bytes, and `!` and the cause for an id. */
export interface NoteFile {
  readonly blob: string;
  readonly bytes?: Buffer;
}

const MOST_BYTES = 16 * 2 ** 20;

export function readNoteFile(path: string): NoteFile {
  try {
    if (statSync(path).size > MOST_BYTES) return { blob: `!it is larger than ${MOST_BYTES / 2 ** 20} MB` };
    const bytes = readFileSync(path);
    return { bytes, blob: createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex") };
  } catch (error) {
    return { blob: `!the system answered ${String(errorCode(error))}` };
  }
}
