import { stringify } from "yaml";
import { ownName } from "../operations/assignments.ts";
import { defaultValue, type Schema } from "../scripture/schema.ts";

// Tables that Obsidian draws by itself, so the vault is good to browse with the plugin off. They use the
// project's own names, so they are generated and not copied.

function termsOf(schema: Schema, type: string) {
  const { properties = {}, aka = [] } = schema[type] ?? {};
  const name = (key: string): string => ownName(key, properties[key]);
  const read = (key: string): string => `note[${JSON.stringify(name(key))}]`;
  const equalsAny = (key: string, values: readonly string[]): string[] =>
    values.map((value) => `${read(key)} == ${JSON.stringify(value)}`);
  return {
    read,
    isType: { or: equalsAny("type", [...aka, type]) },
    hasStatus(status: string) {
      const property = properties.status;
      const written = equalsAny("status", [...(property?.["values-aka"]?.[status] ?? []), status]);
      const isDefault = property && defaultValue(property) === status;
      return { or: [...written, ...(isDefault ? [`!${read("status")}`] : [])] };
    },
    columns: (...keys: string[]) => ["formula.title", ...keys.map(name)],
    groupBy: (key: string) => ({ property: `note.${name(key)}`, direction: "ASC" }),
    newestFirst: [{ property: name("date"), direction: "DESC" }],
  };
}

const base = (filter: object, ...views: object[]): string =>
  stringify(
    {
      filters: { and: [filter, '!file.inFolder("templates")'] },
      formulas: { title: "file.asLink(if(note.title, note.title, file.basename))" },
      properties: { "formula.title": { displayName: "Title" } },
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
        // Embedded in an arc, or in the sidebar beside one, `this` is the arc.
        filters: {
          or: [...new Set([criterion, chunk].map(({ read }) => `list(${read("arc")}).contains(this)`))],
        },
        order: [...new Set([...criterion.columns("status", "run"), ...chunk.columns("status", "owner")])],
        groupBy: criterion.groupBy("type"),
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
