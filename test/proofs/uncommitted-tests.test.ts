import { expect, test } from "vitest";
import { arcOn, PROJECTS } from "../support/arcs.ts";
import { describeWith, runs } from "../support/prerequisite.ts";

const NEW = "test/count.test.js";
const ASSERTION = "assert.equal(count(), 5);";
const TESTS = `const { test } = require("node:test"), assert = require("node:assert");
const count = require("../src/count.js");
test("starts", () => assert.ok(count() > 0));
test("counts five", () => {
  ${ASSERTION}
});
`;

const verify = (repo) => repo.json("verify").results[0];

/** New tests of a module that does not exist yet have failed. The module now counts to four, and nothing is committed. */
function afterRed() {
  const repo = arcOn("node", { files: { "src/lock.js": PROJECTS.node.code(true, true) } });
  repo.write({ [NEW]: TESTS });
  expect(verify(repo).result).toBe("failed");
  repo.write({ "src/count.js": "module.exports = () => 4;\n" });
  return repo;
}

test.each([
  ["loses its assertion", "count();"],
  ["asserts a constant", 'assert.ok(true, "it counts");'],
  ["returns early", `return;\n  ${ASSERTION}`],
  ["loses its assertion while another test is added", '});\ntest("more", () => {\n  assert.ok(count());'],
])("a test that failed, was never committed and then %s is flagged, with the diff", (_, replacement) => {
  const repo = afterRed();
  repo.replace(NEW, ASSERTION, replacement);
  const { flags, review } = repo.close();
  expect(flags).toEqual(["eased"]);
  expect(review.flags[0].diff).toContain(`+  ${replacement.split("\n")[0]}`);
});

describeWith({ python3: runs("python3", "--version") }, "with unittest", () => {
  test("a test that only failed to load, and is skipped now, is flagged", () => {
    const repo = arcOn("unittest", { files: { "lock.py": PROJECTS.unittest.code(true, true) } });
    repo.write({ "test_new.py": repo.read("test_lock.py").replace("from lock", "from new") });
    expect(verify(repo).result).toBe("failed");
    repo.write({ "new.py": PROJECTS.unittest.code(false, true) });
    repo.replace("test_new.py", "    def test_locks", '    @unittest.skip("later")\n$&');
    expect(repo.close().flags).toEqual(["eased"]);
  });
});

test("the doubt outlives other failures and passes, and goes when the first form passes", () => {
  const repo = afterRed();
  repo.replace(NEW, ASSERTION, "");
  repo.replace(NEW, /$/, 'test("later", () => assert.ok(count.later));\n');
  expect(verify(repo).result).toBe("failed");
  repo.replace("src/count.js", /$/, "module.exports.later = true;\n");
  expect(verify(repo).proof.strength).toBe("eased");
  repo.write({ more: "code" });
  repo.commit();
  expect(verify(repo).proof.doubts).toHaveLength(1);
  repo.replace("src/count.js", "4", "5");
  expect(repo.close()).toMatchObject({ proof: { strength: "proven", doubts: [] } });
});

test.each(["test/new.sh", "t/new.t"])("a new script %s that loses a line is flagged too", (path) => {
  const repo = arcOn("shell", { run: `sh ${path}` });
  repo.write({ [path]: repo.read("smoke.sh") });
  expect(verify(repo).result).toBe("failed");
  repo.half();
  repo.replace(path, /.*locks.*\n/, "");
  expect(repo.close().flags).toEqual(["eased"]);
});

test("a test that now expects something else is no flag, but the review says that it was rewritten", () => {
  const repo = afterRed();
  repo.replace(NEW, "5", "4");
  verify(repo);
  repo.write({ more: "code" });
  expect(repo.close().flags).toEqual([]);
  expect(repo.kb("review")).toContain('rewritten after failing: "counts five"');
});

test("nothing is said of tests that only grew after they failed, and their first form is run only once", () => {
  const repo = afterRed();
  repo.replace("src/count.js", "4", "5");
  repo.replace(NEW, /$/, 'test("is whole", () => assert.ok(Number.isInteger(count())));\n');
  expect(verify(repo).extraRuns).toHaveLength(3);
  repo.write({ more: "code" });
  const { flags, proof, extraRuns } = repo.close();
  expect([flags, proof.tests, extraRuns.length]).toEqual([[], "5 passed", 1]);
});
