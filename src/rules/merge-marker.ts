import { eachNote } from "./judging/narrowing.ts";
import type { Rule } from "./rule.ts";

export const mergeMarker: Rule = {
  name: "merge-marker",
  level: "error",
  summary: "A conflict was left in a note.",
  example: {
    before: {},
    wrong: { "Rota.md": "<<<<<<< HEAD\nKim\n=======\nAda\n>>>>>>> night\n" },
    right: { "Rota.md": "Kim and Ada\n" },
  },
  checks: [
    eachNote([], function* ({ path, faults }) {
      for (const { kind, line, message } of faults) {
        if (kind === "merge-marker") yield { path, line, message, key: kind };
      }
    }),
  ],
};
