import { format } from "prettier";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { changeBetween } from "../../scripts/docs/in-memory.ts";
import { arc, ledger } from "../../src/rules/examples.ts";
import { judge } from "../../src/rules/judging/judge.ts";

async function said(files, edits, name = "ledger-stale") {
  const problems = (await judge(changeBetween(files, edits))).filter(({ rule }) => rule === name);
  return problems.map(({ path, message }) => `${path} ${message}`).join("\n");
}
const stale = (code, path, old, text) => said({ "a.md": ledger(code), [path]: old }, { [path]: text });

test.each([
  ["c", "heat", "int cool(void) { return 2; }\nstatic int *heat(int a)\n{\n\treturn 1;\n}\n"],
  ["h", "HEAT", "#define COOL 2\n#define HEAT(x) \\\n  ((x) + 1)\n"],
  ["cpp", "Oven::heat", "int Kiln::heat() { return 2; }\nint Oven::heat() { return 1; }\n"],
  [
    "rs",
    "Oven::heat",
    "impl Kiln { fn heat() -> u8 { 2 } }\nimpl Oven {\n  #[inline(1)]\n  fn heat() {}\n}\n",
  ],
  ["go", "Oven.Heat", "package a\nfunc (k Kiln) Heat() { f(2) }\nfunc (o *Oven) Heat() { f(1) }\n"],
  ["py", "heat", "def cool():\n    heat = 2\n\n@retry(1)\ndef heat():\n    pass\n"],
  ["java", "heat", "class Oven {\n  int cool() { return heat(2); }\n  int heat() { return 1; }\n}\n"],
  ["js", "heat", "exports.cool = () => heat(2);\nexports.heat = () => 1;\n"],
  ["ts", "Oven", "const make = (): Oven => 2;\nexport interface Oven { trays: 1 }\n"],
])("in .%s, a ledger of %s is stale only when that changes", async (extension, symbol, text) => {
  const path = `src/oven.${extension}`;
  const after = (from) => stale(`${path}#${symbol}`, path, text, text.replace(from, "9"));
  expect(await after("1")).toContain(`${path} (${symbol})`);
  expect(await after("2")).toBe("");
});

test("the whole file counts in another language, or for an unknown symbol, and the message says so", async () => {
  expect(await stale("a.rb#heat", "a.rb", "x = 1\n", "x = 2\n")).toContain("the whole file counts");
  expect(await stale("a.c#haet", "a.c", "int x = 1;\n", "int x = 2;\n")).toContain("haet was not found");
});

test.each([
  [
    "a.c",
    '#include "b.h"\n#include "a.h"\nint f(int a){return a+1;}',
    '#include "a.h"\n#include "b.h"\n/* Adds. */\nint\nf(int a)\n{\n\treturn a + 1; // one\n}\n',
  ],
  [
    "a.rs",
    "use b::{y, x};\nfn f(a: u8) { g(|x| x + a) }",
    "/// Adds.\nuse b::{x, y};\nfn f(\n    a: u8,\n) {\n    g(|x| {\n        x + a\n    })\n}\n",
  ],
  [
    "a.py",
    "def f(a):\n  return 'x' + a\n",
    'def f(\n    a,\n):\n    """Adds."""\n    # More.\n    return (\n        "x"\n        + a\n    )\n',
  ],
  ["a.py", "for a, b in c:\n  d = a, b\n", "for (a, b) in c:\n  d = (\n    a,\n    b,\n  )\n"],
  ["a.go", "func f() { g(1, 2) }\n", "// f calls.\r\nfunc f() {\r\n\tg(\r\n\t\t1,\r\n\t\t2,\r\n\t)\r\n}\r\n"],
  [
    "A.java",
    "class A { Set<List<B>> f() { return a ? b : c; } }",
    "class A {\n  Set<\n    List<B>\n  > f() {\n    return (a ? b : c);\n  }\n}\n",
  ],
  ["a.sh", "f() {\n  echo ${#a}\n}\n", "# Counts.\nf() {\n\techo ${#a} # all\n}\n"],
  ["a.yml", "a:\n  b: 1\n", "# Settings.\na:\n    b: 1\n"],
])("comments and layout in %s stale nothing", async (path, old, text) => {
  expect(await stale(path, path, old, text)).toBe("");
});

test.each(["src/scripture/globs.ts", "src/notes/body.ts"])("nor does prettier on %s", async (path) => {
  const old = readFileSync(path, "utf8");
  const style = {
    printWidth: 40,
    semi: false,
    singleQuote: true,
    arrowParens: "avoid",
    trailingComma: "none",
  };
  expect(await stale(path, path, old, await format(old, { filepath: path, ...style }))).toBe("");
});

test.each([
  ["a.js", "x = (a + b) * c;", "x = a + b * c;"],
  ["a.js", "f(g(a), b);", "f(g(a, b));"],
  ["a.js", 'f("a // b");', 'f("a // c");'],
  ["a.c", "void f() { if (a) b(); c(); }", "void f() { if (a) { b(); c(); } }"],
  ["a.py", "if a:\n  b()\n  c()\n", "if a:\n  b()\nc()\n"],
  ["a.py", "x = (1,)\n", "x = (1)\n"],
  ["a.py", 'q = (\n  """a"""\n)\n', 'q = (\n  """b"""\n)\n'],
  ["a.yml", "a:\n  b: 1\n  c: 2\n", "a:\n  b: 1\nc: 2\n"],
])("in %s, %j is not %j", async (path, old, text) => {
  expect(await stale(path, path, old, text)).toContain("Its code changed");
});

test("of two owners, the one that does not cite the changed symbol is spared once the other is updated", async () => {
  const code = (heat, door) => ({
    "a.py": `def heat_up():\n  f(${heat})\n\ndef open_door():\n  f(${door})\n`,
  });
  const files = {
    ...code(1, 1),
    "heat.md": ledger("a.py", "`heat_up`"),
    "door.md": ledger("a.py", "`open_door`"),
  };
  const updated = { "heat.md": ledger("a.py", "`heat_up` is quick.") };
  expect(await said(files, code(2, 1))).toMatch(/^door.md .*a.py \(heat_up\).*\nheat.md/);
  expect(await said(files, { ...code(2, 1), ...updated })).toBe("");
  expect(await said(files, { ...code(2, 2), ...updated })).toMatch(/^door.md /);
});

test("code-missing waits for an arc to write a ledger's code, and still tells when that code goes", async () => {
  const plan = (status) => ({
    "arc-a.md": arc(`status: ${status}`, "ledgers: [ledger-a]"),
    "ledger-a.md": ledger("src"),
  });
  expect(await said({}, plan("active"), "code-missing")).toBe("");
  expect(await said({}, plan("dropped"), "code-missing")).toContain("matches no file");
  expect(
    await said({ ...plan("active"), "src/a.c": "int a;" }, { "src/a.c": null }, "code-missing"),
  ).toContain("no file");
});
