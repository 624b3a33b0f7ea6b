import { createHash } from "node:crypto";
import { setProperties } from "../notes/edit-properties.ts";
import { readProperties } from "../notes/frontmatter.ts";
import { holdsMap, type Note, propertyOf, textsOf, type Value } from "../notes/note.ts";
import { nameOf } from "../notes/resolve.ts";
import { bodyOf } from "../notes/sections.ts";
import { bodyStart, lineEndOf } from "../notes/source.ts";
import { type DraftPart, isSpan, isWhole, type NoteDraft } from "./draft.ts";

/**
 * A note's `imported` property, from which a later run tells what has changed, and on which side. It holds the
 * length and hash of what the source gave, the hash of the note as written, and those of its body and each property.
 */
export interface ImportStamp {
  readonly length: number;
  readonly given: string;
  readonly written: string;
  /** Missing in a note of version 0.1.0. */
  readonly body?: string;
  readonly properties?: string;
}

export const hashOf = (text: string): string => createHash("sha1").update(text).digest("hex").slice(0, 8);

/** The source's path is left out, so that moving a source does not change the result. */
const withoutPath = ({ document }: NoteDraft, text: string): string => text.replaceAll(document.source, "");

/** A part as the source has it, whatever the vault makes of its links. */
function rawOf(draft: NoteDraft, part: DraftPart): string {
  if (typeof part === "string") return part;
  if ("merged" in part) return givenBy(part.merged);
  if (isSpan(part)) return draft.document.text.slice(part.start, part.end);
  return (part.lead ?? "") + withoutPath(draft, part.origin);
}

const givenBy = (draft: NoteDraft): string =>
  withoutPath(draft, JSON.stringify(draft.properties ?? {})) +
  Object.values(draft.relations ?? {})
    .flat()
    .map((origin) => nameOf(withoutPath(draft, origin)))
    .join() +
  (isWhole(draft) ? draft.document.text.slice(0, draft.document.body.start) : "") +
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

const HASH_LENGTH = 4;
const hashOfProperty = (key: string, value: Value | undefined): string =>
  hashOf(JSON.stringify([key, value])).slice(0, HASH_LENGTH);

const propertiesOf = (text: string): Record<string, Value> =>
  Object.fromEntries(
    Object.entries(readProperties(text).frontmatter).filter(
      ([key]) => key !== "imported" && key !== "source",
    ),
  );

export function stampIn(note: Note): ImportStamp | undefined {
  const [, length, given, written, body, properties] =
    /^(\d+)-(\w+)-(\w+)(?:-(\w+)-(\w*))?$/.exec(textsOf(propertyOf(note, "imported"))[0] ?? "") ?? [];
  return given && written ? { length: Number(length), given, written, body, properties } : undefined;
}

/** The part of a stamp that describes a note as the import writes it. */
export const hashesOf = (text: string): Pick<ImportStamp, "written" | "body" | "properties"> => ({
  written: hashOfNote(text),
  body: hashOfNote(bodyOf(text)),
  properties: Object.entries(propertiesOf(text))
    .map(([key, value]) => hashOfProperty(key, value))
    .join(""),
});

/** Writes the stamp. For an edited note, give the hashes of its text without the edits, so that it still counts as edited. */
export function stamped(
  text: string,
  draft: NoteDraft,
  { written, body, properties } = hashesOf(text),
): string {
  const given = givenBy(draft);
  const parts = [given.length, hashOf(given), written, ...(body ? [body, properties] : [])];
  return setProperties(text, { imported: parts.join("-") });
}

/**
 * A note whose properties alone were edited, with all else as `fresh` has it. An edited property keeps its value.
 * There is none if the note's body was edited.
 */
export function withEditsKept(old: string, fresh: string, stamp: ImportStamp): string | undefined {
  if (hashOfNote(bodyOf(old)) !== stamp.body) return undefined;
  const [ours, theirs] = [propertiesOf(old), propertiesOf(fresh)];
  const written = new Set(stamp.properties?.match(new RegExp(`.{${HASH_LENGTH}}`, "g")));
  const changed = Object.keys({ ...ours, ...theirs }).filter(
    (key) =>
      !written.has(hashOfProperty(key, theirs[key])) &&
      (ours[key] === undefined || written.has(hashOfProperty(key, ours[key]))),
  );
  if (changed.some((key) => holdsMap(theirs[key]))) return undefined;
  const valueOf = (value: Value | undefined) => (typeof value === "object" ? textsOf(value) : value);
  const text = old.slice(0, bodyStart(old)) + bodyOf(fresh).replaceAll("\n", lineEndOf(old));
  return setProperties(text, Object.fromEntries(changed.map((key) => [key, valueOf(theirs[key])])));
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
