import { setProperties } from "../notes/edit-properties.ts";
import { type Note, propertyOf, textsOf } from "../notes/note.ts";
import { nameOf } from "../notes/resolve.ts";
import { type NoteDraft, isSpan, type DraftPart } from "./draft.ts";
import { hashOf } from "./homes.ts";

/**
 * A note's `imported` property, from which a later run tells what has changed, and on which side. It holds the
 * length and hash of what the source gave, and the hash of the note as written.
 */
export interface ImportStamp {
  readonly length: number;
  readonly given: string;
  readonly written: string;
}

/** The source's path is left out, so that moving a source does not change the result. */
const placeless = ({ document }: NoteDraft, text: string): string => text.replaceAll(document.source, "");

/** A part as the source has it, whatever the vault makes of its links. */
function rawOf(draft: NoteDraft, part: DraftPart): string {
  if (typeof part === "string") return part;
  return isSpan(part) ? draft.document.text.slice(part.start, part.end) : placeless(draft, part.origin);
}

const givenBy = (draft: NoteDraft): string =>
  placeless(draft, JSON.stringify(draft.properties ?? {})) +
  Object.values(draft.relations ?? {})
    .flat()
    .map((origin) => nameOf(placeless(draft, origin)))
    .join() +
  (draft.origin === draft.document.source ? draft.document.text.slice(0, draft.document.body.start) : "") +
  draft.parts.map((part) => rawOf(draft, part)).join("");

export const givenHash = (draft: NoteDraft): string => hashOf(givenBy(draft));

const hashOfNote = (text: string): string =>
  hashOf(
    text
      .replaceAll("\r\n", "\n")
      .replace(/^imported:.*\n/m, "")
      .replace(/^source:.*\n/m, "")
      .trimEnd(),
  );

export function stampIn(note: Note): ImportStamp | undefined {
  const [, length, given, written] =
    /^(\d+)-(\w+)-(\w+)$/.exec(textsOf(propertyOf(note, "imported"))[0] ?? "") ?? [];
  return given && written ? { length: Number(length), given, written } : undefined;
}

/** An edited note passes the hash that it was first `written` with, and so stays marked as edited. */
export function stamped(text: string, draft: NoteDraft, written = hashOfNote(text)): string {
  const given = givenBy(draft);
  return setProperties(text, { imported: `${given.length}-${hashOf(given)}-${written}` });
}

export const isEdited = (text: string, stamp: ImportStamp): boolean => hashOfNote(text) !== stamp.written;

/** The parts that a draft has gained at its end, or nothing if it has changed in any other way. */
export function growthOf(draft: NoteDraft, stamp: ImportStamp): DraftPart[] | undefined {
  const given = givenBy(draft);
  if (hashOf(given.slice(0, stamp.length)) !== stamp.given) return undefined;
  const gained: DraftPart[] = [];
  let left = given.length - stamp.length;
  for (const part of draft.parts.toReversed()) {
    if (left <= 0) break;
    const { length } = rawOf(draft, part);
    gained.unshift(isSpan(part) ? { start: part.end - Math.min(left, length), end: part.end } : part);
    left -= length;
  }
  return gained;
}
