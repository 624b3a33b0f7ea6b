import { addTo } from "../notes/group.ts";
import { derived, remembered } from "../notes/remember.ts";
import { type Facts, textsOf } from "../notes/note.ts";
import { linkTarget, nameKey, type Resolver } from "../notes/resolve.ts";
import type { TypeName } from "./default-schema.ts";
import { keysOfKind, splitList, writtenValues } from "./properties.ts";
import type { BareScripture, Scripture, TypedNote } from "./scripture.ts";

/** All that following a relation takes. */
export type NoteFinder = Pick<Scripture, "withId" | "typedAt"> & {
  readonly resolver: () => Pick<Resolver, "resolve">;
};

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
export function readValue(
  scripture: NoteFinder,
  from: Pick<TypedNote, "path">,
  text: string,
  prose: boolean,
): Reference[] {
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

/**
 * The `nameKey` of each file that a note's properties could point at, under any schema and in any vault. Where
 * nothing is found, reading a value tries every name that it can try.
 */
export function keysPointedAt({ frontmatter }: Facts): Set<string> {
  const keys = new Set<string>();
  const tried = (name: string): undefined => void keys.add(nameKey(name));
  const nowhere: NoteFinder = { withId: tried, typedAt: tried, resolver: () => ({ resolve: tried }) };
  for (const text of textsOf(Object.values(frontmatter))) readValue(nowhere, { path: "" }, text, true);
  return keys;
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

/** A relation is followed backwards by a search for so many targets. After that, it is quicker to invert it whole. */
const MOST_SEARCHES = 50;

interface Inverse {
  readonly byTarget: Map<string, TypedNote[]>;
  isWhole?: true;
}

/** By type and key. Kept with the typed notes, which two scriptures share when only the code differs. */
const inverses = derived<BareScripture["typed"], (relation: string) => Inverse>(() =>
  remembered(() => ({ byTarget: new Map() })),
);

/** The notes of a type whose relation `key` points to this one. */
export function referrers<Name extends string>(
  scripture: BareScripture,
  { path }: TypedNote,
  type: TypeName<Name>,
  key: string,
): TypedNote[] {
  const inverse = inverses(scripture.typed)(`${type}.${key}`);
  const { byTarget } = inverse;
  if (!inverse.isWhole && !byTarget.has(path)) {
    const all = scripture.ofType<string>(type);
    const name = nameKey(path);
    // A link with an empty target leads to the note that holds it.
    const candidates = all.filter((from) => from.mayPointAt(name) || from.path === path);
    if (byTarget.size < MOST_SEARCHES && candidates.length < all.length) {
      const points = (from: TypedNote) => related(scripture, from, key).some((one) => one.path === path);
      byTarget.set(path, candidates.filter(points));
    } else {
      inverse.isWhole = true;
      byTarget.clear();
      for (const from of all)
        for (const one of related(scripture, from, key)) addTo(byTarget, one.path, from);
    }
  }
  return byTarget.get(path)?.slice() ?? [];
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
