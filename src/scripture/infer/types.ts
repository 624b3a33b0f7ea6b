import { groupBy } from "../../notes/group.ts";
import { type Note, propertyOf, typeOf } from "../../notes/note.ts";
import { folderOf } from "../../notes/resolve.ts";
import { sectionRange } from "../../notes/sections.ts";
import { FOLDER, type PropertyChanges, type TypeChanges } from "../config/config-file.ts";
import { DEFAULT_SCHEMA } from "../default-schema.ts";
import { valuesOf } from "../properties.ts";
import { canonical, fold, type PropertySchema, type Schema, type TypeSchema } from "../schema.ts";
import { buildScripture, type CodelessScripture, type Scripture, type TypedNote } from "../scripture.ts";
import { isOtherName, isPlainRelation, SIGNS, typeMeant, valueMeant } from "./other-names.ts";
import { changedProperty, ENOUGH, isRelation, newProperty } from "./property.ts";
import { byFrequency, type PropertyUsage, usagesOf } from "./usage.ts";

/** What nw-kb.yaml must say of a type, judging by its notes. */
export interface InferredType {
  readonly name: string;
  readonly notes: number;
  readonly changes: TypeChanges;
}

const NAME = /^\p{L}[\p{L}\p{N} _-]{0,40}$/u;
/** Obsidian's own, and nw-kb's. They need no schema. */
const EVERYWHERE = /^(?:type|id|title|tags?|alias(?:es)?|cssclass(?:es)?|source|imported)$/;
/** `log` and `handoff` write these, and could not know what else to fill in. */
const WRITTEN_BY_COMMANDS = /^(?:journal|handoff)$/;
const BLANK: TypeSchema = { description: "", folder: "", prefix: "", properties: {}, sections: [] };

const writtenType = (note: Note): string => fold(typeOf(note));

/** The schema's name for each written type: a built-in one's where the name or a telling property suggests it. */
function namesFor({ notes, config }: CodelessScripture, described: readonly string[]): Map<string, string> {
  const groups = [...groupBy(notes, writtenType)].filter(([name]) => NAME.test(name));
  groups.sort(([, a], [, b]) => b.length - a.length);
  const free = (type?: string) => (type && !described.includes(type) ? type : undefined);
  const names = new Map(
    groups.map(([name]) => [name, canonical(config.schema, name) ?? free(typeMeant(name)) ?? name]),
  );
  for (const [type, sign] of Object.entries(SIGNS)) {
    if (!free(type) || [...names.values()].includes(type)) continue;
    const showing = groups
      .filter(([name]) => !Object.hasOwn(config.schema, names.get(name) ?? ""))
      .map(([name, own]) => ({
        name,
        own,
        count: own.filter((note) => propertyOf(note, sign) !== undefined).length,
      }))
      .filter(({ own, count }) => count * 2 > own.length);
    const best = showing.find(({ name }) => /^(?:sub|mod|comp|surf|area)/.test(name)) ?? showing[0];
    if (best) names.set(best.name, type);
  }
  return names;
}

/** The property that plays a built-in one's part under another name. */
function standIn(
  key: string,
  base: PropertySchema,
  unclaimed: readonly PropertyUsage[],
): PropertyUsage | undefined {
  const pointsRight = (usage: PropertyUsage): boolean =>
    isRelation(usage) &&
    usage.targets.filter((type) => base.to?.includes(type)).length * 2 > usage.targets.length;
  return unclaimed
    .filter((usage) => base.kind !== "relation" || pointsRight(usage))
    .filter((usage) => isOtherName(key, usage.key) || (base.kind === "relation" && isPlainRelation(key)))
    .sort((a, b) => b.notes - a.notes)[0];
}

function propertiesOf(scripture: Scripture, name: string, base: TypeSchema, notes: readonly TypedNote[]) {
  const usages = usagesOf(scripture, notes).filter(({ key }) => NAME.test(key) && !EVERYWHERE.test(key));
  let unclaimed = usages.filter(({ key }) => !Object.hasOwn(base.properties, key));
  const properties = new Map<string, PropertyChanges>();
  for (const [key, property] of Object.entries(base.properties)) {
    const usage = usages.find((one) => one.key === key) ?? standIn(key, property, unclaimed);
    unclaimed = unclaimed.filter((one) => one !== usage);
    const lacking = notes.length - (usage?.notes ?? 0);
    const statuses = property["required-when"]?.status ?? [];
    const statusOf = (note: TypedNote) =>
      valueMeant(
        base.properties.status ?? property,
        valuesOf(note, properties.get("status")?.aka?.[0] ?? "status")[0] ?? "",
      );
    const isExcused = notes.some(
      (note) => statuses.includes(statusOf(note) ?? "") && valuesOf(note, usage?.key ?? key).length === 0,
    );
    properties.set(key, {
      aka: usage && usage.key !== key ? [usage.key] : undefined,
      ...(usage && changedProperty(property, usage)),
      // A property counts as required even if one note in a hundred lacks it.
      required: property.required && lacking * 100 > notes.length ? false : undefined,
      "required-when": isExcused ? {} : undefined,
    });
  }
  for (const usage of unclaimed) {
    const required =
      usage.notes === notes.length && notes.length >= ENOUGH && !WRITTEN_BY_COMMANDS.test(name);
    properties.set(usage.key, newProperty(usage, required));
  }
  return Object.fromEntries(properties);
}

function inferType(scripture: Scripture, name: string, own: readonly string[]): InferredType {
  // A note whose frontmatter is broken shows only part of it.
  const all = scripture.ofType(name);
  const whole = all.filter(({ note }) => note.faults.length === 0);
  const notes = whole.length > 0 ? whole : all;
  const builtIn = Object.hasOwn(DEFAULT_SCHEMA, name) ? DEFAULT_SCHEMA[name] : undefined;
  const base = builtIn ?? { ...BLANK, folder: name, prefix: `${name}-` };
  const [[folder] = [""]] = byFrequency(notes.map(({ path }) => folderOf(path).slice(0, -1)));
  const [[start, sharing] = ["", 0]] = byFrequency(notes.map(({ id }) => /^\p{L}+[-_]/u.exec(id)?.[0] ?? ""));
  const isPrefix = sharing > 1 || start === base.prefix || own.includes(fold(start.slice(0, -1)));
  const prefix = sharing * 5 >= notes.length * 4 && isPrefix ? start : "";
  const inAll = (section: string): boolean => notes.every(({ note }) => sectionRange(note, section));
  const headings =
    notes.length < ENOUGH || WRITTEN_BY_COMMANDS.test(name) ? [] : (notes[0]?.note.headings ?? []);
  const sections = headings.filter(({ level }) => level === 2).map(({ heading }) => heading);
  const changes: TypeChanges = {
    aka: own.some((one) => one !== name) ? [...own] : undefined,
    folder: folder !== base.folder && FOLDER.test(folder) ? folder : undefined,
    prefix: prefix === base.prefix ? undefined : prefix,
    sections: [...new Set(sections)].filter(
      (one) => inAll(one) && !base.sections.map(fold).includes(fold(one)),
    ),
    "optional-sections": base.sections.filter((section) => !inAll(section)),
    properties: propertiesOf(scripture, name, base, notes),
  };
  return { name, notes: all.length, changes };
}

/** The types that a vault's notes use, other than those that its nw-kb.yaml has `described`. Commonest first. */
export function inferTypes(vault: CodelessScripture, described: readonly string[]): InferredType[] {
  const ownNames = groupBy(namesFor(vault, described), ([, name]) => name);
  const akaOf = (name: string): string[] => ownNames.get(name)?.map(([own]) => own) ?? [];
  const schema: Schema = Object.fromEntries(
    [...ownNames.keys()].map((name) => [name, { ...BLANK, aka: akaOf(name) }]),
  );
  const scripture = buildScripture({ ...vault, config: { ...vault.config, schema } });
  return Object.keys(schema)
    .filter((name) => !described.includes(name))
    .map((name) => inferType(scripture, name, akaOf(name)));
}

/** The folders of templates, whose notes have a `type` or placeholders but are not notes yet. */
export function templateFolders({ notes, text }: CodelessScripture): string[] {
  const folders = groupBy(notes, ({ path }) => /^(?:.*?\/)??[^\p{L}/]*templates?(?=\/)/iu.exec(path)?.[0]);
  return [...folders].flatMap(([folder, own]) =>
    folder &&
    own.filter((note) => writtenType(note) || /\{\{|<%/.test(text(note.path))).length * 2 > own.length
      ? folder
      : [],
  );
}
