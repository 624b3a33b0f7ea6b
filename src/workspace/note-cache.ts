import { isCanvas, type Note } from "../notes/note.ts";
import type { Parser } from "../notes/read.ts";

export interface BlobAt {
  /** From the vault's root. */
  readonly path: string;
  readonly blob: string;
}

/** What a file's facts are remembered by. The same bytes read differently as a canvas. */
export const factsKey = ({ path, blob }: BlobAt): string => (isCanvas(path) ? `${blob}.canvas` : blob);

/** Reads notes, remembering their facts by git blob id. The CLI's is the index; the plugin has its own. */
export interface NoteCache {
  /** The parser that it reads notes with. */
  readonly parser: Parser;
  /**
   * One note for each file, in order. `fetch` is called at most once, for the blobs that were never seen. Given
   * `textNow` to fall back on, it may put off fetching a note until that is used.
   */
  notesAt(
    files: readonly BlobAt[],
    fetch: (blobs: string[]) => Promise<Map<string, Buffer>>,
    textNow?: (blob: string) => string,
  ): Promise<Note[]>;
}
