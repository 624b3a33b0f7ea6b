import * as z from "zod";
import { FORMAT_VERSION, LEVELS, RULE_NAMES } from "./config.ts";
import { PROPERTY_KINDS } from "../schema.ts";

/** In a relation's `to`: a note of any type, or of none. */
export const ANY_NOTE = "any";
/** Relative, with no dot-folder, and no character that a file system or a wikilink cannot hold. */
export const FOLDER = /^(?!\/|(.*\/)?\.)[^#^[\]|\\:*"<>?]*$/;

const word = z.union([z.string().trim().min(1), z.number(), z.boolean()], "expected text").transform(String);
const words = z
  .union([word, z.array(word)], "expected a value or a list of values")
  .transform((value) => [value].flat());
const folder = z.string().regex(FOLDER, "expected a plain folder inside the vault");

const property = z
  .strictObject({
    kind: z.enum(PROPERTY_KINDS).describe("By default: enum with `values`, relation with `to`, else text."),
    required: z.boolean(),
    "required-when": z
      .record(z.string(), words)
      .describe("For example {status: withdrawn}. {} lifts a built-in condition."),
    values: words.describe("Enum values to add. A new enum's first value is its default."),
    default: z.boolean().describe("False: an enum that is left out has no value."),
    to: words.describe("Types to add to those that the relation may point to, or `any`."),
    single: z
      .boolean()
      .describe("One value, not a list. By default true for an enum, a date and a duration."),
    acyclic: z.boolean().describe("Forbid cycles in the relation."),
    prose: z.boolean().describe("Allow prose among the relation's ids."),
    aka: words.describe("The project's own names for the property. The first is written."),
    "values-aka": z
      .record(z.string(), words)
      .describe("The project's own names for values: {done: complete}."),
  })
  .partial();

const type = z
  .strictObject({
    description: z.string(),
    folder: folder.describe("Where `new` puts notes of this type."),
    prefix: z.string().regex(/^(?!\.)[^#^[\]|\\/:*"<>?]*$/, "expected text that fits in a file name"),
    properties: z.record(z.string(), property.nullable()).nullable(),
    sections: words.describe("Headings to require."),
    "optional-sections": words.describe("Built-in headings that this project does not require."),
    "append-only": z.boolean().describe("Committed notes may grow, but not lose words or be deleted."),
    aka: words.describe("The project's own names for the type. The first is written."),
  })
  .partial();

const digest = z.strictObject({
  budget: z
    .int("expected a whole number, without quotes")
    .min(200, "expected 200 or more")
    .optional()
    .describe("Characters."),
  queries: z.record(z.string(), word).nullish().describe("Searches to include, by heading."),
});

const why = z.strictObject({
  sections: words
    .nullish()
    .describe("A ledger's headings to show, besides its invariants, caveats and pitfalls."),
});

const land = z.strictObject({
  branch: word.optional().describe("The main branch. By default origin's HEAD, else main, master or trunk."),
  method: z
    .enum(["rebase", "merge"])
    .optional()
    .describe("How `land` brings in the main branch. By default rebase."),
});

/** The shape of nw-kb.yaml, which is also published as a JSON Schema. */
export const configFile = z.strictObject({
  version: z
    .literal([FORMAT_VERSION, String(FORMAT_VERSION)], `expected ${FORMAT_VERSION}`)
    .default(FORMAT_VERSION)
    .describe("The vault's format."),
  rules: z.partialRecord(z.enum(RULE_NAMES), z.enum(LEVELS)).nullish().describe("Rule levels."),
  ignore: words
    .nullish()
    .describe("Globs of notes that are link targets only: not typed, checked or searched."),
  checks: words.nullish().describe("Globs of the files that judge the code, in place of the conventions."),
  carry: words.nullish().describe("Globs of ignored files that the proving copy needs."),
  setup: z.string().nullish().describe("A command that prepares the proving copy before each run."),
  digest: digest.nullish(),
  land: land.nullish(),
  why: why.nullish(),
  types: z.record(z.string(), type.nullable()).nullish().describe("New types, and changes to built-in ones."),
});

/** The keys that each level allows, for the message about an unknown key. */
export const KEYS = {
  file: Object.keys(configFile.shape),
  rules: RULE_NAMES,
  digest: Object.keys(digest.shape),
  land: Object.keys(land.shape),
  why: Object.keys(why.shape),
  type: Object.keys(type.shape),
  property: Object.keys(property.shape),
};

export type ConfigFile = z.infer<typeof configFile>;
export type TypeChanges = z.infer<typeof type>;
export type PropertyChanges = z.infer<typeof property>;
