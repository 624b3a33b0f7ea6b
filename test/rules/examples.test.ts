import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { changeBetween } from "../../scripts/docs/in-memory.ts";
import { rulesPage } from "../../scripts/docs/rules.ts";
import { RULES } from "../../src/rules/all.ts";
import { judge } from "../../src/rules/judging/judge.ts";
import { RULE_NAMES } from "../../src/scripture/config/config.ts";

test.each(RULES)("$name judges its own examples, at any level", async ({ name, level, example }) => {
  const found = (edits, levels?) => judge(changeBetween(example.before, edits), { levels });
  const severities = async (levels?) => [
    ...new Set(
      (await found(example.wrong, levels)).flatMap(({ rule, severity }) => (rule === name ? severity : [])),
    ),
  ];
  expect(await severities()).toEqual([level === "warn" ? "warning" : "error"]);
  expect(await severities({ [name]: "error" })).toEqual(["error"]);
  expect(await severities({ [name]: "warn" })).toEqual(["warning"]);
  expect(await severities({ [name]: "off" })).toEqual([]);
  expect(await found(example.right)).toEqual([]);
});

test("every rule that nw-kb.yaml can name exists", () => {
  expect(RULES.map(({ name }) => name)).toEqual(RULE_NAMES);
});

test("docs/rules.md is what `npm run docs` builds", async () => {
  expect(readFileSync("docs/rules.md", "utf8")).toBe(await rulesPage());
});
