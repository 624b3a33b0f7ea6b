import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { ARC, arcOn, criterionNote, PROJECTS } from "../support/arcs.ts";
import { describeWith, runs } from "../support/prerequisite.ts";
import { note } from "../support/sign-in.ts";

function expectClean(repo) {
  const outcome = repo.close();
  expect(outcome).toMatchObject({ result: "met", closed: true, flags: [], proof: { strength: "proven" } });
  return outcome;
}

const nodeTest = (name, body) =>
  `require("node:test")("${name}", () => require("node:assert").ok(${body}));\n`;
const GREEN = { files: { "src/lock.js": PROJECTS.node.code(true, true) } };

test("test first, for a new module, while the whole suite is the criterion and has an old skip", () => {
  const repo = arcOn("node", {
    files: { ...GREEN.files, "test/old.test.js": 'require("node:test").skip("old", () => {});' },
  });
  repo.write({
    "test/count.test.js": `const count = require("../src/count.js");\n${nodeTest("counts", "count() === 1")}`,
  });
  repo.red();
  repo.write({ "src/count.js": "module.exports = () => 1;" });
  const { review } = expectClean(repo);
  expect(review.closed[0].criteria[0].proof).toMatchObject({
    tests: "3 passed, 1 skipped",
    changes: ["test/count.test.js (new)"],
  });
});

test("test after, with a helper that grows for it", () => {
  const repo = arcOn("node", { files: { ...GREEN.files, "test/kit.js": "exports.one = 1;\n" } });
  repo.replace("src/lock.js", /$/, "exports.tries = 5;\n");
  repo.commit();
  repo.replace("test/kit.js", /$/, "exports.five = 5;\n");
  repo.write({
    "test/tries.test.js": nodeTest(
      "tries",
      'require("../src/lock.js").tries - require("./kit.js").five === 0',
    ),
  });
  expect(expectClean(repo).proof.tests).toContain('failing without the work: "tries"');
});

test("a module that moves, and the test that imports it, and then uninstall takes the proving copy away", () => {
  const repo = arcOn("node");
  repo.remove("src/lock.js");
  repo.write({ "src/auth/lock.js": PROJECTS.node.code(true, true) });
  repo.editTest("src/lock", "src/auth/lock");
  expectClean(repo);
  const copies = () => readdirSync(repo.path("../home/.cache/nw-kb/proving"));
  expect(copies()).toHaveLength(1);
  repo.kb("uninstall");
  expect(copies()).toEqual([]);
});

test("a script that shows the runner's output only when it fails", () => {
  const repo = arcOn("node", { run: 'out=$(npm test) || { echo "$out"; exit 1; }' });
  repo.whole();
  expectClean(repo);
});

test("a new dependency, and a run that failed until it was installed", () => {
  const repo = arcOn("node", { run: "npm test" });
  repo.replace("package.json", "{", '{"dependencies":{"yes":"1"},');
  repo.write({ "src/lock.js": 'exports.locks = exports.opens = require("yes");' });
  repo.red();
  repo.write({ "node_modules/yes/index.js": "module.exports = () => true;" });
  expectClean(repo);
});

test("an npm workspace, whose link leads into the real tree", () => {
  const repo = arcOn("node", {
    files: {
      "packages/lock/index.js": PROJECTS.node.code(false, false),
      "src/lock.js": 'module.exports = require("@app/lock");',
    },
    prepare({ path }) {
      mkdirSync(path("node_modules/@app"), { recursive: true });
      symlinkSync("../../packages/lock", path("node_modules/@app/lock"));
    },
  });
  repo.write({ "packages/lock/index.js": PROJECTS.node.code(true, true) });
  expectClean(repo);
});

test("a failing test that is reformatted and renamed", () => {
  const repo = arcOn("node");
  repo.red();
  repo.editTest(/; \}\);/g, ";\n});");
  repo.editTest('"locks"', '"locks after five tries"');
  repo.whole();
  expectClean(repo);
});

test("a test that was wrong at first, and was corrected before any commit", () => {
  const repo = arcOn("node", GREEN);
  repo.write({ "test/tries.test.js": nodeTest("tries", 'require("../src/lock.js").tries === "5"') });
  repo.replace("src/lock.js", /$/, "exports.tries = 5;\n");
  expect(repo.try(["verify"]).code).toBe(1);
  repo.replace("test/tries.test.js", '"5"', "5");
  expectClean(repo);
});

test("a run that starts the product itself, and stops reading early", () => {
  const repo = arcOn("node", {
    run: "node src/cli.js | grep -q ok && yes | head -1",
    files: { "src/cli.js": "" },
  });
  repo.write({ "src/cli.js": 'console.log("ok");' });
  expectClean(repo);
});

test("a criterion whose work is a plain note in the vault", () => {
  const repo = arcOn("shell", { run: 'grep -q Restart "vault/Run book.md"' });
  repo.red();
  repo.write({ "vault/Run book.md": "Restart it.\n" });
  expectClean(repo);
});

test("a draft that passed and was committed, and is then replaced with its code", () => {
  const repo = arcOn("node", GREEN);
  const draft = (name) => ({
    "src/count.js": `exports.${name} = () => 1;`,
    [`test/${name}.test.js`]: `const { ${name} } = require("../src/count.js");\n${nodeTest(name, `${name}() === 1`)}`,
  });
  repo.write(draft("count"));
  repo.kb("verify");
  repo.git("checkout", "vault");
  repo.commit();
  repo.remove("test/count.test.js");
  repo.write(draft("tally"));
  expectClean(repo);
});

test("a guard beside a real criterion", () => {
  const repo = arcOn("shell");
  repo.write({ "vault/criteria/exit-guard.md": criterionNote("grep -q locks lock.conf") });
  repo.whole();
  const { criteria } = expectClean(repo).review.closed[0];
  expect(criteria.map(({ proof }) => proof.strength)).toEqual(["held", "proven"]);
});

const BELL = { "bell.conf": "ding\n", "test/bell.sh": "grep -q ding bell.conf\n" };
const RING = { "bell.conf": "dong\n", "test/bell.sh": "grep -q dong bell.conf\n" };
const SUITE = { run: 'for check in smoke.sh test/*.sh; do sh "$check"; done', files: BELL };

test.each([
  ["main", ""],
  ["next", "land:\n  branch: next\n"],
])("a rebase in mid-arc onto work on %s that changed another test", (main, settings) => {
  const repo = arcOn("shell", {
    ...SUITE,
    files: { ...BELL, "vault/nw-kb.yaml": `version: 1\n${settings}` },
  });
  repo.git("branch", "-M", main);
  repo.git("checkout", "-qb", "lock");
  repo.half();
  repo.red();
  repo.git("checkout", "-q", main);
  repo.write(RING);
  repo.commit("Ring otherwise");
  repo.git("checkout", "-q", "lock");
  repo.git("rebase", "-q", main);
  repo.whole();
  expectClean(repo);
});

test("a check that another arc eased on the same branch is that arc's flag alone", () => {
  const repo = arcOn("shell", SUITE);
  repo.write({
    "vault/arcs/arc-bell.md": note(["type: arc", "status: active", "owner: kim"], "## Goal\n\nDong.\n"),
    "vault/criteria/exit-bell.md": criterionNote("sh test/*.sh").replace("arc-login", "arc-bell"),
    "vault/criteria/exit-twin.md": criterionNote("sh test/*.sh && true").replace("arc-login", "arc-bell"),
  });
  repo.commit("Plan the bell");
  repo.write(RING);
  repo.commit("Ring otherwise");
  repo.kb("verify", "arc-bell");
  repo.commit("Prove the bell");
  repo.whole();
  expect(repo.close()).toMatchObject({
    proof: { strength: "proven" },
    review: { flags: [{ kind: "eased", note: { id: "exit-bell" } }] },
  });
});

test("a build that `setup` makes, a file that `carry` brings, and a report in place of a summary", () => {
  const repo = arcOn("node", {
    run: "test -e key.local && node --test --test-reporter=junit --test-reporter-destination=out.local test/*.js",
    properties: ["report: out.local"],
    files: { "vault/nw-kb.yaml": "carry: [key.local]\nsetup: cp src/lock.js lock.local\n", "key.local": "" },
    prepare: (repo) => repo.replace("test/lock.test.js", "../src/lock.js", "../lock.local"),
  });
  repo.whole();
  repo.copyOf("src/lock.js", "lock.local");
  expect(expectClean(repo).proof.tests).toMatch(/^2 passed; failing without the work: "locks", "opens"/);
});

test("a fix that is committed in a submodule, and not one that is only made there", () => {
  const repo = arcOn("shell", {
    run: "grep -q true lib/state",
    prepare(repo) {
      repo.write({ "../lib/state": "false\n" });
      for (const words of ["init -q", "add .", "commit -qm Start"])
        repo.git("-C", "../lib", ...words.split(" "));
      repo.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", repo.path("../lib"), "lib");
    },
  });
  repo.write({ "lib/state": "true\n" });
  expect(repo.json("verify").results[0].cause).toContain("not on what would be committed: lib");
  repo.git("-C", "lib", "commit", "-qam", "Fix");
  expectClean(repo);
});

test("an arc that is renamed on the way keeps its start", () => {
  const repo = arcOn("shell");
  repo.whole();
  repo.commit();
  repo.git("mv", ARC, "vault/arc-login.md");
  repo.commit();
  expectClean(repo);
});

describeWith({ "python3 with venv": runs("python3", "-c", "import venv") }, "Python", () => {
  test("a known failure that is mended, and no longer marked", () => {
    const mark = "    @unittest.expectedFailure\n";
    const repo = arcOn("unittest", {
      prepare: (early) => early.replace("test_lock.py", "    def test_locks", `${mark}$&`),
    });
    repo.editTest(mark, "");
    repo.whole();
    expectClean(repo);
  });

  test("failing tests that move to another folder", () => {
    const repo = arcOn("unittest", { files: { "unit/__init__.py": "" } });
    repo.red();
    repo.git("mv", "test_lock.py", "unit");
    repo.whole();
    expectClean(repo);
  });

  test("a run that failed until its module was on the path", () => {
    const repo = arcOn("unittest", { files: { "lib/extra.py": "" } });
    repo.editTest("import unittest", "$&, extra");
    repo.whole();
    repo.red();
    repo.env.PYTHONPATH = repo.path("lib");
    expectClean(repo);
  });

  test("an editable install, which leads into the real tree", () => {
    const repo = arcOn("unittest", {
      run: ".venv/bin/python -B -m unittest",
      files: { "lock.py": "from core import *\n", "src/core.py": PROJECTS.unittest.code(false, false) },
    });
    repo.run("python3", ["-m", "venv", "--without-pip", ".venv"]);
    const site = repo
      .run(".venv/bin/python", ["-c", "import site; print(site.getsitepackages()[0])"])
      .stdout.trim();
    repo.write({ [`${site.slice(repo.root.length)}/__editable__.core.pth`]: repo.path("src") });
    repo.red();
    repo.write({ "src/core.py": PROJECTS.unittest.code(true, true) });
    expectClean(repo);
  });
});

describeWith({ cargo: runs("cargo", "--version") }, "Rust", () => {
  const tests =
    "#[cfg(test)]\nmod more {\n    #[test]\n    fn five() { assert_eq!(super::tries(), 5); }\n}\n";
  const code = `pub fn tries() -> u8 { 5 }\n${tests}`;
  const green = PROJECTS.cargo.code(true, true);
  test.each([
    ["beside old code", { "src/lib.rs": green + code }],
    ["in a new module", { "src/lib.rs": `pub mod count;\n${green}`, "src/count.rs": code }],
  ])("inline tests %s", (_, files) => {
    const repo = arcOn("cargo", { files: { "src/lib.rs": green } });
    repo.write(files);
    expectClean(repo);
  });
});

describeWith({ make: runs("make", "--version"), cc: runs("cc", "--version") }, "make", () => {
  test("a new source file in the Makefile", () => {
    const repo = arcOn("make");
    repo.write({
      "lock.c": "int yes(void);\nint locks(void) { return yes(); }\nint opens(void) { return yes(); }\n",
      "yes.c": "int yes(void) { return 1; }\n",
    });
    repo.editTest("lock.c", "lock.c yes.c");
    expect(expectClean(repo).proof.changes).toEqual([]);
  });
});
