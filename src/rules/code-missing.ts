import { isExclusion } from "../scripture/globs.ts";
import { keysOfKind, lineOf, valuesOf, withStatus } from "../scripture/properties.ts";
import { type NoteFinder, related } from "../scripture/relations.ts";
import type { TypedNote } from "../scripture/scripture.ts";
import { eachTypedNote } from "./judging/narrowing.ts";
import { ledger } from "./examples.ts";
import type { Rule } from "./rule.ts";

/** The criteria of an arc that has not started describe code that is yet to be written. */
const isAhead = (notes: NoteFinder, note: TypedNote): boolean =>
  note.type === "criterion" && related(notes, note, "arc").some(withStatus("planned", "dropped"));

export const codeMissing: Rule = {
  name: "code-missing",
  level: "warn",
  summary: "A glob, such as one of a ledger's `code` or of a started arc's `covers`, matches no file.",
  example: {
    before: { "src/auth/lock.ts": "const tries = 5;\n" },
    wrong: { "ledger-auth.md": ledger("auth/**") },
    right: { "ledger-auth.md": ledger("src/auth/**") },
  },
  checks: [
    eachTypedNote(["paths", "files", "properties"], function* (note, view) {
      for (const key of keysOfKind(note.schema, "globs")) {
        for (const glob of valuesOf(note, key)) {
          if (isExclusion(glob) || view.hasMatch(glob) !== false || isAhead(view, note)) continue;
          const message = `\`${key}\` has ${glob}, which matches no file. Globs start at the repository's root.`;
          yield { path: note.path, line: lineOf(note, key), message, key: glob };
        }
      }
    }),
  ],
};
