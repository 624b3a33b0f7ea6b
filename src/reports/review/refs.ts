import { statusOf, valueOf } from "../../scripture/properties.ts";
import type { TypedNote } from "../../scripture/scripture.ts";
import type { UnattributedFlag } from "./flags.ts";
import type { Flag, NoteRef } from "./model.ts";

export const refOf = (note: TypedNote): NoteRef => ({
  id: note.id,
  type: note.type,
  title: note.title,
  path: note.path,
  status: statusOf(note) || undefined,
  by: note.type === "decision" ? valueOf(note, "decided-by") : undefined,
});

/** A flag on a note. */
export const raise = (
  kind: Flag["kind"],
  note: TypedNote,
  more: Partial<UnattributedFlag> = {},
): UnattributedFlag => ({
  kind,
  note: refOf(note),
  title: note.title,
  details: [],
  edits: [],
  decisions: [],
  ...more,
});

const isRef = (part: object): part is NoteRef => "id" in part && "path" in part && "type" in part;

/** A copy of a review, or of a part of one, with each note that it names replaced. */
export function mapNotes<Part>(part: Part, replace: (note: NoteRef) => NoteRef): Part {
  if (typeof part !== "object" || part === null) return part;
  if (Array.isArray(part)) return part.map((inner: unknown) => mapNotes(inner, replace)) as Part;
  if (isRef(part)) return replace(part) as Part;
  return Object.fromEntries(
    Object.entries(part).map(([key, inner]) => [key, mapNotes(inner, replace)]),
  ) as Part;
}

/** Every note that a review names, once each. */
export function notesIn(review: object): Map<string, NoteRef> {
  const found = new Map<string, NoteRef>();
  mapNotes({ ...review, texts: undefined, details: undefined }, (note) => {
    if (!found.has(note.id)) found.set(note.id, note);
    return note;
  });
  return found;
}
