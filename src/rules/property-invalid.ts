import { holdsMap, originOf, typeOf } from "../notes/note.ts";
import { derived } from "../notes/remember.ts";
import { DEFAULT_SCHEMA } from "../scripture/default-schema.ts";
import { expectation, keysOf, lineOf, statusOf, valueOf, valuesOf } from "../scripture/properties.ts";
import { changedModel, isSerious } from "../scripture/ledgers.ts";
import { related } from "../scripture/relations.ts";
import { canonical, isSingle, type PropertySchema, type TypeSchema } from "../scripture/schema.ts";
import type { TypedNote } from "../scripture/scripture.ts";
import { note as exampleNote } from "./examples.ts";
import { eachNote, eachTypedNote } from "./judging/narrowing.ts";
import type { Rule } from "./rule.ts";

const propertiesOf = derived(({ properties }: TypeSchema) =>
  Object.entries(properties).map(([key, property]) => ({ key, property })),
);

function whyRequired(note: TypedNote, property: PropertySchema): string | undefined {
  if (property.required) return `Every ${note.type} needs`;
  if (!property["required-when"]) return undefined;
  const conditions = Object.entries(property["required-when"]);
  const holds = conditions.every(([key, values]) =>
    valuesOf(note, key).some((value) => values.includes(value)),
  );
  if (conditions.length === 0 || !holds) return undefined;
  return `With ${conditions.map(([key]) => `${key} ${valueOf(note, key) ?? ""}`).join(" and ")}, this ${note.type} needs`;
}

/** `import` cannot make up what only the project's own schema requires. */
function isExcused({ note, type }: TypedNote, key: string): boolean {
  const builtIn = DEFAULT_SCHEMA[type]?.properties[key];
  return originOf(note) !== undefined && !builtIn?.required && !builtIn?.["required-when"];
}

/** Each mistake as a key and a message. */
function* mistakes(
  note: TypedNote,
  key: string,
  property: PropertySchema,
  keys: readonly string[],
): Iterable<[string, string]> {
  const values = keys.length > 0 ? valuesOf(note, key) : [];
  const single = isSingle(property);
  const name = keys[0] ?? property.aka?.[0] ?? key;
  const hasMap = holdsMap(note.note.frontmatter[keys[0] ?? ""]);
  const takesMap = property.prose === true || (property.kind === "text" && !single);
  if (keys.length > 1) yield ["twice", `\`${keys.join("` and `")}\` are the same property. Keep one.`];
  else if (hasMap && !takesMap) {
    yield [
      "map",
      `\`${name}\` holds a map; expected text. Put quotes round a value that has ": " or starts with "{".`,
    ];
  } else if (values.length === 0) {
    const why = whyRequired(note, property);
    const hint = property.values?.join("|") ?? property.to?.join("|").toUpperCase() ?? "VALUE";
    if (why && !hasMap) {
      yield [
        "missing",
        `${why} \`${name}\`. Add ${name}=${hint || "ID"} with \`nw-kb set\` or \`nw-kb new\`.`,
      ];
    }
  } else if (single && values.length > 1)
    yield ["many", `\`${name}\` has ${values.length} values; expected one.`];
  for (const value of values) {
    const expected = expectation(property, value);
    if (expected) yield [value, `\`${name}\` is "${value}"; ${expected}.`];
  }
}

export const propertyInvalid: Rule = {
  name: "property-invalid",
  level: "error",
  summary: [
    "A property is missing, or has a value that the schema forbids. The rule also refuses an audit that is marked clean while a P0 or P1 finding of its own is open.",
    "",
    "It only warns of a wikilink without quotes, a `type` that the schema lacks, an imported note that lacks a property which the project added, and an audit whose start and end models differ.",
  ].join("\n"),
  example: {
    before: {},
    wrong: { "bet-launch.md": exampleNote(["type: prediction", "due: 03/04/2027"]) },
    right: { "bet-launch.md": exampleNote(["type: prediction", "due: 2027-04-03"]) },
  },
  checks: [
    eachNote([], function* (note, { schema }) {
      const { path } = note;
      for (const { unquoted, property = "", line } of note.links) {
        if (!unquoted) continue;
        const message = `Obsidian sees no link in \`${property}\` without quotes round it. Run: nw-kb check --fix`;
        yield { path, line, message, key: `unquoted ${property}`, mild: true };
      }
      const type = typeOf(note);
      if (!type || canonical(schema, type) || Object.keys(schema).length === 0) return;
      const message = `The schema has no type "${type}", so the note counts as untyped. Use one of ${Object.keys(schema).join(", ")}, or add it to nw-kb.yaml.`;
      yield { path, line: note.propertyLines.type ?? 1, message, key: "type", mild: true };
    }),
    eachTypedNote([], function* (note) {
      for (const { key, property } of propertiesOf(note.schema)) {
        const keys = keysOf(note, key);
        if (keys.length === 0 && !whyRequired(note, property)) continue;
        for (const [kind, message] of mistakes(note, key, property, keys)) {
          const mild = kind === "missing" && isExcused(note, key) ? true : undefined;
          yield { path: note.path, line: lineOf(note, key), message, key: `${key} ${kind}`, mild };
        }
      }
      if (note.type !== "audit" || !changedModel(note)) return;
      const message = `The reviewer began as ${valueOf(note, "model-start") ?? ""} and ended as ${valueOf(note, "model-end") ?? ""}. Consider another round on one model.`;
      yield { path: note.path, line: lineOf(note, "model-end"), message, key: "models", mild: true };
    }),
    eachTypedNote(["files", "properties"], function* (finding, view) {
      if (finding.type !== "finding" || statusOf(finding) !== "open" || !isSerious(finding)) return;
      for (const audit of related(view, finding, "audit")) {
        if (audit.type !== "audit" || valueOf(audit, "verdict") !== "clean") continue;
        const message = `The verdict is clean, but its own finding ${finding.id} is an open ${valueOf(finding, "severity") ?? ""}. That round is dirty. If the audit is already committed, file the finding under a new one.`;
        yield {
          path: audit.path,
          line: lineOf(audit, "verdict"),
          message,
          key: "clean",
          about: finding.path,
        };
      }
    }),
  ],
};
