import fc from "fast-check";
import { expect, test } from "vitest";
import { citationsIn } from "../../src/notes/citations.ts";
import { filesCited } from "../../src/scripture/cited-files.ts";

const claims = (text) => citationsIn(text).map((one) => ({ ...one, line: undefined, text: undefined }));

test.each([
  ["See `src/oven.c`.", { path: "src/oven.c" }],
  ["`oven.c:120-130`", { path: "oven.c", codeLine: 120 }],
  ["`src/oven.c#heat_up`", { path: "src/oven.c", name: "heat_up" }],
  ["`tests/test_oven.py::test_heat`", { path: "tests/test_oven.py", name: "test_heat" }],
  ["`app/(shop)/[id]/page.tsx`", { path: "app/(shop)/[id]/page.tsx" }],
  ["`oven door.py#heat_up`", { path: "oven door.py", name: "heat_up" }],
  ["`heat_up/2`", { name: "heat_up" }],
  ["Run `python tools/bake.py --all`.", { path: "tools/bake.py" }],
  ["`heat_up(oven, 200)`", { name: "heat_up" }],
  ["`heat_up() error`", { name: "heat_up" }],
  ["`OVEN_MODE=fan`", { name: "OVEN_MODE" }],
  ["`Oven::heat_up`", { name: "Oven::heat_up" }],
  ["`response.json()`", { name: "response.json" }],
  ["`static int *heat_up(struct oven *o)`", { name: "heat_up" }],
  ["`MAX_TRAYS = 4`", { name: "MAX_TRAYS", value: "4" }],
  ["`MAX_TRAYS` is 1,024.", { name: "MAX_TRAYS", value: "1,024" }],
  ["| `MAX_TRAYS` | `0x10` |", { name: "MAX_TRAYS", value: "0x10" }],
  ["Set `MAX_TRAYS = 4` for a small oven.", { name: "MAX_TRAYS" }],
  ["```c\n#define MAX_TRAYS 4 // at most\n```", { name: "MAX_TRAYS", value: "4", form: "block" }],
  ["- a\n  ```go\n  func (o *Oven) Heat() {\n  \tlog(1)\n  }\n  ```", { name: "Heat", form: "block" }],
  ["[it](../src/oven.c#L12)", { path: "../src/oven.c", codeLine: 12, form: "link" }],
  [
    "[it](https://example.com/kim/oven/blob/main/src/oven.c)",
    { path: "src/oven.c", form: "url", repository: "oven" },
  ],
])("%s cites code", (text, claim) => {
  expect(claims(text)).toEqual([claim]);
});

test.each([
  "`--verbose`, `git commit -m x` and `a + b`",
  "<!-- `heat_up()` --> %% `heat_up()` %%",
  "---\nrun: '`heat_up()`'\n---\n",
  "```sh\nMAX_TRAYS=4\n```",
  "It was formerly called `heat_up`, and `cool_down()` was removed.",
  "[`Vec::new`](https://example.com/std/vec)",
  "[`Plugin`](../Plugins.md)",
])("%s cites nothing", (text) => {
  expect(citationsIn(text)).toEqual([]);
});

test("a citation is on the line that holds its text, however the file is saved", () => {
  const piece = fc.constantFrom(
    "`heat_up()`",
    "`src/a.c`",
    "```",
    "int heat(void);",
    "<!--",
    "-->",
    "x",
    "`",
    "",
  );
  const saved = fc.tuple(fc.array(piece), fc.constantFrom("\n", "\r\n"), fc.constantFrom("", "\uFEFF"));
  fc.assert(
    fc.property(saved, ([body, end, mark]) => {
      const lines = ["---", "a: b", "---", ...body];
      const found = citationsIn(mark + lines.join(end));
      expect(found).toEqual(citationsIn(lines.join("\n")));
      for (const { line, text } of found) expect(lines[line - 1]).toContain(text);
    }),
  );
});

test.each([
  ["`src/oven.c`", ["src/oven.c"]],
  ["`oven.c`", ["pkg/lib/oven.c", "src/oven.c"]],
  ["`lib/`", ["pkg/lib"]],
  ["[a](../lib/oven.c)", ["pkg/lib/oven.c"]],
  ["`src/kiln.c`", []],
])("%s names these files", (text, files) => {
  expect(filesCited(citationsIn(text)[0], "pkg/docs/a.md", ["pkg/lib/oven.c", "src/oven.c"])).toEqual(files);
});
