import fc from "fast-check";
import { format } from "prettier";
import { expect, test } from "vitest";
import { changeBetween } from "../../scripts/docs/in-memory.ts";
import { judge } from "../../src/rules/judging/judge.ts";
import { lossesIn } from "../../src/scripture/rewriting.ts";
import { satteriParser } from "../../src/store/satteri.ts";
import { SECRETS, TOKEN } from "../support/secrets.ts";
import { note } from "../support/story.ts";

const record = (body, type = "decision", more = {}) => ({
  "record.md": note(type, { status: "accepted", ...more }, `${body}\n`),
});

async function verdictOn(before, after) {
  const problems = (await judge(changeBetween(before, after))).filter(
    ({ rule }) => rule === "record-rewritten",
  );
  expect(JSON.stringify(problems)).not.toContain(TOKEN.slice(0, 20));
  return problems.map(({ severity }) => severity).join() || "free";
}

test.each([
  ["error", "Lock at tries >= 5.", "Lock at tries <= 5."],
  ["error", "Keep `a*b`, at -5 °C.", "Keep `a*b`, at 5 °C."],
  ["error", "Allow 5 Mb.", "Allow 5 MB."],
  ["error", "Return Vec<T> here.", "Return Vec<U> here."],
  ["error", "Deploy on Fridays.", "Deploy on Fridays never."],
  ["error", "Deploy on Fridays.", "Never\nDeploy on Fridays."],
  ["error", "Deploy on Fridays.", "Deploy on Fridays. Or not."],
  ["error", "Deploy on Fridays.", "~~Deploy on Fridays.~~"],
  ["error", "Deploy on Fridays.", "<del>Deploy on Fridays.</del>"],
  ["error", "Deploy on Fridays.", "<del>\n\nDeploy on Fridays.\n\n</del>"],
  ["error", "Deploy on Fridays.", "%% Deploy on Fridays. %%"],
  ["error", "Deploy on Fridays.", "```\nDeploy on Fridays.\n```"],
  ["error", "Deploy on Fridays", "Deploy\n\nnever\n\non Fridays"],
  ["error", "- First\n- Second", "- Second\n- First"],
  ["error", "See [[a|the old way]].", "See [[a|the new way]]."],
  ["error", "| a | 1 |\n|-|-|\n| b | 2 |", "| a | 1 |\n|-|-|\n| b | 3 |"],
  ["error", "Run:\n\n```\nmake\n```", "Run:"],
  ["error", `Use ${TOKEN} daily.`, "Use REDACTED weekly."],
  ["error", `Use ${TOKEN} daily.`, `Use ${TOKEN} weekly.`],
  ["warning", "```js\nif (n >= 5) lock();\n```", "```js\nif (n <= 5) lock();\n```"],
  ["warning", "The password is swordfish, for now.", "The password is [redacted], for now."],
  ["warning", "The phrase is correct horse battery.", "The phrase is REDACTED."],
  ["error", "One.\n\nTwo.", "REDACTED"],
  ["free", `${TOKEN}\n`.repeat(40), "REDACTED\n".repeat(40)],
  ["free", "It is *fast*, **safe** and 2 * 3.", "It is _fast_, ==safe== and\n2 \\* 3. ^fast"],
  [
    "free",
    "Title\n=====\n* a\n* b\n\nRun:\n\n    code",
    "# Title\n\n1. a\n1. new\n1. b\n\nRun:\n~~~sh\ncode\n~~~",
  ],
  ["free", "One. Two.\n\nThree.", "New.\n\nOne.\n\nNew.\n\nTwo. Three.\n\n## Later\n\nNew."],
  ["free", "| a | 1 |\n|-|-|", "| a   | 1   |\n| --- | --- |\n| b   | 2   |"],
  ["free", "See [[old]], [[AI]], Rota and [this](a.md).", "See [[new]], [[Minds|AI]], [[Rota]] and this."],
  ["free", "<https://a.example> &amp; [x][1]\n\n[1]: a.md", "https://a.example & [x](b.md)"],
  ["free", "账户被锁定。\n无法登录。", "账户被锁定。无法\n登录。"],
  ["free", `Use ${TOKEN} daily.`, "Use <the deploy token> daily."],
  ["free", `Use ${TOKEN} daily.`, "Use daily."],
  ["free", `Use ${TOKEN}\n\n${TOKEN}\n\nDaily.`, "Use\n\nDaily."],
  ["free", `\`\`\`\nGH=${TOKEN}\n\`\`\``, "```\nGH=***\n```"],
  ["free", `Key:\n\n\`\`\`\n${SECRETS["private key"][1]}\n\`\`\``, "Key:"],
])("%s: %j becomes %j", async (verdict, old, current) => {
  expect(await verdictOn(record(old), record(current))).toBe(verdict);
});

test("a title is held to its signs, a finding may gain a sentence, and a journal is never refused", async () => {
  const titled = (title) => record("Text.", "decision", { title });
  expect(await verdictOn(titled("Lock at >= 5"), titled("Lock at <= 5"))).toBe("error");
  expect(await verdictOn(titled(`Use ${TOKEN}`), titled("Use REDACTED"))).toBe("free");
  expect(await verdictOn(record("It races.", "finding"), record("It races. Twice.", "finding"))).toBe("free");
  expect(await verdictOn(record("It races.", "audit"), record("It races. Twice.", "audit"))).toBe("error");
  expect(await verdictOn(record("It races.", "finding"), record("It works.", "finding"))).toBe("error");
  expect(await verdictOn(record("It races.", "journal"), { "record.md": null })).toBe("free");
});

test("Prettier's layout is no loss, and dropping a block is one", async () => {
  const words = fc.constantFrom(
    "lock",
    "*fast*",
    "__safe__",
    "`a_b`",
    "[[Rota]]",
    "[x](a.md)",
    ">=",
    "5",
    "a_b",
    "é",
  );
  const line = fc.array(words, { maxLength: 20 }).map((some) => ["We", ...some].join(" "));
  const block = fc.tuple(fc.constantFrom("", "* ", "1) ", "> ", "### "), line).map((parts) => parts.join(""));
  await fc.assert(
    fc.asyncProperty(fc.array(block, { minLength: 1, maxLength: 6 }), fc.nat(), async (blocks, at) => {
      const text = blocks.join("\n\n");
      const formatted = await format(text, { parser: "markdown", proseWrap: "never" });
      expect(lossesIn(text, formatted, satteriParser)).toEqual([]);
      expect(
        lossesIn(text, blocks.toSpliced(at % blocks.length, 1).join("\n\n"), satteriParser),
      ).toHaveLength(1);
    }),
    { numRuns: 60 },
  );
});
