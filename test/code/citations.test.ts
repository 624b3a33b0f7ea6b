import { expect, test } from "vitest";
import { changeBetween } from "../../scripts/docs/in-memory.ts";
import { ledger, note } from "../../src/rules/examples.ts";
import { judge } from "../../src/rules/judging/judge.ts";

/** What the gate says of the citations in a ledger that reads `text`, when the code changes. */
async function raised(text, code, edits, notes = { "ledger-oven.md": ledger("src", text) }) {
  const problems = await judge(changeBetween({ ...notes, ...code }, edits));
  return problems.filter(({ rule }) => rule.startsWith("citation-"));
}
const said = async (...args) => (await raised(...args)).map(({ message }) => message).join("\n");

test.each([
  ["c", "static int\nheat_up(struct oven *o,\n\tint to)\n{\n\treturn o->t + to;\n}\n"],
  ["cpp", "std::vector<int> Oven::heat_up(int to) const {\n  return {to};\n}\n"],
  ["rs", "impl Oven {\n    pub fn heat_up<'a>(&'a self) -> u8 {\n        self.t + 1\n    }\n}\n"],
  ["go", "func (o *Oven) heat_up(to int) int {\n\treturn o.t + to\n}\n"],
  ["py", "class Oven:\n    async def heat_up(self, to):\n        return self.t + to\n"],
  ["java", "class Oven {\n  public List<Tray> heat_up(int to) {\n    return trays;\n  }\n}\n"],
  ["js", "export const heat_up = (oven, to) => oven.t + to;\n"],
  ["ts", "class Oven {\n  async heat_up(to: number): Promise<void> {\n    this.t = to;\n  }\n}\n"],
  ["rb", "def self.heat_up(to)\n  @t + to\nend\n"],
  ["sh", 'heat_up() {\n  echo "$1"\n}\n'],
  ["zz", "proc heat_up(to: int) =\n  t + to\n"],
])("a rename in .%s is named, with the new name", async (extension, text) => {
  const path = `src/oven.${extension}`;
  expect(await said("`heat_up()`", { [path]: text }, { [path]: text.replace("heat_up", "warm_up") })).toBe(
    "`heat_up()` is gone from the code. It is now `warm_up()`. Run: nw-kb check --fix",
  );
});

test("a path with spaces is followed when its file moves", async () => {
  const [old, now] = ["src/old kiln/oven one.rb", "src/old kiln/oven.rb"];
  expect(await said(`\`${old}\``, { [old]: "x = 1\n" }, { [old]: null, [now]: "x = 1\n" })).toBe(
    `\`${old}\` is gone from the repository. It is now \`${now}\`. Run: nw-kb check --fix`,
  );
});

const HEAT = "int heat_up(int to) {\n  return malloc(to);\n}\n";
const CODE = { "src/oven.c": `#define MAX_TRAYS 4\n${HEAT}`, "src/door.c": "int door;\n" };
const oven = (text) => ({ "src/oven.c": text });

test.each([
  ["`heat_up`", oven('// heat_up went\nvoid f() { log("heat_up failed"); }\n'), /is gone from the code/],
  ["`heat_up`", { ...oven(""), "tests/a.c": "void t() { heat_up(1); }\n" }, /is gone from the code/],
  ["`heat_up`", { ...oven(""), "app.js": "heat_up(1);".repeat(1000) }, /is gone from the code/],
  ["`src/oven.c`", { ...oven(null), "lib/kiln.c": CODE["src/oven.c"] }, /It is now `lib\/kiln.c`/],
  ["`oven.c:2`", { ...oven(null), "lib/kiln.c": `${CODE["src/oven.c"]}int x;\n` }, /It is now `kiln.c:2`/],
  [
    "`src/oven.c#heat_up`",
    { ...oven("void f() { heat_up(1); }\n"), "src/door.c": HEAT },
    /`src\/door.c#heat_up`/,
  ],
  [
    "`MAX_TRAYS` is 4.",
    oven("#define MAX_TRAYS (1 << 3)\n"),
    /the note says 4, but src\/oven.c says \(1 << 3\)/,
  ],
  ["```c\n#define MAX_TRAYS 4\n```", oven("#define MAX_TRAYS 8\n"), /says 8/],
  ["`src/oven.c:4`", oven(HEAT), /past the end of the file, which has 3 lines/],
])("%s is made false", async (text, edits, message) => {
  expect(await said(text, CODE, edits)).toMatch(message);
});

test.each([
  ["a function that moved", "`heat_up()`", { ...oven(""), "src/door.c": HEAT }],
  ["a name that is planned", "`cool_down()` in `src/fan.c`", oven("")],
  ["a foreign name", "`malloc()`", oven("")],
  ["a value in another spelling", "`MAX_TRAYS = 4`", oven("#define MAX_TRAYS 0x4u\n")],
  ["a value that is computed", "`MAX_TRAYS = 4`", oven("#define MAX_TRAYS (2 * RACKS)\n")],
  ["a value that never held", "`MAX_TRAYS = 5`", oven("#define MAX_TRAYS 8\n")],
  ["a line that never was", "`src/oven.c:90`", oven(HEAT)],
  ["a common word", "the `door`", { "src/door.c": "" }],
  ["a name that a generator now writes", "`heat_up`", { ...oven(""), "src/g.c": `// @generated\n${HEAT}` }],
])("%s raises nothing", async (_, text, edits) => {
  expect(await raised(text, CODE, edits)).toEqual([]);
});

test("a member is gone although another type has one of its name, unless it may be inherited", async () => {
  const code = {
    "oven.py": "class Oven:\n  def heat(s): pass\n",
    "kiln.py": "class Kiln:\n  def heat(s): pass\n",
  };
  expect(await said("`Oven.heat()`", code, { "oven.py": "class Oven:\n  pass\n" })).toMatch(/gone from Oven/);
  expect(await said("`Oven.heat()`", code, { "oven.py": "class Oven(Kiln):\n  pass\n" })).toBe("");
});

test("a ledger or a charter is held to the code, another note is warned, and a record is left alone", async () => {
  const kinds = [
    "type: charter",
    "type: lesson",
    "a: plain",
    "type: journal",
    "type: decision",
    "history: true",
  ];
  const notes = Object.fromEntries(kinds.map((kind, at) => [`${at}.md`, note([kind], "\n`heat_up`\n")]));
  const problems = await raised("", CODE, oven(""), { ...notes, "CHANGELOG.md": "`heat_up`" });
  expect(problems.map(({ path, line, severity }) => `${path}:${line} ${severity}`)).toEqual([
    "0.md:5 error",
    "1.md:5 warning",
    "2.md:5 warning",
  ]);
});
