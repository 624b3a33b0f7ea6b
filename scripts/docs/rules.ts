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
    summary,
    level === "error" ? "This change is an **error**:" : "This change brings a **warning**:",
    diff(before, wrong),
    ["```text", ...said.map(({ path, line, message }) => `${path}:${line}  ${message}`), "```"].join("\n"),
    "This one is fine:",
    diff(before, right),
  ];
}

/** The text of docs/rules.md. */
export const rulesPage = async (): Promise<string> =>
  [
    "<!-- Built from src/rules by `npm run docs`. -->",
    "# Rules",
    "Each problem that [the gate](gate.md) reports ends with the name of a rule. Look it up here, to see a change that breaks it and one that does not.",
    RULES.map(({ name }) => `[${name}](#${name})`).join(" · "),
    "An error refuses the commit, and a warning does not. To change a rule's level, set it to `error`, `warn` or `off` in `nw-kb.yaml`:",
    "```yaml\nrules:\n  section-missing: off\n  code-missing: error\n```",
    ...(await Promise.all(RULES.map(section))).flat(),
  ].join("\n\n") + "\n";
