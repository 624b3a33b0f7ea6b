import { expect, test } from "vitest";
import { runShell } from "../../src/system/shell.ts";

async function passes(script) {
  const { exit, failedStage } = await runShell(script, {
    cwd: "/",
    env: { PATH: process.env.PATH },
    timeout: 30_000,
  });
  return exit === 0 && !failedStage;
}

test.each([
  "false | cat",
  "false | cat && true",
  "true && false | cat; true",
  "(cd / && false | cat)",
  "(false | cat) && true",
  "{ false; } | cat",
  "for n in 1 2; do false | cat; done",
  "false; true",
  "false\ntrue",
  "false && true\ntrue",
  "! true\ntrue",
  'false; echo "exit $?"',
  "false\ntrue\ntest $? = 0",
  "false\r\ntrue\r\n",
  "if true; then",
])("fails: %j", async (script) => expect(await passes(script)).toBe(false));

test.each([
  "yes | head -1",
  "yes | grep -q y && true",
  `"${process.execPath}" -e 'for (;;) fs.writeSync(1, "y\\n")' | head -1`,
  "! echo a | grep b | grep c",
  "false || true",
  "false ||\n  true",
  "false; test $? = 1",
  "sh -c 'exit 2'\n[ $? = 2 ]\ntrue",
  'test "$(echo a | grep b | wc -l)" -eq 0',
  "if false; then\n  false\nfi\n# a comment\n\ntrue",
  "word=a\ncat <<END | grep -q a\n$word\nfalse\nEND\ntest \\\n  $word = a",
  "f() {\n  true\n}\nf",
  "set -u; true | true",
  "exec 3>/dev/null; true | true",
])("passes: %j", async (script) => expect(await passes(script)).toBe(true));
