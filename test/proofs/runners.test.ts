import fc from "fast-check";
import { expect, test } from "vitest";
import { blend } from "../../src/proofs/mixed-files.ts";
import { openRunners } from "../../src/proofs/open-runners.ts";
import { readReport } from "../../src/proofs/report-file.ts";
import { readTests, shortName } from "../../src/proofs/runners.ts";
import { checkKinds } from "../../src/scripture/checks.ts";
import { inMemory } from "../support/memory.ts";
import { note } from "../support/story.ts";

/** Shortened from real runs of three tests: one fails, one passes and one is skipped. */
const OUTPUTS = {
  jest: "  ● lock › locks\n\n    still open\n\nTest Suites: 1 failed, 1 total\nTests:       1 failed, 1 skipped, 1 passed, 3 total\n",
  mocha:
    "    1) locks\n\n  1 passing (5ms)\n  1 pending\n  1 failing\n\n  1) lock\n       locks:\n\n      still open\n",
  pytest: "FAILED test_x.py::T::locks - still open\n=== 1 failed, 1 passed, 1 skipped in 0.65s ===\n",
  "pytest -qq": "F.s          [100%]\nFAILED test_x.py::T::locks - still open\n",
  "pytest -q":
    "F.s          [100%]\nFAILED test_x.py::T::locks - still open\n1 failed, 1 passed, 1 skipped in 0.65s\n",
  "go -v":
    "=== RUN   locks\n    a_test.go:3: still open\n--- FAIL: locks (0.00s)\n=== RUN   opens\n--- PASS: opens (0.00s)\n--- SKIP: later (0.00s)\nFAIL\nFAIL\tx\t0.002s\n",
  "node 24":
    "✖ locks (2.03ms)\n✔ opens (0.6ms)\n﹣ later (0.1ms) # SKIP\nℹ tests 3\nℹ pass 1\nℹ fail 1\nℹ skipped 1\n\ntest at a.js:2:21\n✖ locks (2.03ms)\n  still open\n",
};
const REPORTS = {
  JUnit:
    '<?xml version="1.0"?><testsuites><testsuite><testcase classname="lock" name="locks"><failure message="still open"/></testcase><testcase name="opens"/><testcase name="later"><skipped/></testcase></testsuite></testsuites>',
  TAP: "TAP version 13\nnot ok 1 - locks\n  ---\n  message: still open\n  ...\nok 2 - opens\nok 3 - later # SKIP\n1..3\n",
};

test.each([
  ...Object.entries(OUTPUTS).map(([name, text]) => [name, readTests(text, "")]),
  ...Object.entries(REPORTS).map(([name, text]) => [name, readReport(text)]),
])("%s is read with its counts, and its failing test's message", (_, tests) => {
  expect(tests).toMatchObject({
    passed: 1,
    failed: 1,
    skipped: 1,
    failures: [{ message: expect.stringContaining("still open") }],
  });
  expect(shortName(tests.failures[0].name)).toBe("locks");
});

test.each([
  ["ok  \tx\t0.002s [no tests to run]\n", "go test -run Nope"],
  ["✔ a.test.js (125ms)\nℹ tests 1\nℹ pass 1\nℹ fail 0\n", "node --test --test-name-pattern=nope"],
  ["No tests found, exiting with code 0\n", "jest --passWithNoTests"],
])("no test passed in %j", (output, command) => expect(readTests(output, command).passed).toBe(0));

test.each([
  "ok  \tx/a\t0.002s\nFAIL\tx/b [build failed]\n",
  "Test Suites: 1 failed, 1 passed, 2 total\nTests:       1 passed, 1 total\n",
  " Test Files  1 failed | 1 passed (2)\n      Tests  1 passed (1)\n",
])("a file that does not load or build is a failure in %j", (output) =>
  expect(readTests(output, "")).toMatchObject({ passed: 1, failed: 1 }),
);

test.each([
  ["CI=1 npx jest 2>&1 && python3 -m pytest", ["jest", "pytest"]],
  ["make test\ntest: app\n\t@go test -run 'A|B' $(go list ./... | grep -v x)", ["go test"]],
  ["npm test >log || cat log\nmocha", []],
  ["{ pytest; } | tail -1", []],
  ['out="$(cargo test)"', []],
  ["cargo nextest run; chronic pytest", []],
])("the runners whose output is seen in %j", (commands, runners) =>
  expect(openRunners(commands)).toEqual(runners),
);

test.each([
  ['node "my checks/smoke (1).js"', "my checks/smoke (1).js", "test"],
  ["cd web && node smoke\\ run.js", "web/smoke run.js", "test"],
  ["python -m app.smoke", "app/smoke.py", "test"],
  ["node --test checks/*.js", "checks/lock.js", "test"],
  ["mocha verify/", "verify/lock.js", "test"],
  ["npm run check", "src/check/lock.js", undefined],
  ["eslint src/*.js", "src/check.js", undefined],
])("to %s, %s is of the kind %s", (run, path, kind) => {
  const scripture = inMemory({ "exit.md": note("criterion") }).read();
  expect(checkKinds(scripture, scripture.withId("exit"), run)(path)).toBe(kind);
});

test("other programs' output is no summary, and long failures are read quickly", () => {
  expect(readTests("42 files processed in 0.3s\n3 failed logins\nok\n", "")).toBeUndefined();
  const failure = `not ok 1 equal\n  ---\n${`${" ".repeat(12)}at a frame\n`.repeat(30)}  ...\n`;
  expect(readTests(`${failure}${"x::".repeat(1e6)}\n# tests 1\n# fail  1\n`, "").failed).toBe(1);
});

test("the counts of a workspace's runs add up, among any other lines", () => {
  const run = fc.record({ passed: fc.nat(99), failed: fc.nat(9), noise: fc.lorem() });
  fc.assert(
    fc.property(fc.array(run, { minLength: 1 }), (runs) => {
      const lines = runs.map(
        ({ passed, failed, noise }) =>
          `${noise}\ntest result: ok. ${passed} passed; ${failed} failed; 0 ignored\n`,
      );
      const sum = (key) => runs.reduce((total, one) => total + one[key], 0);
      expect(readTests(lines.join(""), "")).toMatchObject({ passed: sum("passed"), failed: sum("failed") });
    }),
    { seed: 13 },
  );
});

test("a build file takes another version's checks, and keeps its own dependencies", () => {
  const how = { commands: "npm test", isSourceWord: () => false, keepNew: true };
  const manifest = (unit, more) =>
    JSON.stringify({ scripts: { test: "npm run unit", unit, start: unit }, ...more });
  const today = manifest("jest || true", {
    dependencies: { new: "1" },
    jest: { testPathIgnorePatterns: ["lock"] },
  });
  expect(JSON.parse(blend("package.json", today, manifest("jest"), how))).toEqual({
    scripts: { test: "npm run unit", unit: "jest", start: "jest || true" },
    dependencies: { new: "1" },
  });
  const project = '[project]\ndependencies = ["new"]\n';
  expect(
    blend("pyproject.toml", `${project}[tool.pytest.ini_options]\naddopts = "-k opens"\n`, "", how).trim(),
  ).toBe(project.trim());
});
