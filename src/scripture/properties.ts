import { groupBy } from "../notes/group.ts";
import { textsOf } from "../notes/note.ts";
import { derived, remembered } from "../notes/remember.ts";
import { isoDate, readDate, readDuration, timeOf } from "./dates.ts";
import type { NoteStatus } from "./default-schema.ts";
import { cleanGlob } from "./globs.ts";
import { canonicalValue, defaultValue, fold, type PropertySchema, type TypeSchema } from "./schema.ts";
import type { TypedNote } from "./scripture.ts";

const keysByKind = derived(({ properties }: TypeSchema) =>
  groupBy(Object.keys(properties), (key) => properties[key]?.kind),
);

export const keysOfKind = (schema: TypeSchema, kind: PropertySchema["kind"]): readonly string[] =>
  keysByKind(schema).get(kind) ?? [];

/** Each way in which the note spells a property. More than one is a mistake. */
export function keysOf({ note, schema }: TypedNote, key: string): string[] {
  const others = schema.properties[key]?.aka?.map(fold);
  let keys: string[] = [];
  for (const typed in note.frontmatter) {
    if (!others && typed.length !== key.length) continue;
    const lower = typed.toLowerCase();
    if (lower === key || others?.includes(lower)) keys = keys.length > 0 ? [...keys, typed] : [typed];
  }
  return keys;
}

/** The line of a property, or 1 if the note lacks it. */
export const lineOf = (note: TypedNote, key: string): number =>
  note.note.propertyLines[keysOf(note, key)[0] ?? ""] ?? 1;

/** A property's values as the note has them. */
export function writtenValues(note: TypedNote, key: string): string[] {
  const keys = keysOf(note, key);
  if (keys.length === 0) return keys;
  const { frontmatter } = note.note;
  return textsOf(
    keys.length > 1 ? keys.map((typed) => frontmatter[typed] ?? "") : frontmatter[keys[0] ?? ""],
  );
}

/** Splits "a, b" but not "{a,b}" or "a.c (f, g)". */
export const splitList = (text: string): string[] =>
  text.includes(",")
    ? (text.match(/(?:\{[^{}]*\}|\([^()]*\)|\[\[.*?\]\]|[^,])+/g) ?? []).flatMap(textsOf)
    : [text];

const normalDate = remembered((text) => isoDate(text) ?? text);

function normalise(property: PropertySchema, text: string): string {
  if (property.kind === "enum") return canonicalValue(property, text) ?? text;
  return property.kind === "date" ? normalDate(text) : text;
}

/** A property's values in the schema's own terms, with its default. A value that is invalid stays as written. */
export function valuesOf(note: TypedNote, key: string): string[] {
  const property = note.schema.properties[key];
  const written = writtenValues(note, key);
  if (!property) return written;
  // Joined first, since YAML splits `[a.c (f, g)]` inside the remark.
  if (property.kind === "globs")
    return written.length > 0 ? splitList(written.join(", ")).map(cleanGlob) : [];
  return written.length > 0
    ? written.map((text) => normalise(property, text))
    : textsOf(defaultValue(property));
}

export const valueOf = (note: TypedNote, key: string): string | undefined => valuesOf(note, key)[0];

/** The note's own `status`. For a decision, see `standingOf`; for a criterion, `criteriaOf`. */
export const statusOf = (note: TypedNote): NoteStatus => (valueOf(note, "status") ?? "") as NoteStatus;

/** A test for `filter`. */
export const withStatus =
  (...statuses: NoteStatus[]) =>
  (note: TypedNote): boolean =>
    statuses.includes(statusOf(note));

/** Whether an arc or a chunk is over, with its work done or not. */
export const isFinished = withStatus("done", "dropped");

export const unfinished = (notes: readonly TypedNote[]): TypedNote[] =>
  notes.filter((note) => !isFinished(note));

/** Whether a property such as `owner` or `agent` names this agent, also as `@kim` or `[[kim]]`. */
export const names = (note: TypedNote, key: string, agent: string): boolean =>
  valuesOf(note, key).some((name) => fold(name.replace(/^@|^\[\[|\]\]$/g, "")) === fold(agent));

/** What a property expects instead, if it cannot have this value. */
export function expectation({ kind, values = [] }: PropertySchema, value: string): string | undefined {
  if (kind === "enum") return values.includes(value) ? undefined : `expected one of ${values.join(", ")}`;
  if (kind === "duration")
    return readDuration(value) ? undefined : "expected a length of time such as 90s or 10m";
  if (kind === "globs")
    return /^!?\.\.(\/|$)/.test(value) ? "expected a path from the repository's root" : undefined;
  const read = kind === "date" && readDate(value);
  return read && "cause" in read ? `${read.cause}. Write it as YYYY-MM-DD` : undefined;
}

/** A date property in milliseconds, if it can be read. */
export function timeIn(note: TypedNote, key: string): number | undefined {
  const date = isoDate(valueOf(note, key) ?? "");
  return date === undefined ? undefined : timeOf(date);
}
