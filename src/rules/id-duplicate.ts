import { eachTypedNote } from "./judging/narrowing.ts";
import { note } from "./examples.ts";
import type { Rule } from "./rule.ts";

export const idDuplicate: Rule = {
  name: "id-duplicate",
  level: "error",
  summary: "Two typed notes have one id, in any letter case.",
  example: {
    before: { "lessons/lesson-dns.md": note(["type: lesson"]) },
    wrong: { "ops/lesson-dns.md": note(["type: lesson"]) },
    right: { "ops/lesson-dns-cache.md": note(["type: lesson"]) },
  },
  checks: [
    eachTypedNote(["types"], function* ({ id, path }, view) {
      const first = view.withId(id)?.path ?? path;
      if (first === path) return;
      const message = `The id ${id} is also that of ${first}. Rename one: nw-kb mv "${path}" NEW-ID`;
      yield { path, line: 1, message, key: id.toLowerCase(), mentions: first, portable: true };
    }),
  ],
};
