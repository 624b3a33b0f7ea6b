import { eachNote } from "./judging/narrowing.ts";
import { note } from "./examples.ts";
import type { Rule } from "./rule.ts";

export const frontmatterInvalid: Rule = {
  name: "frontmatter-invalid",
  level: "error",
  summary:
    "Frontmatter is not valid YAML, or a file cannot be read: it is not UTF-8, or is past a [limit](links.md#limits).",
  example: {
    before: {},
    wrong: { "Rota.md": note(["owner: [@kim]"]) },
    right: { "Rota.md": note(['owner: ["@kim"]']) },
  },
  checks: [
    eachNote([], function* ({ path, faults }) {
      for (const { kind, line, message } of faults) {
        if (kind !== "merge-marker") yield { path, line, message, key: kind };
      }
    }),
  ],
};
