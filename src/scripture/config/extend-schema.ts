import { ANY_NOTE, type ConfigFile, type PropertyChanges, type TypeChanges } from "./config-file.ts";
import { DEFAULT_SCHEMA } from "../default-schema.ts";
import {
  canonical,
  canonicalValue,
  fold,
  type PropertySchema,
  type Schema,
  type TypeSchema,
} from "../schema.ts";

/** Reports a mistake at a path of keys in nw-kb.yaml. */
export type Complain = (keys: readonly PropertyKey[], message: string) => void;

const union = (old: readonly string[] = [], added: readonly string[] = []): string[] =>
  [...old, ...added].filter((name, at, all) => all.findIndex((known) => fold(known) === fold(name)) === at);

const ONLY_FOR = {
  values: "enum",
  "values-aka": "enum",
  to: "relation",
  acyclic: "relation",
  prose: "relation",
};

function extendProperty(base: PropertySchema | undefined, changes: PropertyChanges): PropertySchema {
  const kind = changes.kind ?? (changes.values ? "enum" : changes.to ? "relation" : (base?.kind ?? "text"));
  const to = union(base?.to, changes.to?.map(fold));
  return {
    // When a property's kind changes, the settings of its old kind are dropped.
    ...(base?.kind === kind ? base : { required: base?.required, "required-when": base?.["required-when"] }),
    ...changes,
    kind,
    values: kind === "enum" ? union(base?.values, changes.values) : changes.values,
    to: kind === "relation" ? (to.includes(ANY_NOTE) ? [] : to) : changes.to,
  };
}

function extendType(name: string, base: TypeSchema | undefined, changes: TypeChanges): TypeSchema {
  const { properties: changed, "optional-sections": optional = [], ...rest } = changes;
  const properties = new Map(Object.entries(base?.properties ?? {}));
  for (const [key, property] of Object.entries(changed ?? {})) {
    properties.set(fold(key), extendProperty(properties.get(fold(key)), property ?? {}));
  }
  return {
    description: "",
    folder: name,
    prefix: `${name}-`,
    ...base,
    ...rest,
    properties: Object.fromEntries(properties),
    sections: union(base?.sections, changes.sections).filter(
      (one) => !optional.map(fold).includes(fold(one)),
    ),
  };
}

/** An alias may stand for only one name. */
function checkNames(table: Schema | TypeSchema["properties"], name: string, complain: Complain): void {
  for (const other of table[name]?.aka ?? []) {
    const meant = canonical(table, other);
    if (meant !== name) complain(["aka"], `"${other}" already names ${meant ?? ""}`);
  }
}

function settleProperty(
  schema: Schema,
  type: TypeSchema,
  property: PropertySchema,
  complain: Complain,
): PropertySchema {
  const known = (found: string | undefined, key: string, name: string, among: readonly string[]): string => {
    if (found === undefined) complain([key], `expected one of ${among.join(", ")}, found "${name}"`);
    return found ?? name;
  };
  const valueOf = (of: PropertySchema | undefined, key: string, value: string): string =>
    of?.values ? known(canonicalValue(of, value), key, value, of.values) : value;
  for (const [key, kind] of Object.entries(ONLY_FOR)) {
    const isSet = property[key as keyof typeof ONLY_FOR];
    if (isSet && property.kind !== kind)
      complain([key], `only for kind ${kind}, and this is ${property.kind}`);
  }
  if (property.values?.length === 0) complain([], "an enum needs `values`");
  const otherNames = Object.entries(property["values-aka"] ?? {}).map(([value, names]) => {
    for (const name of names) {
      const meant =
        property.values?.find((one) => fold(one) === fold(name)) ?? canonicalValue(property, name);
      if (meant && fold(meant) !== fold(value))
        complain(["values-aka", value], `"${name}" already names ${meant}`);
    }
    return [valueOf(property, "values-aka", value), names] as const;
  });
  const conditions = Object.entries(property["required-when"] ?? {}).map(([name, values]) => {
    const key = known(canonical(type.properties, name), "required-when", name, Object.keys(type.properties));
    return [key, values.map((value) => valueOf(type.properties[key], "required-when", value))] as const;
  });
  return {
    ...property,
    to: property.to?.map((name) => known(canonical(schema, name), "to", name, Object.keys(schema))),
    "values-aka": otherNames.length > 0 ? Object.fromEntries(otherNames) : undefined,
    "required-when": conditions.length > 0 ? Object.fromEntries(conditions) : undefined,
  };
}

const mapValues = <T>(
  table: Readonly<Record<string, T>>,
  change: (value: T, key: string) => T,
): Record<string, T> =>
  Object.fromEntries(Object.entries(table).map(([key, value]) => [key, change(value, key)]));

/** The default schema with a project's changes, every name in it checked and normalised. */
export function extendSchema(changes: ConfigFile["types"], complain: Complain): Schema {
  const types = new Map(Object.entries(DEFAULT_SCHEMA));
  for (const [name, type] of Object.entries(changes ?? {})) {
    types.set(fold(name), extendType(fold(name), types.get(fold(name)), type ?? {}));
  }
  const schema = Object.fromEntries(types);
  const within =
    (...outer: string[]): Complain =>
    (keys, message) =>
      complain(["types", ...outer, ...keys], message);
  return mapValues(schema, (type, name) => {
    checkNames(schema, name, within(name));
    const properties = mapValues(type.properties, (property, key) => {
      checkNames(type.properties, key, within(name, "properties", key));
      return settleProperty(schema, type, property, within(name, "properties", key));
    });
    return { ...type, properties };
  });
}
