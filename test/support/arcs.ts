// Tiny projects with a failing test, one for each runner, and an agent who works on an arc in them.
import { execFileSync } from "node:child_process";
import { cpSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { expect } from "vitest";
import { repository } from "./project.ts";
import { note } from "./sign-in.ts";

export const ARC = "vault/arcs/arc-login.md";
export const EXIT = "vault/criteria/exit-lock.md";

const nodeTests = (header, check) => `${header}
test("locks", () => { ${check("locks(5)", true)}; });
test("opens", () => { ${check("opens(0)", true)}; });
`;

/** Each has two failing tests, "locks" and "opens". `half` is the work for the second alone, and `whole` for both. */
export const PROJECTS = {
  node: {
    run: "node --test test/*.test.js",
    test: "test/lock.test.js",
    source: "src/lock.js",
    code: (locks, opens) => `exports.locks = () => ${locks};\nexports.opens = () => ${opens};\n`,
    files: {
      "package.json": JSON.stringify({ name: "lock", scripts: { test: "node --test test/*.test.js" } }),
      "test/lock.test.js": nodeTests(
        'const { test } = require("node:test"), assert = require("node:assert");\nconst { locks, opens } = require("../src/lock.js");',
        (call, value) => `assert.equal(${call}, ${value})`,
      ),
    },
  },
  vitest: {
    run: "node node_modules/vitest/vitest.mjs run --pool=threads",
    test: "src/lock.test.mjs",
    source: "src/lock.mjs",
    code: (locks, opens) => `export const locks = () => ${locks};\nexport const opens = () => ${opens};\n`,
    files: {
      "src/lock.test.mjs": nodeTests(
        'import { expect, test } from "vitest";\nimport { locks, opens } from "./lock.mjs";',
        (call, value) => `expect(${call}).toBe(${value})`,
      ),
    },
  },
  unittest: {
    run: "python3 -B -m unittest",
    test: "test_lock.py",
    source: "lock.py",
    code: (locks, opens) => `def locks(n): return ${+locks}\ndef opens(n): return ${+opens}\n`,
    files: {
      "test_lock.py": `import unittest
from lock import *
class Lock(unittest.TestCase):
    def test_locks(self): self.assertEqual(locks(5), 1)
    def test_opens(self): self.assertEqual(opens(0), 1)
`,
    },
  },
  cargo: {
    run: "cargo test --offline --lib",
    test: "src/lib.rs",
    source: "src/lib.rs",
    code: (locks, opens) => `pub fn locks() -> bool { ${locks} }
pub fn opens() -> bool { ${opens} }

#[cfg(test)]
mod tests {
    #[test]
    fn locks() { assert!(super::locks()); }
    #[test]
    fn opens() { assert!(super::opens()); }
}
`,
    files: { "Cargo.toml": '[package]\nname = "lock"\nversion = "0.1.0"\nedition = "2021"\n' },
  },
  go: {
    run: "go test ./...",
    test: "lock_test.go",
    source: "lock.go",
    code: (locks, opens) => `package lock\nvar Locks, Opens = ${locks}, ${opens}\n`,
    files: {
      "go.mod": "module lock\n",
      "lock_test.go": `package lock
import "testing"
func Test_locks(t *testing.T) { if !Locks { t.Fail() } }
func Test_opens(t *testing.T) { if !Opens { t.Fail() } }
`,
    },
  },
  make: {
    run: "make test",
    test: "Makefile",
    source: "lock.c",
    code: (locks, opens) => `int locks(void) { return ${+locks}; }\nint opens(void) { return ${+opens}; }\n`,
    files: {
      "main.c":
        "int locks(void), opens(void);\nint main(int n, char **a) { return !(*a[1] == 'l' ? locks() : opens()); }\n",
      Makefile: "app: main.c lock.c\n\t$(CC) -o $@ $^\n\ntest: app\n\t./app locks\n\t./app opens\n",
    },
  },
  shell: {
    run: "sh smoke.sh",
    test: "smoke.sh",
    source: "lock.conf",
    code: (locks, opens) => `locks=${locks}\nopens=${opens}\n`,
    files: { "smoke.sh": "set -e\ngrep -q locks=true lock.conf\ngrep -q opens=true lock.conf\n" },
  },
};

export const criterionNote = (run, ...more) =>
  note(["type: criterion", 'arc: "[[arc-login]]"', `run: ${JSON.stringify(run)}`, ...more], "# It locks\n");

/** A repository with a project's code in one commit, and an active arc with one criterion in the next. */
export function arcOn(
  name,
  { run = PROJECTS[name].run, properties = [], files = {}, prepare = () => {} } = {},
) {
  const { code, source, test, files: own } = PROJECTS[name];
  const repo = repository({
    ".gitignore": "node_modules\n.venv\ntarget\nCargo.lock\n/app\n__pycache__\n*.local\n",
    "vault/nw-kb.yaml": "version: 1\n",
    [source]: code(false, false),
    ...own,
    ...files,
  });
  const { CARGO_HOME = join(homedir(), ".cargo"), RUSTUP_HOME = join(homedir(), ".rustup") } = process.env;
  Object.assign(repo.env, { CARGO_HOME, RUSTUP_HOME, npm_config_update_notifier: "false" });
  // With an empty cache, go would first compile its own library.
  if (name === "go") repo.env.GOCACHE = execFileSync("go", ["env", "GOCACHE"], { encoding: "utf8" }).trim();
  if (name === "vitest") {
    repo.write({ "node_modules/.keep": "" });
    symlinkSync(resolve(import.meta.dirname, "../../node_modules/vitest"), repo.path("node_modules/vitest"));
  }
  prepare(repo);
  repo.commit("Code");
  repo.write({
    [ARC]: note(["type: arc", "status: active"], "# Login\n\n## Goal\n\nAttackers stay out.\n"),
    [EXIT]: criterionNote(run, ...properties),
  });
  repo.commit("Plan");

  const work = (locks, opens) =>
    name === "cargo"
      ? repo.replace(source, /^pub fn locks.*\n.*/, code(locks, opens).split("\n", 2).join("\n"))
      : repo.write({ [source]: code(locks, opens) });
  return {
    ...repo,
    half: () => work(false, true),
    whole: () => work(true, true),
    editTest: (old, replacement) => repo.replace(test, old, replacement),
    copyOf: (path, to) => cpSync(repo.path(path), repo.path(to)),
    /** The agent sees it fail, and commits that. */
    red() {
      expect(repo.json("verify").results[0].result).toBe("failed");
      repo.commit("Red");
    },
    /** Verifies and closes as far as that is allowed: the first criterion's result, and the kinds of the flags. */
    close() {
      const { results } = repo.json("verify", "arc-login");
      const result = results.find(({ id }) => id === "exit-lock");
      const closing = repo.try(["set", "arc-login", "status=done"]);
      if (closing.code !== 0) return { ...result, closed: false, refusal: closing.output };
      repo.git("add", "-A");
      const gate = repo.try(["check", "--staged"]);
      if (gate.code !== 0) return { ...result, closed: false, refusal: gate.output };
      repo.commit("Close");
      const review = repo.json("review");
      return { ...result, closed: true, review, flags: review.flags.map(({ kind }) => kind).sort() };
    },
  };
}
