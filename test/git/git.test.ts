import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { findRepo } from "../../src/git/repo.ts";
import { workingDiff } from "../../src/git/tree.ts";
import { ended, repository, scratch } from "../support/project.ts";
import { LEDGER, LOCK, note, signIn } from "../support/sign-in.ts";

const GIT = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();

/** An environment whose git runs these lines of shell first. */
function withGit(lines) {
  const folder = scratch();
  writeFileSync(join(folder, "git"), `#!/bin/sh\n${lines}\nexec ${GIT} "$@"\n`, { mode: 0o755 });
  return { env: { PATH: `${folder}:${process.env.PATH}` } };
}

test("a git that is too old is named as the cause, and a recent one is never asked its version", () => {
  const repo = signIn();
  const old = withGit(`case "$*" in
    *version) echo "git version 2.9.5 (Apple Git-1)"; exit;;
    *--diff-merges*) echo "fatal: unrecognized argument" >&2; exit 128;;
  esac`);
  for (const command of ["review", "init", "doctor"]) {
    const { code, output } = repo.try([command], old);
    expect(output).toContain("needs git 2.31 or later, and the git on PATH is 2.9.5");
    expect(code).not.toBe(0);
  }
  const calls = join(scratch(), "calls");
  const logged = withGit(`echo "$*" >>${calls}`);
  for (const args of [["check"], ["check", "--staged"], ["digest"]]) repo.try(args, logged);
  expect(readFileSync(calls, "utf8")).toContain("status");
  expect(readFileSync(calls, "utf8")).not.toContain("version");
});

const STALE = ended(0, /ledger-stale/);

test.each([
  ["NFD", "NFC"],
  ["NFC", "NFD"],
])("code whose name is in %s belongs to a glob in %s", (file, glob) => {
  const path = "src/café/menu.js".normalize(file);
  const ledger = note(["type: ledger", `code: ["${"src/café/*.js".normalize(glob)}"]`]);
  const repo = signIn({ [path]: "one();\n", [LEDGER]: ledger });
  expect(repo.kb("check")).not.toContain("code-missing");
  repo.write({ [path]: "two();\n" });
  repo.commit();
  expect(repo.try(["check"])).toMatchObject(STALE);
});

test("a ledger that the disk lists in NFD and git in NFC, as on macOS, can be stale", () => {
  const path = "vault/ledgers/ledger-café.md";
  const repo = signIn({ [path]: note(["type: ledger", "code: [src/auth/**]"]) });
  const macos = join(scratch(), "macos.cjs");
  writeFileSync(
    macos,
    `const fs = require("fs"), { readdirSync } = fs;
    for (const name of ["statSync", "lstatSync", "readFileSync"]) {
      const real = fs[name];
      fs[name] = (path, ...rest) => real(typeof path === "string" ? path.normalize() : path, ...rest);
    }
    fs.readdirSync = (...args) =>
      readdirSync(...args).map((entry) => (entry.name ? Object.assign(entry, { name: entry.name.normalize("NFD") }) : entry));`,
  );
  repo.write({ [LOCK]: "const tries = 3;\n" });
  repo.commit("Fewer tries\n\nLedger-checked: ledger-auth");
  repo.remove(".git/nw-kb");
  const { stdout } = repo.try(["check", "--json"], { env: { NODE_OPTIONS: `--require ${macos}` } });
  expect(JSON.parse(stdout).problems.filter(({ rule }) => rule === "ledger-stale")).toMatchObject([
    { path: "ledgers/ledger-café.md" },
  ]);
});

test("a large uncommitted file is hashed once, and again when it or its attributes change", async () => {
  const repo = repository({ "a.txt": "" });
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 600_000);
  onTestFinished(() => clock.mockRestore());
  let [kept, writes] = [undefined, 0];
  const cache = { read: () => kept, write: (blobs) => ([kept, writes] = [blobs, writes + 1]) };
  const steps = [
    { big: "a\r\n".repeat(2 ** 21) },
    {},
    { ".gitattributes": "big text" },
    { big: "b\r\n".repeat(2 ** 21) },
  ];
  for (const files of steps) {
    repo.write(files);
    const { to } = await workingDiff(findRepo(repo.path(".")), undefined, cache);
    expect(to.blob("big")).toBe(repo.git("hash-object", "big"));
  }
  expect(writes).toBe(3);
});
