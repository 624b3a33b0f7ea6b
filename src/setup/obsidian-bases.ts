import { stringify } from "yaml";
import { ownName } from "../operations/assignments.ts";
import { capitalised } from "../scripture/phrases.ts";
import { defaultValue, fold, type Schema } from "../scripture/schema.ts";

// Tables that Obsidian draws by itself, so the vault can be browsed with the plugin off. They use the
// project's own names, so they are generated and not copied.

/** A property under any of its names, in lower case or with a capital. A note without it gives "". */
const propertyNamed = (...names: string[]): string =>
  [...new Set(names.flatMap((name) => [name, capitalised(name)]))]
    .map((name) => `note[${JSON.stringify(name)}]`)
    .reduceRight((otherwise, read) => `if(${read}, ${read}, ${otherwise})`, '""');

/** As nw-kb compares it: in any letter case, and also as a list of one. */
const folded = (property: string): string => `list(${property}).join(",").trim().lower()`;

const isAnyOf = (expression: string, values: readonly string[]): string =>
  `${JSON.stringify(values.map(fold))}.contains(${expression})`;

function termsOf(schema: Schema, type: string) {
  const { properties = {}, aka = [] } = schema[type] ?? {};
  const name = (key: string): string => ownName(key, properties[key]);
  const read = (key: string): string => propertyNamed(...(properties[key]?.aka ?? []), key);
  return {
    read,
    isType: isAnyOf("formula.type", [...aka, type]),
    hasStatus(status: string) {
      const property = properties.status;
      const isDefault = property && defaultValue(property) === status;
      const written = [...(property?.["values-aka"]?.[status] ?? []), status, ...(isDefault ? [""] : [])];
      return { and: [isAnyOf(folded(read("status")), written)] };
    },
    columns: (...keys: string[]) => ["formula.title", ...keys.map(name)],
    groupBy: (key: string) => ({ property: `note.${name(key)}`, direction: "ASC" }),
    newestFirst: [{ property: name("date"), direction: "DESC" }],
  };
}

const base = (filter: object | string, ...views: object[]): string =>
  stringify(
    {
      filters: { and: [filter, '!file.inFolder("templates")'] },
      formulas: {
        title: "file.asLink(if(note.title, note.title, file.basename))",
        type: folded(propertyNamed("type")),
      },
      properties: { "formula.title": { displayName: "Title" }, "formula.type": { displayName: "Type" } },
      views: views.map((view) => ({ type: "table", ...view })),
    },
    { aliasDuplicateObjects: false, lineWidth: 0 },
  );

/** Each Base's text, by its path in the vault. */
export function basesFor(schema: Schema): Record<string, string> {
  const decision = termsOf(schema, "decision");
  const finding = termsOf(schema, "finding");
  const criterion = termsOf(schema, "criterion");
  const chunk = termsOf(schema, "chunk");
  const decisions = {
    order: decision.columns("status", "date", "decided-by", "affects", "supersedes"),
    sort: decision.newestFirst,
  };
  const findings = {
    order: finding.columns("status", "ledger", "audit"),
    groupBy: finding.groupBy("severity"),
  };
  return {
    "bases/Decisions.base": base(
      decision.isType,
      { name: "All", ...decisions },
      { name: "Proposed", filters: decision.hasStatus("proposed"), ...decisions },
    ),
    "bases/Findings.base": base(
      finding.isType,
      { name: "Open", filters: finding.hasStatus("open"), ...findings },
      { name: "All", ...findings },
    ),
    "bases/Arc.base": base(
      { or: [criterion.isType, chunk.isType] },
      {
        name: "This arc",
        // Embedded in an arc, or in the sidebar beside one, `this` is the arc. Opened alone, it is the Base, and all show.
        filters: {
          or: [
            'this.file.ext == "base"',
            ...[...new Set([criterion.read("arc"), chunk.read("arc")])].flatMap((arc) => [
              `list(${arc}).contains(this)`,
              `${folded(arc)} == this.file.basename.lower()`,
            ]),
          ],
        },
        order: [...new Set([...criterion.columns("status", "run"), ...chunk.columns("status", "owner")])],
        groupBy: { property: "formula.type", direction: "ASC" },
      },
      {
        name: "Criteria by arc",
        filters: criterion.isType,
        order: criterion.columns("status", "run", "verified"),
        groupBy: criterion.groupBy("arc"),
      },
      {
        name: "Chunks by arc",
        filters: chunk.isType,
        order: chunk.columns("status", "owner", "after"),
        groupBy: chunk.groupBy("arc"),
      },
    ),
  };
}
