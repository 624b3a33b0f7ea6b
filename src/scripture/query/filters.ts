import { idOf, type Note, textsOf } from "../../notes/note.ts";
import { linkTarget, nameOf } from "../../notes/resolve.ts";
import type { Config } from "../config/config.ts";
import { stateOrStanding } from "../criteria.ts";
import { valuesOf } from "../properties.ts";
import { referencesOf } from "../relations.ts";
import { canonical, canonicalValue, fold } from "../schema.ts";
import type { TypedNote, TypedScripture } from "../scripture.ts";
import type { Filter, Query } from "./parse.ts";

export const BUILT_IN_KEYS: readonly string[] = ["tag", "path", "file", "type"];

/** The values of `status:` that are not read from a note, but follow from the code, the clock or other notes. */
export const COMPUTED_STATES = ["stale", "fresh", "met", "claimed", "ready", "blocked", "due"] as const;
export type ComputedState = (typeof COMPUTED_STATES)[number];

/** Whether the note at a path is in a state. states.ts makes one. */
export type HasState = (path: string, state: ComputedState) => boolean;

const isStatusKey = ({ schema }: Config, key: string): boolean =>
  Object.values(schema).some(({ properties }) => canonical(properties, key) === "status");

/** The computed state that a filter's value names, also by a project's own word for "met". */
function stateNamed(config: Config, key: string, value: string): ComputedState | undefined {
  const status = config.schema.criterion?.properties.status;
  const name = (status && canonicalValue(status, value)) ?? fold(value);
  return COMPUTED_STATES.find((state) => state === name && isStatusKey(config, key));
}

/** The computed states that a query's filters name. */
export const statesIn = (config: Config, { filters }: Query): ComputedState[] =>
  filters.flatMap(({ key, values }) => values.flatMap((value) => stateNamed(config, key, value) ?? []));

const idIn = (value: string): string => fold(idOf(linkTarget(value) ?? value));

/** The whole value, or whole words of it. A hyphen joins words, except in a date, so `2027-03` finds a month. */
function mentions(value: string, wanted: string): boolean {
  if (linkTarget(value) !== undefined) return idIn(value) === idIn(wanted);
  const [text, part] = [fold(value), fold(linkTarget(wanted) ?? wanted)];
  const joins = /^\d{4}(-\d\d){0,2}$/.test(part) ? /\d/ : /[-\w\xc0-\u052f]/;
  for (let at = part ? text.indexOf(part) : -1; at >= 0; at = text.indexOf(part, at + 1)) {
    if (!joins.test(text.charAt(at - 1)) && !joins.test(text.charAt(at + part.length))) return true;
  }
  return false;
}

/** One test for each value that the note has, which says whether that value is the wanted one. */
type Tests = ((wanted: string) => boolean)[];

function schemaTests(scripture: TypedScripture, note: TypedNote, typed: string): Tests | undefined {
  if (typed === "type") return [(wanted) => canonical(scripture.config.schema, wanted) === note.type];
  const key = canonical(note.schema.properties, typed);
  const property = key && note.schema.properties[key];
  if (!property) return undefined;
  if (property.kind === "relation") {
    return referencesOf(scripture, note, key).map(
      ({ name, path }) =>
        (wanted) =>
          [name, path ?? name].map(idIn).includes(idIn(wanted)),
    );
  }
  const values = key === "status" ? textsOf(stateOrStanding(scripture, note)) : valuesOf(note, key);
  if (property.kind !== "enum") return values.map((value) => (wanted) => mentions(value, wanted));
  return values.map((value) => (wanted) => fold(value) === fold(canonicalValue(property, wanted) ?? wanted));
}

function testsOf(scripture: TypedScripture, note: Note, key: string): Tests {
  if (key === "tag") {
    return note.tags.map(
      (tag) => (wanted) => `${fold(tag)}/`.startsWith(`${fold(wanted).replace(/^#|\/$/g, "")}/`),
    );
  }
  const typed = scripture.typedAt(note.path);
  return (
    (typed && schemaTests(scripture, typed, key)) ??
    Object.entries(note.frontmatter)
      .flatMap(([written, value]) => (fold(written) === fold(key) ? textsOf(value) : []))
      .map((value) => (wanted) => mentions(value, wanted))
  );
}

export const isInSchema = ({ schema }: Config, key: string): boolean =>
  Object.values(schema).some(({ properties }) => canonical(properties, key));

/** Whether a word is a filter's key even where no note has such a property. */
export const isKnownKey = (config: Config, key: string): boolean =>
  BUILT_IN_KEYS.includes(key) || isInSchema(config, key);

export const isPathFilter = ({ key }: Filter): boolean => key === "path" || key === "file";

/** A path may be given from the vault or from the repository, as results show it. */
export function passesByPath({ key, values, negated }: Filter, path: string, prefix: string): boolean {
  const subject = fold(key === "file" ? nameOf(path) : path);
  const matches = (part: string): boolean =>
    subject.includes(part) ||
    (key === "path" && (fold(prefix) + subject).startsWith(part) && part.includes("/"));
  return (
    negated !== (values.length === 0 || values.some((value) => matches(fold(value).replace(/^\.\//, ""))))
  );
}

export function passes(
  { key, values, negated }: Filter,
  scripture: TypedScripture,
  note: Note,
  hasState: HasState,
): boolean {
  const tests = testsOf(scripture, note, key);
  function has(value: string): boolean {
    const state = stateNamed(scripture.config, key, value);
    if (state && hasState(note.path, state)) return true;
    // A criterion that says "met" may be stale or only claimed, so its own word does not count.
    if (state === "met" && scripture.typedAt(note.path)?.type === "criterion") return false;
    return tests.some((test) => test(value));
  }
  return negated !== (values.length === 0 ? tests.length > 0 : values.some(has));
}
