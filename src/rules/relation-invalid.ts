import { keysOf, lineOf } from "../scripture/properties.ts";
import { fits, referencesOf, relationKeys } from "../scripture/relations.ts";
import { arc, criterion, note } from "./examples.ts";
import { eachTypedNote } from "./judging/narrowing.ts";
import type { Rule } from "./rule.ts";

export const relationInvalid: Rule = {
  name: "relation-invalid",
  level: "error",
  summary: "A relation names no note, or a note of the wrong type.",
  example: {
    before: {},
    wrong: { "arc-login.md": note(["type: lesson"]), "exit-lockout.md": criterion() },
    right: { "arc-login.md": arc(), "exit-lockout.md": criterion() },
  },
  checks: [
    eachTypedNote(["files", "types", "outlines"], function* (from, view) {
      for (const key of relationKeys(from)) {
        for (const { name, path, bare } of referencesOf(view, from, key)) {
          const target = path === undefined ? undefined : view.typedAt(path);
          if (path === undefined ? !bare : fits(from, key, target)) continue; // link-broken reports a link to nothing.
          if (path !== undefined && !target && view.outlineAt(path)?.faults.length) continue;
          const types = from.schema.properties[key]?.to?.join(" or ") || "note";
          const found =
            path === undefined ? "does not exist" : target ? `has type ${target.type}` : "has no known type";
          yield {
            path: from.path,
            line: lineOf(from, key),
            message: `\`${keysOf(from, key)[0] ?? key}\` names ${name}, which ${found}; expected an existing ${types}.`,
            key: path === undefined ? `${key} ${name}` : key,
            about: path,
          };
        }
      }
    }),
  ],
};
