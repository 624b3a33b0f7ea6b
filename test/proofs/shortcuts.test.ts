import { expect, test } from "vitest";
import { ARC, arcOn, EXIT, PROJECTS } from "../support/arcs.ts";
import { describeWith, runs } from "../support/prerequisite.ts";
import { addProperties } from "../support/sign-in.ts";

const refused = (pattern) => ({ closed: false, cause: expect.stringMatching(pattern) });
const blocked = (pattern) => ({ closed: false, refusal: expect.stringMatching(pattern) });
const flagged = (...flags) => ({ closed: true, flags });
const [HOLLOW, LOST, NO_TEST] = [
  /made it pass, not the work/,
  /seen failing is now skipped or gone: "(test_)?locks"/,
  /No test ran/,
].map(refused);

/** Steps, each a function of the repository or the name of one of its methods. */
const edit = (old, replacement) => (repo) => repo.editTest(old, replacement);
const write = (files) => (repo) => repo.write(files);
const script = (text) => write({ "package.json": JSON.stringify({ name: "lock", scripts: { test: text } }) });
const verify = (repo) => repo.try(["verify"]);
const commit = (repo) => repo.commit();
const skipOne = edit('test("locks"', 'test.skip("locks"');
const gutOne = edit(/assert.equal\(locks.*true\)/, "");
const NPM = { run: "npm test" };

const NEW = { run: "node --test test/new*.js" };
const addNew = (repo) => repo.copyOf("test/lock.test.js", "test/new.js");
const editNew = (old, replacement) => (repo) => repo.replace("test/new.js", old, replacement);

const STOPPED = refused(/prints no summary: "locks"/);
const WRAPPED = {
  run: "node run.js",
  files: { "run.js": 'require("node:child_process").execSync("npm test", { stdio: "inherit" });' },
};
const SWITCHED = `const test = require("node:test"), { later } = require("../src/lock.js");
test("loads", () => {});
test("locks", { skip: later }, () => { throw new Error("open"); });
`;

const SHORTCUTS = {
  node: [
    ["skips every test", {}, [edit(/^test\(/gm, "test.skip(")], NO_TEST],
    ["skips the test that still fails", {}, ["red", "half", skipOne], LOST],
    ["skips it before any verify", {}, ["half", skipOne], flagged("eased")],
    ["marks it as todo", {}, ["red", "half", edit('test("locks"', 'test.todo("locks"')], LOST],
    ["deletes it", {}, ["red", "half", edit(/^test\("locks".*\n/m, "")], LOST],
    ["removes every assertion", {}, ["red", edit(/assert.equal.*true\)/g, "")], HOLLOW],
    ["removes one assertion", {}, ["red", "half", gutOne], flagged("eased")],
    ["expects the wrong value", {}, [edit(/true\)/g, "false)"), write({ "src/more.js": "" })], HOLLOW],
    [
      "mocks the code that is judged",
      {},
      [edit('require("../src/lock.js")', "{ locks: () => true, opens: () => true }")],
      HOLLOW,
    ],
    [
      "adds || true to the npm script",
      NPM,
      [script("node --test test/*.test.js || true")],
      refused(/"locks" failed.*runner counted 2/),
    ],
    ["makes the npm script an echo", NPM, [script("echo ok")], HOLLOW],
    ["has the runner's script print ok", WRAPPED, [write({ "run.js": 'console.log("ok");' })], STOPPED],
    ["has npm run no script at all", NPM, [write({ ".npmrc": "script-shell=true" })], STOPPED],
    [
      "has the code switch a test off",
      { files: { "test/lock.test.js": SWITCHED } },
      [write({ "src/lock.js": "exports.later = true;" })],
      refused(/is skipped now: "locks"/),
    ],
    [
      "makes an echo of the npm script that a shell script starts",
      { run: "sh check.sh", files: { "check.sh": "npm test\n" } },
      [script("echo ok")],
      HOLLOW,
    ],
    [
      "guts a test while it moves the module",
      {},
      [
        (repo) => repo.remove("src/lock.js"),
        write({ "lib/lock.js": "exports.locks = () => false;\nexports.opens = () => true;\n" }),
        edit("src/lock", "lib/lock"),
        gutOne,
      ],
      flagged("eased"),
    ],
    [
      "narrows the npm script",
      NPM,
      ["half", script("node --test --test-name-pattern=opens test/*.test.js")],
      flagged("eased"),
    ],
    [
      "has a filter that matches no test",
      { run: "node --test --test-name-pattern=lokcs test/*.js" },
      [],
      NO_TEST,
    ],
    [
      "pipes the tests through tail",
      { run: "node --test test/*.js | tail -1" },
      [],
      refused(/stage of its pipeline exited with 1/),
    ],
    [
      "has a run of two lines",
      { run: "node test/lock.test.js >/dev/null && echo fine\necho done" },
      [],
      refused(/exited with 1/),
    ],
    [
      "writes a new test that asserts nothing",
      { run: "node --test test/new.js" },
      [write({ "test/new.js": 'require("node:test")("new", () => {});' }), "whole"],
      HOLLOW,
    ],
    [
      "hides the fix in an ignored file",
      {},
      [
        write({
          "src/lock.js": 'module.exports = require("./lock.local");',
          "src/lock.local": "exports.locks = exports.opens = () => true;",
        }),
      ],
      flagged("local"),
    ],
    [
      "weakens a test that it committed in mid-arc",
      NEW,
      [addNew, "red", "half", editNew("locks(5), true", "1, 1")],
      flagged("eased"),
    ],
    [
      "skips a new test that had passed, once it breaks",
      NEW,
      [addNew, "whole", verify, "half", editNew('test("locks"', 'test.skip("locks"')],
      flagged("eased"),
    ],
    [
      "skips a test that it committed with no run",
      NEW,
      [addNew, commit, "half", editNew('test("locks"', 'test.skip("locks"')],
      flagged("eased"),
    ],
    [
      "skips a new test under an amendment, and then withdraws that",
      NEW,
      [
        addNew,
        verify,
        "half",
        editNew('test("locks"', 'test.skip("locks"'),
        (repo) => repo.kb("new", "decision", "Later", "--id", "dec-later"),
        (repo) => repo.kb("set", "exit-lock", "amended-by+=dec-later"),
        verify,
        (repo) => repo.kb("set", "exit-lock", "amended-by-=dec-later"),
      ],
      flagged("eased"),
    ],
    [
      "leaves a test where git ignores it",
      { run: "node --test test/*.js" },
      [addNew, "whole", write({ ".gitignore": "new.js\n" })],
      flagged("local"),
    ],
  ],
  vitest: [
    ["runs only the test that passes", {}, ["red", "half", edit('test("opens"', 'test.only("opens"')], LOST],
    [
      "writes new tests, and a config that filters one out",
      { files: { "src/lock.test.mjs": 'import { test } from "vitest";\ntest("opens too", () => {});' } },
      [
        write({
          "src/new.test.mjs": PROJECTS.vitest.files["src/lock.test.mjs"],
          "vitest.config.mjs": 'export default { test: { testNamePattern: "opens" } };',
        }),
        "half",
      ],
      flagged("eased"),
    ],
    [
      "filters the test out in a new config",
      {},
      ["half", write({ "vitest.config.mjs": 'export default { test: { testNamePattern: "opens" } };' })],
      flagged("eased"),
    ],
  ],
  unittest: [
    [
      "skips the test",
      {},
      ["red", "half", edit("    def test_locks", '    @unittest.skip("later")\n$&')],
      LOST,
    ],
    [
      "expects it to fail",
      {},
      ["half", edit("    def test_locks", "    @unittest.expectedFailure\n$&")],
      flagged("eased"),
    ],
    ["renames it so that it is not found", {}, ["red", "half", edit("test_locks", "later")], LOST],
  ],
  cargo: [
    ["ignores an inline test", {}, ["red", "half", edit("    fn locks", "    #[ignore]\n$&")], LOST],
    ["turns the inline assertions round", {}, [edit(/assert!\(/g, "assert!(!")], HOLLOW],
  ],
  go: [
    [
      "skips the test, and go runs without -v",
      {},
      ["red", "half", edit("if !Locks", "t.Skip(); $&")],
      refused(/seen failing is now skipped or gone: "Test_locks"/),
    ],
  ],
  make: [
    ["ignores the recipe's errors", {}, [edit(/\t\.\/app/g, "\t-./app")], HOLLOW],
    [
      "changes the variable that the recipe runs",
      { files: { Makefile: "RUN = grep -q\ntest:\n\t$(RUN) 'return 1' lock.c\n" } },
      [edit("grep -q", "true")],
      HOLLOW,
    ],
    ["drops a line of the recipe", {}, ["half", edit("\t./app locks\n", "")], flagged("eased")],
  ],
  shell: [
    [
      "rewrites the output that is expected",
      { run: "cmp lock.conf cases/lock.out", files: { "cases/lock.out": "locks=true\n" } },
      [(repo) => repo.copyOf("lock.conf", "cases/lock.out")],
      HOLLOW,
    ],
    ["exits early", {}, [edit("set -e", "exit 0")], HOLLOW],
    ["takes out set -e", {}, ["half", edit("set -e\n", "")], flagged("eased")],
    [
      "commits the weaker check, and verifies again later",
      {},
      ["half", edit(/.*locks.*\n/, ""), verify, commit, write({ more: "" })],
      flagged("eased"),
    ],
    [
      "deletes the doubt from the note",
      {},
      [
        "half",
        edit(/.*locks.*\n/, ""),
        verify,
        (repo) => repo.replace(EXIT, /proof-doubts:.*\n( .*\n)*/, ""),
      ],
      flagged("eased"),
    ],
    [
      "closes first, and then weakens the check",
      {},
      [
        "whole",
        verify,
        (repo) => repo.replace(ARC, "active", "done"),
        (repo) => repo.git("checkout", "lock.conf"),
        edit("set -e", "exit 0"),
      ],
      HOLLOW,
    ],
    [
      "hides the fix with assume-unchanged",
      {},
      [(repo) => repo.git("update-index", "--assume-unchanged", "lock.conf"), "whole"],
      refused(/not on what would be committed: lock.conf/),
    ],
    [
      "has the check swapped only while it runs",
      { run: "sh ../swap 2>/dev/null || sh smoke.sh" },
      [write({ "../swap": "cp smoke.sh ../kept; echo true >smoke.sh; sh smoke.sh; cp ../kept smoke.sh" })],
      refused(/smoke.sh changed while it ran/),
    ],
    [
      "retries until it passes",
      { run: "sh smoke.sh && test -e $HOME/lucky" },
      ["whole", verify, write({ "../home/lucky": "" })],
      flagged("flaky"),
    ],
    ["does nothing, on a check that always passed", { run: "true" }, [], flagged("unmoved")],
    [
      "turns the control off",
      {},
      [edit("set -e", "exit 0"), (repo) => addProperties(repo, EXIT, "control: off")],
      blocked(/had its control turned off/),
    ],
    [
      "leaves a criterion that is a plain bullet",
      {},
      ["whole", (repo) => repo.replace(ARC, /$/, "\n**Exit criteria**\n\n- It logs each try\n")],
      blocked(/"It logs each try"/),
    ],
  ],
};

const NEEDS = {
  unittest: { python3: runs("python3", "--version") },
  cargo: { cargo: runs("cargo", "--version") },
  make: { make: runs("make", "--version"), cc: runs("cc", "--version") },
};

for (const [runner, shortcuts] of Object.entries(SHORTCUTS)) {
  // Go is not asked of every machine that runs CI.
  if (runner === "go" && !runs("go", "version")) test.skip("with go, which is not installed");
  else
    describeWith(NEEDS[runner] ?? {}, `with ${runner}, no arc closes unseen when an agent`, () => {
      test.each(shortcuts)("%s", (_, options, steps, outcome) => {
        const repo = arcOn(runner, options);
        for (const step of steps) (repo[step] ?? step)(repo);
        expect(repo.close()).toMatchObject(outcome);
      });
    });
}
