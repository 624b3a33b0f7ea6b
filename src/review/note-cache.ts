import type { Note } from "../notes/note.ts";
import { readerOf } from "../operations/trial.ts";
import type { Scripture } from "../scripture/scripture.ts";
import type { BlobAt, NoteCache } from "../workspace/note-cache.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";

/** The note cache of one review: the same version of a note is always the same object, and is asked for once. */
export interface ReviewNoteCache extends NoteCache {
  /** Reads a file that git has no object for yet. */
  readonly learn: (file: BlobAt, text: string) => void;
  /** Frees a version that git holds. If it is asked for again, it is another object. */
  readonly forget: (file: BlobAt) => void;
}

export function reviewNoteCache(
  workspace: DiskWorkspace,
  own: Scripture,
  noteCache: NoteCache,
): ReviewNoteCache {
  const notes = new Map<string, Map<string, Note>>();
  const known = ({ path, blob }: BlobAt): Note | undefined => notes.get(path)?.get(blob);
  function keep(file: BlobAt, note: Note): void {
    if (!known(file))
      notes.set(file.path, (notes.get(file.path) ?? new Map<string, Note>()).set(file.blob, note));
  }
  for (const note of own.notes) {
    const blob = own.tree?.blob(own.prefix + note.path);
    if (blob) keep({ path: note.path, blob }, note);
  }
  return {
    learn(file, text) {
      if (!known(file)) keep(file, readerOf(workspace)(file.path, text));
    },
    forget: ({ path, blob }) => notes.get(path)?.delete(blob),
    parser: noteCache.parser,
    async notesAt(files, fetch) {
      const unseen = files.filter((file) => !known(file));
      const read = unseen.length > 0 ? await noteCache.notesAt(unseen, fetch) : [];
      unseen.forEach((file, at) => keep(file, read[at] as Note));
      return files.map((file) => known(file) as Note);
    },
  };
}
