import { addTo } from "../notes/group.ts";
import { derived, remembered } from "../notes/remember.ts";
import { linkTarget } from "../notes/resolve.ts";
import type { TypeName } from "./default-schema.ts";
import { keysOfKind, splitList, writtenValues } from "./properties.ts";
import type { BareScripture, Scripture, TypedNote } from "./scripture.ts";

/** All that following a relation takes. */
export type NoteFinder = Pick<Scripture, "resolver" | "withId" | "typedAt">;

/** One value of a relation. */
export interface Reference {
  /** The id or link target, as written. */
  readonly name: string;
  /** Missing where it points at nothing. */
  readonly path?: string;
  /** A bare id, not a link. */
  readonly bare: boolean;
}

const wholeLinkTargets = remembered((text) =>
  (text.match(/\[\[[^[\]]+\]\]/g) ?? [text]).flatMap((link) => linkTarget(link) ?? []),
);

/** Words joined by dashes, underscores or dots. */
const looksLikeId = (name: string): boolean =>
  /^(?=.*\p{L})[\p{L}\p{N}]+(?:[-_.][\p{L}\p{N}]+)+$/u.test(name);

/** The references in one text of a relation. */
export function readValue(scripture: NoteFinder, from: TypedNote, text: string, prose: boolean): Reference[] {
  const resolve = (name: string): string | undefined => scripture.resolver().resolve(name, from.path);
  const byId = (name: string): string | undefined => scripture.withId(name)?.path ?? resolve(name);
  const targets = wholeLinkTargets(text);
  if (targets.length > 0) return targets.map((name) => ({ name, path: resolve(name), bare: false }));
  const whole = byId(text);
  if (whole) return [{ name: text, path: whole, bare: true }];
  return splitList(text).flatMap((item) => {
    const name = item.replace(/\s+\(.*\)$/, "");
    const path = byId(name);
    if (path || !prose || looksLikeId(name)) return { name, path, bare: true };
    const first = scripture.withId(name.replace(/[:;.]?\s.*/s, ""));
    return first ? { name: first.id, path: first.path, bare: true } : [];
  });
}

export function referencesOf(scripture: NoteFinder, note: TypedNote, key: string): Reference[] {
  const prose = note.schema.properties[key]?.prose ?? false;
  const references: Reference[] = [];
  for (const text of writtenValues(note, key)) references.push(...readValue(scripture, note, text, prose));
  return references;
}

/** Whether a relation may point to this note. */
export function fits(note: TypedNote, key: string, target: TypedNote | undefined): boolean {
  const types = note.schema.properties[key]?.to ?? [];
  return types.length === 0 || (target !== undefined && types.includes(target.type));
}

/** The typed notes that a relation rightly points to. */
export function related(scripture: NoteFinder, note: TypedNote, key: string): TypedNote[] {
  const targets: TypedNote[] = [];
  for (const { path = "" } of referencesOf(scripture, note, key)) {
    const target = scripture.typedAt(path);
    if (target && fits(note, key, target) && !targets.includes(target)) targets.push(target);
  }
  return targets;
}

export const relationKeys = ({ schema }: Pick<TypedNote, "schema">): readonly string[] =>
  keysOfKind(schema, "relation");

/** Kept with the typed notes, which two scriptures share when only the code differs. */
const inverses = derived<BareScripture["typed"], Map<string, Map<string, TypedNote[]>>>(() => new Map());

/** The notes of a type whose relation `key` points to this one. */
export function referrers<Name extends string>(
  scripture: BareScripture,
  target: TypedNote,
  type: TypeName<Name>,
  key: string,
): TypedNote[] {
  const known = inverses(scripture.typed);
  let inverse = known.get(`${type}.${key}`);
  if (!inverse) {
    known.set(`${type}.${key}`, (inverse = new Map<string, TypedNote[]>()));
    for (const from of scripture.ofType<string>(type))
      for (const { path } of related(scripture, from, key)) addTo(inverse, path, from);
  }
  return inverse.get(target.path)?.slice() ?? [];
}

/** The criteria of an arc that are notes of their own. `criteriaOf` adds its checkboxes. */
export const criterionNotesOf = (scripture: BareScripture, arc: TypedNote): TypedNote[] =>
  referrers(scripture, arc, "criterion", "arc");

export interface Relation {
  /** The type that holds the property. */
  readonly type: string;
  readonly key: string;
  readonly notes: readonly TypedNote[];
}

/** A note's typed relations both ways, without the empty ones. */
export function relationsOf(
  scripture: Scripture,
  note: TypedNote,
): { outgoing: Relation[]; incoming: Relation[] } {
  const outgoing = relationKeys(note).map((key) => ({
    type: note.type,
    key,
    notes: related(scripture, note, key),
  }));
  const incoming = Object.entries(scripture.config.schema).flatMap(([type, schema]) =>
    relationKeys({ schema }).map((key) => ({ type, key, notes: referrers(scripture, note, type, key) })),
  );
  const filled = ({ notes }: Relation): boolean => notes.length > 0;
  return { outgoing: outgoing.filter(filled), incoming: incoming.filter(filled) };
}
