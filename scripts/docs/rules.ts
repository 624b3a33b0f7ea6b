import { RULES } from "../../src/rules/all.ts";
import { judge } from "../../src/rules/judging/judge.ts";
import type { Files, Rule } from "../../src/rules/rule.ts";
import { changeBetween } from "./in-memory.ts";

/** What a change does to a file, as a diff of lines. A new file is shown whole. */
function diff(before: Files, change: Files): string {
  const lines = (text: string | null | undefined): string[] => (text ? text.trimEnd().split("\n") : []);
  const files = Object.entries(change).flatMap(([path, text]) => {
    const [old, current] = [lines(before[path]), lines(text)];
    const lost = old.filter((line) => !current.includes(line)).map((line) => `-${line}`);
    const gained = current.filter((line) => !old.includes(line)).map((line) => `+${line}`.trimEnd());
    return [`# ${path}${text === null ? " (deleted)" : ""}`, ...(text === null ? [] : [...lost, ...gained])];
  });
  return ["```diff", ...files, "```"].join("\n");
}

async function section({ name, level, summary, example: { before, wrong, right } }: Rule): Promise<string[]> {
  const said = (await judge(changeBetween(before, wrong))).filter(({ rule }) => rule === name);
  return [
    `## ${name}`,
    `${summary} Level: \`${level}\`.`,
    level === "error" ? "Refused:" : "Warned of:",
    diff(before, wrong),
    ["```text", ...said.map(({ path, line, message }) => `${path}:${line}  ${message}`), "```"].join("\n"),
    "Fine:",
    diff(before, right),
  ];
}

/** The text of docs/rules.md. */
export const rulesPage = async (): Promise<string> =>
  [
    "<!-- Built from src/rules by `npm run docs`. -->",
    "# Rules",
    "Each example is also the rule's test. [The gate](gate.md) says when the rules run. Set a level in `nw-kb.yaml`, to `error`, `warn` or `off`:",
    "```yaml\nrules:\n  section-missing: off\n  code-missing: error\n```",
    ...(await Promise.all(RULES.map(section))).flat(),
  ].join("\n\n") + "\n";
