import { expect, test } from "vitest";
import { readFacts } from "../../src/notes/read.ts";
import { cachedFacts } from "../../src/plugin/vault/cached-facts.ts";
import { satteriParser } from "../../src/store/satteri.ts";

const LINES = [
  "---",
  "head: 0123456",
  "arc: [[arc-login]]",
  "tags: [auth]",
  "---",
  "# Sign *in*",
  "![[Plan#Steps]] then [[Rota|the rota]] and [notes](My%20notes.md) #night",
  "",
  "1. [x] Locked out,",
  "   twice ^Lock",
  "   - [ ] Nested",
  "- No task",
];

/** In the shape of the app's recordings: lines count from 0, and a property's digits are a number. */
const at = (line, offset = 0, last = line) => ({
  position: { start: { line, offset }, end: { line: last } },
});
const CACHE = {
  frontmatter: { head: 123456, arc: [["arc-login"]], tags: ["auth"] },
  headings: [{ heading: "Sign *in*", level: 1, ...at(5) }],
  links: [
    { link: "Rota", original: "[[Rota|the rota]]", ...at(6, 90) },
    { link: "My notes.md", original: "[notes](My%20notes.md)", ...at(6, 112) },
  ],
  embeds: [{ link: "Plan#Steps", original: "![[Plan#Steps]]", ...at(6, 69) }],
  tags: [{ tag: "#night", ...at(6) }],
  listItems: [{ task: "x", ...at(8, 0, 9) }, { task: " ", ...at(10) }, at(11)],
  blocks: { lock: { id: "Lock", ...at(8, 0, 10) } },
};

const read = (text) => readFacts("A.md", text, satteriParser);

test.each(["\n", "\r\n"])("Obsidian's cache gives the reader's facts, with %j line ends", (end) => {
  const text = LINES.join(end);
  expect(cachedFacts("A.md", text, CACHE)).toStrictEqual(read(text));
  expect(cachedFacts("A.md", text, {}).headings).toEqual([]);
});

test.each([
  ["bad YAML", "---\nowner: [@kim]\n---\n"],
  ["frontmatter that never closes", "---\ntype: arc\n\nText\n"],
  ["a conflict", "<<<<<<< HEAD\nOurs\n\n=======\n\nTheirs\n>>>>>>> other\n"],
  ["Latin-1", "Caf\uFFFD\n"],
  ["an HTML anchor", '<a id="here"></a>\n'],
  ["a heading's id", "# Title {#here}\n"],
  ["a heading's id as MkDocs takes it", "# Title {: #here }\r\n\r\nText\r\n"],
  ["a citation", "[[1]](https://example.com)\n"],
  ["a reference link", "See [the rota].\n\n[the rota]: Rota.md\n"],
  ["runaway nesting", `${">".repeat(200)} deep\n`],
])("%s, of which the cache says nothing, is still seen", (_, text) => {
  expect(read(text)).not.toEqual(read(""));
  expect(cachedFacts("A.md", text, {})).toStrictEqual(read(text));
});
