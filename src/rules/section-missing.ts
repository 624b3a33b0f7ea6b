import { originOf } from "../notes/note.ts";
import { sectionRange } from "../notes/sections.ts";
import { arc, note } from "./examples.ts";
import { eachTypedNote } from "./judging/narrowing.ts";
import type { Rule } from "./rule.ts";

export const sectionMissing: Rule = {
  name: "section-missing",
  level: "warn",
  summary:
    "A note lacks a heading that its type requires. An imported note keeps the headings that it came with.",
  example: { before: {}, wrong: { "arc-login.md": note(["type: arc"]) }, right: { "arc-login.md": arc() } },
  checks: [
    eachTypedNote([], function* ({ path, type, schema, note }) {
      if (originOf(note)) return;
      for (const section of schema.sections) {
        if (sectionRange(note, section)) continue;
        const message = `Every ${type} has a section "${section}". Add: ## ${section}`;
        yield { path, line: 1, message, key: section };
      }
    }),
  ],
};
