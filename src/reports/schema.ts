import type { Config } from "../scripture/config/config.ts";
import { defaultValue, type PropertySchema, type Schema, type TypeSchema } from "../scripture/schema.ts";

const named = (name: string, others: readonly string[] = []): string =>
  others.length > 0 ? `${name} (written ${others.join(" or ")})` : name;

function kindOf(property: PropertySchema): string {
  const { kind, values = [], to = [], single } = property;
  if (kind === "enum") return values.map((value) => named(value, property["values-aka"]?.[value])).join(", ");
  return kind === "relation" ? `→ ${single ? "one " : ""}${to.join(" or ") || "any note"}` : kind;
}

function propertyLine(name: string, property: PropertySchema): string {
  const conditions = Object.entries(property["required-when"] ?? {});
  const fallback = defaultValue(property);
  const remarks = [
    property.required && "required",
    conditions.length > 0 &&
      `required when ${conditions.map(([key, values]) => `${key} is ${values.join(" or ")}`).join(" and ")}`,
    fallback && `default ${fallback}`,
    property.acyclic && "no cycles",
    property.prose && "prose allowed",
  ];
  return `- ${named(name, property.aka)}: ${[kindOf(property), ...remarks].filter(Boolean).join("; ")}`;
}

function typeText(name: string, type: TypeSchema): string {
  const about = [
    type.description,
    `New notes: \`${type.folder && `${type.folder}/`}${type.prefix}….md\``,
    type.sections.length > 0 && `Sections: ${type.sections.join(", ")}`,
    type["append-only"] && "Append-only",
  ];
  return [
    `## ${named(name, type.aka)}`,
    `${about.filter(Boolean).join(". ")}.`,
    ...Object.entries(type.properties).map(([key, property]) => propertyLine(key, property)),
  ].join("\n");
}

/** Names go in quoted labels, never in ids, so that none can be taken for Mermaid's syntax. */
function diagram(schema: Schema): string {
  const names = Object.keys(schema);
  const label = (text: string): string =>
    `"${text.replace(/[^\p{L}\p{N} _-]/gu, (mark) => `#${mark.codePointAt(0) ?? 0};`)}"`;
  const node = (name: string): string => `t${names.indexOf(name)}[${label(name)}]`;
  const edges = Object.entries(schema).flatMap(([name, { properties }]) =>
    Object.entries(properties).flatMap(([key, { to = [], required }]) =>
      to.map((target) => `  ${node(name)} ${required ? "==>" : "-->"}|${label(key)}| ${node(target)}`),
    ),
  );
  return ["```mermaid", "flowchart LR", ...edges, "```"].join("\n");
}

/** The schema, or some of its types, as Markdown. */
export function schemaText({ schema, levels, digest }: Config, only: readonly string[]): string {
  const described = (name: string): string => typeText(name, schema[name] as TypeSchema);
  if (only.length > 0) return only.map(described).join("\n\n");
  const settings = [
    ...Object.entries(levels).map(([rule, level]) => `- rule ${rule}: ${level}`),
    ...Object.entries(digest.queries).map(
      ([heading, query]) => `- the digest lists "${heading}": \`${query}\``,
    ),
  ];
  return [
    "# Schema\nA note says what it is with `type`. Write a relation (→) as a quoted wikilink. Other properties are welcome.",
    ...Object.keys(schema).map(described),
    ...(settings.length > 0 ? [["## Settings", ...settings].join("\n")] : []),
    `## Relations\nA thick arrow is a required relation.\n\n${diagram(schema)}`,
  ].join("\n\n");
}
