import { expect, test } from "vitest";
import { fix } from "../../src/operations/fix.ts";
import { anchorBroken } from "../../src/rules/anchor-broken.ts";
import { messageIn, runCheck } from "../../src/rules/judging/narrowing.ts";
import { linkAmbiguous } from "../../src/rules/link-ambiguous.ts";
import { linkBroken } from "../../src/rules/link-broken.ts";
import { inMemory } from "../support/memory.ts";

const FILES = {
  "Log.md":
    '# A: B\n## My `heading`\ntext ^Id\n\n<a name="old"></a>\n\n## Named {#own}\n## Set {: #lint.set .wide }',
  "Artificial.md": "---\naliases: [AI, Both]\n---\n",
  "Natural.md": "---\nalias: x\nAliases: Both\n---\n",
  "Broken.md": "---\nowner: [@kim]\n---\n",
  "x/Twin.md": "",
  "y/Twin.md": "",
  "img/pic.png": "",
  "a.pdf": "",
  "x.base": "",
  "../src/a.ts": "",
};
const complaints = (scripture) =>
  [linkBroken, anchorBroken, linkAmbiguous].flatMap((rule) =>
    rule.checks
      .flatMap((check) => runCheck(check, scripture))
      .map((complaint) => ({ ...complaint, message: messageIn(scripture, complaint) })),
  );
const said = (text) =>
  complaints(inMemory({ ...FILES, "n/N.md": text }).read()).map(({ message }) => message);

test.each([
  "[[log#a b#my heading]] ![[Log#^id]] [[#Own]] [[Broken]]\n# Own",
  "![[a.pdf#page=3]] ![[x.base#View]] [x](pic.png)",
  "[x](../Log.md#my-heading) [x](../Log.md#old) [x](../Log.md#own) [x](../Log.md#lint.set) [x](Log.md#A%20B) [x](#top)",
  "[x](../img) [x](../../src/) [x](../../src/a.ts#L10) [x](/src/a.ts?plain=1) [x](../../../issues/1)",
  "[[{{title}}]] [[<% tp.date %>]] [[1]](https://example.com)",
])("%j is sound", (text) => expect(said(text)).toEqual([]));

test.each([
  ["[[AI#H]]", /follow an alias: write \[\[Artificial#H\|AI\]\]/],
  ["[[Both]]", /Did you mean \[\[Artificial\|Both\]\]/],
  ["![[pic]]", /write !\[\[pic.png\]\]/],
  ["[[Naturl]]", /Did you mean \[\[Natural\]\]/],
  ["%% [[img]] %%", /leads to no file/],
  ["[[../../src/a.ts]]", /write \[text\]\(..\/..\/src\/a.ts\)/],
  ["[x](../../src/b.ts)", /leads to no file/],
  ["[x](www.example.com)", /https:/],
  ["[[Log#my-heading]]", /no heading.*Did you mean #My `heading`/],
  ["[[Log#Named things]]", /It has #Named \{#own\}, #A: B/],
  ["[x]((https://example.com))", /one pair of parentheses/],
  ["[[Log#^other]]", /no block/],
  ["[[Twin]]", /x\/Twin.md, y\/Twin.md.*\[\[x\/Twin\]\]/],
])("%j is reported", (text, message) => expect(said(text)).toEqual([expect.stringMatching(message)]));

test("--fix makes the certain mends and no others, and then has nothing to do", async () => {
  const workspace = inMemory({
    ...FILES,
    "Two.md": "---\nsee: [[Log]], [[Natural]]\n---\n",
    "N.md":
      "---\r\nsee: [[Log]] # why\r\nby: [[AI]]\r\n---\r\n[[ai]] [[AI|it]] ![[pic|9]] [[Both]] [[Naturl]] `[[AI]]`",
  });
  expect((await fix(workspace)).map(({ line }) => line)).toEqual([2, 3, 3, 5, 5, 5]);
  expect(workspace.files["N.md"]).toBe(
    '---\r\nsee: "[[Log]]" # why\r\nby: "[[Artificial|AI]]"\r\n---\r\n[[Artificial|ai]] [[Artificial|it]] ![[pic.png|9]] [[Both]] [[Naturl]] `[[AI]]`',
  );
  expect(await fix(workspace)).toEqual([]);
});
