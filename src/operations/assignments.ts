import { Failure } from "../errors.ts";
import { type Note, propertyOf, textsOf } from "../notes/note.ts";
import { linkTarget } from "../notes/resolve.ts";
import type { Problem } from "../rules/rule.ts";
import { dayOf, isoDate } from "../scripture/dates.ts";
import { keysOf, splitList } from "../scripture/properties.ts";
import {
  canonical,
  canonicalValue,
  fold,
  holdsList,
  type PropertySchema,
  type TypeSchema,
} from "../scripture/schema.ts";
import { type Scripture, typedNote, type TypedScripture } from "../scripture/scripture.ts";
import { isTypo } from "../scripture/phrases.ts";
import { linkTo, lookUp } from "./find.ts";

/** `KEY=VALUE` sets, `KEY=` removes, and `+=` and `-=` add to and take from a list. */
export interface Assignment {
  readonly key: string;
  readonly operator: "=" | "+=" | "-=";
  readonly value: string;
}

export type PropertyUpdates = Record<string, string | string[] | undefined>;

export function parseAssignment(text: string): Assignment {
  const [, key, operator, value = ""] = /^([^=\n]+?)([+-]?=)(.*)$/s.exec(text) ?? [];
  if (!key?.trim())
    throw new Failure(`Expected KEY=VALUE, such as status=done, found "${text}". Put quotes round a title.`);
  return { key: key.trim(), operator: operator as Assignment["operator"], value };
}

/** Plain `KEY=VALUE` assignments. A list gives one for each item, and an undefined value none. */
export const assign = (
  values: Readonly<Record<string, string | readonly string[] | undefined>>,
): Assignment[] =>
  Object.entries(values).flatMap(([key, value = []]) =>
    [value].flat().map((one) => ({ key, operator: "=", value: one })),
  );

/** The project's own name for a property, a type or a value, which is the one to write. */
export const ownName = (name: string, { aka }: { readonly aka?: readonly string[] } = {}): string =>
  aka?.[0] ?? name;

const OBSIDIAN_LISTS = /^(tags|aliases|cssclasses)$/;

function written(
  scripture: TypedScripture,
  from: string,
  property: PropertySchema | undefined,
  text: string,
  now: Date,
): string {
  switch (property?.kind) {
    case "relation": {
      const path = linkTarget(text) === undefined ? lookUp(scripture, text) : undefined;
      if (path) return linkTo(scripture, path, from);
      return linkTarget(text) === undefined && !property.prose ? `[[${text}]]` : text;
    }
    case "enum": {
      const value = canonicalValue(property, text);
      const own = property["values-aka"]?.[value ?? ""];
      return own?.find((name) => fold(name) === fold(text)) ?? own?.[0] ?? value ?? text;
    }
    case "date":
      return isoDate(fold(text) === "today" ? dayOf(now) : text) ?? text;
    default:
      return text;
  }
}

/** Commas separate ids, globs and tags. In any other list they separate items only when the whole list is set with `=`. */
function itemsOf(
  property: PropertySchema | undefined,
  key: string,
  { operator, value }: Assignment,
  alone: boolean,
): string[] {
  if (!value.trim()) return [];
  const parts =
    property?.kind === "list"
      ? operator === "=" && alone && !/^\[.?\] /u.test(value)
      : ((property && holdsList(property)) ?? OBSIDIAN_LISTS.test(key));
  return parts ? splitList(value.trim().replace(/^\[(?!\[)([^\]]*)\]$/, "$1")).flatMap(textsOf) : [value];
}

/** A warning for each key that is nearly one of the schema's, such as `ledger` on an arc, and so would do nothing. */
export function mistypedKeys(
  scripture: Scripture,
  note: Note,
  assignments: readonly Assignment[],
): Problem[] {
  const typed = typedNote(scripture.config, note);
  if (!typed) return [];
  const { properties } = typed.schema;
  return assignments.flatMap(({ key, value }): Problem | [] => {
    const meant = Object.keys(properties).find((name) => name.length > 4 && isTypo(fold(key), name));
    if (!meant || !value || canonical(properties, key)) return [];
    const message = `The schema gives \`${key}\` no meaning for this ${typed.type}. Did you mean \`${meant}\`?`;
    const line = note.propertyLines[key] ?? 1;
    return { rule: "property-invalid", severity: "warning", path: note.path, line, message };
  });
}

/** What to give `setProperties` so that a note holds these assignments, in the project's own names. */
export function updatesFor(
  scripture: TypedScripture,
  note: Note,
  assignments: readonly Assignment[],
  now: Date,
): PropertyUpdates {
  const newType = assignments.findLast(({ key }) => fold(key) === "type")?.value;
  const typed = typedNote(
    scripture.config,
    newType ? { ...note, frontmatter: { ...note.frontmatter, type: newType } } : note,
  );
  const properties: TypeSchema["properties"] = typed?.schema.properties ?? {};
  const nameOf = ({ key }: Assignment): string => canonical(properties, key) ?? fold(key);
  const settings = new Map<string, string | string[] | undefined>();

  for (const name of new Set(assignments.map(nameOf))) {
    const own = assignments.filter((assignment) => nameOf(assignment) === name);
    const property = Object.hasOwn(properties, name) ? properties[name] : undefined;
    const key =
      (typed && keysOf(typed, name)[0]) ?? (property ? ownName(name, property) : (own[0]?.key ?? name));
    const old = propertyOf(note, key.toLowerCase());
    const identity = (text: string): string =>
      (property?.kind === "relation" && lookUp(scripture, text)) || text;
    const replaces = own.some(({ operator }) => operator === "=");
    if (!replaces && old && [old].flat().some((item) => typeof item !== "string")) {
      throw new Failure(`\`${key}\` holds more than plain text, so it was left as it is. Edit the note.`);
    }
    let values = replaces ? [] : textsOf(old);
    for (const assignment of own) {
      for (const item of itemsOf(property, name, assignment, own.length === 1)) {
        const value = written(scripture, note.path, property, item, now);
        const others = values.filter((held) => identity(held) !== identity(value));
        if (assignment.operator === "-=") values = others;
        else if (others.length === values.length) values.push(value);
      }
    }
    const isList = property ? holdsList(property) : !replaces || OBSIDIAN_LISTS.test(name);
    settings.set(key, values.length > 1 || (isList && values.length > 0) ? values : values[0]);
  }
  return Object.fromEntries(settings);
}
