import fc from "fast-check";
import { expect, test } from "vitest";
import { readFacts } from "../../src/notes/read.ts";
import { judge } from "../../src/rules/judging/judge.ts";
import { DEFAULT_CONFIG } from "../../src/scripture/config/config.ts";
import { configText } from "../../src/scripture/infer/config-text.ts";
import { inferTypes } from "../../src/scripture/infer/types.ts";
import { parseConfig } from "../../src/scripture/config/parse-config.ts";
import { buildScripture } from "../../src/scripture/scripture.ts";
import { satteriParser } from "../../src/store/satteri.ts";

const TYPES = ["dec", "ADR", "sub", "fnd", "finding", "adt", "arc", "task", "constructor", "any", "Big Idea"];
const KEYS = [
  "status",
  "State",
  "code",
  "surface",
  "date",
  "severity",
  "audit",
  "scope",
  "reason",
  "arc",
  "constructor",
  "properties",
  "options",
  "run",
];
const VALUES = [
  "",
  "n-0",
  "[n-0, n-1]",
  '"[[n-1]]"',
  "[n-0, some prose]",
  "complete",
  "done",
  "deferred",
  "withdrawn",
  "high",
  "2026-01-02",
  "TBD",
  "{a: 1}",
  "[{a: 1}, b]",
  '"0123456"',
  "true",
  "a, b",
];

const draft = fc.tuple(
  fc.constantFrom(...TYPES),
  fc.dictionary(fc.constantFrom(...KEYS), fc.constantFrom(...VALUES)),
);

test("notes with no dangling id pass the schema that is inferred from them", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(draft, { minLength: 2, maxLength: 18, size: "max" }), async (drafts) => {
      const notes = drafts.map(([type, properties], at) => {
        const lines = Object.entries({ type, ...properties }).map(([key, value]) => `${key}: ${value}\n`);
        return { path: `n-${at}.md`, ...readFacts(".md", `---\n${lines.join("")}---\n`, satteriParser) };
      });
      const vault = {
        notes,
        files: notes.map(({ path }) => path),
        prefix: "",
        text: () => "",
        exists: () => false,
      };
      const types = inferTypes(buildScripture({ ...vault, config: DEFAULT_CONFIG }), []);
      const after = buildScripture({
        ...vault,
        config: parseConfig(configText(undefined, types, []), "inferred"),
      });
      const problems = await judge({ after, mode: "whole", touched: new Set() });
      const faults = problems.filter(({ rule }) => /-invalid|-missing/.test(rule));
      expect(faults.filter(({ message }) => !message.startsWith("`code` holds a map"))).toEqual([]);
    }),
    { numRuns: Number(process.env.RUNS ?? 200) },
  );
});
