import { chmodSync, readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { barePath, session } from "../support/hooks.ts";
import { ended, project, repository } from "../support/project.ts";

const HOOK = ".git/hooks/pre-commit";

function withScripts(files) {
  const repo = repository(files);
  for (const path of Object.keys(files)) chmodSync(repo.path(path), 0o755);
  return repo;
}

/** A broken note is refused, and a sound one passes. */
function expectGate(repo, env) {
  for (const [text, result] of [
    ["[[nowhere]]\n", ended(1, /link-broken/)],
    [`Sound, in ${repo.root}.\n`, { code: 0 }],
  ]) {
    repo.write({ "vault/Note.md": text });
    repo.git("add", "-A");
    expect(repo.run("git", ["commit", "-qm", "Note"], { env })).toMatchObject(result);
  }
}

test("the gate holds for a desktop client with a bare PATH, also in a linked worktree", () => {
  const repo = project();
  repo.remove(".git/nw-kb");
  for (const folder of [repo, repo.worktree("kit")]) expectGate(folder, { PATH: barePath() });
});

test("the gate judges the index as the user's own hook leaves it", () => {
  const repo = withScripts({ [HOOK]: "#!/bin/sh\necho '[[Nowhere]]' >vault/Late.md\nexec git add vault\n" });
  repo.kb("init");
  repo.git("add", "-A");
  repo.git("commit", "--no-verify", "-qm", "Start");
  expect(repo.run("git", ["commit", "--allow-empty", "-qm", "Late"]).output).toContain("link-broken");
});

test.each([
  ["a shell script that exits", "#!/bin/sh\nset -eu\necho >> .git/ran\nexit 0\n"],
  ["another language", "#!/usr/bin/env node\nrequire('fs').appendFileSync('.git/ran', '\\n');\n"],
])("the user's own hook still runs, and comes back as it was: %s", (_, script) => {
  const repo = withScripts({ [HOOK]: script });
  repo.kb("init");
  repo.kb("init");
  repo.commit();
  expectGate(repo);
  repo.kb("doctor");
  expect(repo.read(".git/ran")).toBe("\n\n\n");
  repo.kb("uninstall");
  expect(repo.read(HOOK)).toBe(script);
  expect(repo.has(".git/hooks/pre-merge-commit")).toBe(false);
});

test("a hook that is a link can still refuse, and its target is not edited", () => {
  const script = "#!/bin/sh\necho Mine says no; exit 1\n";
  const repo = withScripts({ "tools/hook": script });
  symlinkSync("../../tools/hook", repo.path(HOOK));
  repo.kb("init");
  expect(repo.tryCommit()).toMatchObject(ended(1, /Mine says no/));
  expect(repo.read("tools/hook")).toBe(script);
  repo.kb("uninstall");
  expect(readlinkSync(repo.path(HOOK))).toBe("../../tools/hook");
});

test("with core.hooksPath the gate goes there, and a clone without nw-kb is told what it needs", () => {
  const repo = repository();
  repo.git("config", "core.hooksPath", ".githooks");
  repo.kb("init");
  repo.commit();
  expectGate(repo);
  repo.remove(".git/nw-kb-bin");
  const commit = repo.run("git", ["--literal-pathspecs", "commit", "--allow-empty", "-m", "x"], {
    env: { PATH: barePath() },
  });
  expect(commit).toMatchObject(ended(1, /needs nw-kb/));
});

test("a commit with --literal-pathspecs, as Magit makes them, is judged", () => {
  const repo = repository();
  repo.kb("init", "--vault", "docs/kb");
  repo.commit();
  const other = repo.worktree("other");
  other.write({ "docs/kb/a.md": "[[nowhere]]" });
  other.git("add", "-A");
  expect(other.run("git", ["--literal-pathspecs", "commit", "-m", "x"])).toMatchObject(
    ended(1, /link-broken/),
  );
});

test("uninstall finds a gate that a later core.hooksPath has put out of use", () => {
  const repo = project();
  repo.git("config", "core.hooksPath", ".githooks");
  repo.kb("uninstall");
  expect(repo.has(HOOK)).toBe(false);
});

test("hooks that all repositories share pass those with no vault, and uninstall says whom it affects", () => {
  const repo = repository();
  repo.git("config", "--global", "core.hooksPath", "~/hooks");
  repo.kb("init");
  repo.commit();
  expectGate(repo);
  repo.git("init", "-q", "../other");
  repo.git("-C", "../other", "commit", "--allow-empty", "-m", "No vault");
  expect(repo.kb("uninstall")).toContain("outside this repository");
});

test("with husky the gate joins its scripts, and reaches a new worktree before husky does", () => {
  const shim = '#!/usr/bin/env sh\ns="$(dirname "$0")/../$(basename "$0")"\n[ ! -f "$s" ] || sh -e "$s"\n';
  const repo = withScripts(
    Object.fromEntries(
      ["pre-commit", "pre-merge-commit", "post-checkout"].map((name) => [`.husky/_/${name}`, shim]),
    ),
  );
  repo.write({ ".husky/_/.gitignore": "*", ".husky/pre-commit": "echo Linted\n" });
  repo.git("config", "core.hooksPath", ".husky/_");
  repo.kb("init");
  expect(repo.tryCommit()).toMatchObject(ended(0, /Linted/));
  expectGate(repo);
  expect(session(repo).start()).not.toContain("gate");

  const kit = repo.worktree("kit");
  for (const folder of [kit, kit.worktree("lee")]) expectGate(folder);
  kit.remove(".husky/_");
  expect(session(kit).start()).toContain("gate is not installed");
  expect(kit.try(["doctor"])).toMatchObject(ended(1, /go unjudged/));
  kit.kb("init");
  expect(kit.git("status", "--porcelain")).toBe("");
  kit.write({ "more.txt": "" });
  expectGate(kit);

  repo.kb("uninstall");
  expect([repo.read(".husky/pre-commit"), repo.read(".husky/_/pre-commit")]).toEqual(["echo Linted\n", shim]);
  expect(kit.has(".husky/_/pre-commit")).toBe(false);
  expect(readdirSync(repo.path(".husky")).sort()).toEqual(["_", "pre-commit"]);
});
