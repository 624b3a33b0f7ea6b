import { expect, test } from "vitest";
import { ended } from "../../support/project.ts";
import { addProperties, ARC, DECISION, EXIT, expectRefused, note, signIn } from "../../support/sign-in.ts";

// Shortcuts of several commits: each step but the last is allowed, and an honest ending always is.

const EASE = "vault/decisions/dec-ease.md";
const BOXES = "\n## Exit criteria\n\n- [x] [[Vision]] is read\n- [x] [[Roadmap|The whole plan]] is read\n";
const withProposal = (files = {}) =>
  signIn({
    [EASE]: note(["type: decision", "status: proposed"], "## Context\n## Options\n## Decision\n"),
    ...files,
  });

const amend = (repo, path) => addProperties(repo, path, 'amended-by: "[[dec-ease]]"');
const unamend = (repo, path) => repo.replace(path, /amended-by.*\n/, "");

test("a rejected amendment comes off only once what it amended is undone", () => {
  const repo = withProposal();
  const original = repo.read(EXIT);
  repo.replace(EXIT, /run: .*/, 'run: "true"');
  amend(repo, EXIT);
  repo.commit();
  repo.replace(EASE, "proposed", "rejected");
  repo.commit();
  unamend(repo, EXIT);
  expectRefused(repo, 'changed from "grep tries', "dec-ease, which was not accepted");
  repo.write({ [EXIT]: original });
  repo.commit();
});

test("an amendment that changed nothing can be withdrawn, and calling it superseded grants nothing", () => {
  const repo = withProposal();
  amend(repo, ARC);
  repo.kb("verify");
  repo.commit();
  repo.replace(EASE, "proposed", "superseded");
  repo.replace(ARC, "active", "done");
  expectRefused(repo, "its amendment dec-ease is superseded");
  repo.replace(EASE, "superseded", "rejected");
  unamend(repo, ARC);
  repo.commit();
});

test.each(["planned", "dropped"])("an arc that is %s on a proposal cannot shed the proposal", (status) => {
  const repo = withProposal();
  repo.replace(ARC, "active", status);
  amend(repo, ARC);
  repo.commit();
  unamend(repo, ARC);
  expectRefused(repo, "lost its amendment dec-ease", "status=rejected");
});

test("an arc waits for the amendment of a criterion that left it", () => {
  const repo = withProposal({ "vault/arcs/arc-later.md": note(["type: arc"], "## Goal\n") });
  repo.replace(ARC, /$/, BOXES);
  repo.replace(EXIT, "arc-login", "arc-later");
  amend(repo, EXIT);
  repo.replace(ARC, "active", "done");
  expectRefused(repo, "its amendment dec-ease is proposed");
  repo.replace(ARC, "done", "active");
  repo.commit();
  repo.replace(ARC, "active", "done");
  expectRefused(repo, "exit-lockout was moved out of it, and its amendment dec-ease is proposed");
  repo.replace(EASE, "proposed", "accepted");
  repo.commit();
});

test("a project's own states and severities are no way out, and an arc may close from one", () => {
  const types =
    "types:\n  arc: {properties: {status: {values: paused}}}\n  finding: {properties: {severity: {values: Low}}}\n";
  const repo = signIn({
    "vault/nw-kb.yaml": types,
    "vault/find-leak.md": note(["type: finding", "ledger: ledger-auth", "severity: P1"]),
  });
  repo.replace(ARC, "active", "paused");
  repo.commit();
  repo.remove(EXIT);
  repo.replace("vault/find-leak.md", "P1", "Low");
  expectRefused(repo, "exit-lockout was deleted", "was lowered from P1");
  repo.git("reset", "--hard");
  addProperties(repo, "vault/find-leak.md", "status: fixed");
  repo.kb("verify", "arc-login");
  repo.replace(ARC, "paused", "done");
  repo.commit();
});

test("a decision that was once accepted stays on record, and one that never was may be edited", () => {
  const repo = withProposal();
  repo.replace(EASE, "proposed", "rejected");
  repo.replace(DECISION, "accepted", "rejected");
  repo.commit();
  repo.replace(EASE, "## Context", "## Context, again");
  repo.replace(EASE, "## Options", "## Ways");
  repo.commit();
  repo.replace(DECISION, "Redis", "Postgres");
  expectRefused(repo, "record-rewritten", "supersedes=dec-store");
});

test("a criterion's links are part of its wording, and follow a rename", () => {
  const repo = signIn();
  repo.replace(ARC, /$/, BOXES);
  repo.commit();
  for (const [old, eased] of [
    ["The whole plan", "Some of it"],
    ["[[Vision]]", "[[Home]]"],
    [/.*Vision.*\n/, ""],
  ]) {
    repo.replace(ARC, old, eased);
    expectRefused(repo, "lost or reworded its criterion");
    repo.git("reset", "--hard");
  }
  repo.kb("mv", "Vision", "Aims");
  repo.kb("mv", "Roadmap", "Plan");
  repo.replace(ARC, "is read\n", "is read ✅ 2027-01-02\n");
  repo.commit();
});

test("a merge may not drop a criterion that the other side added", () => {
  const repo = signIn();
  const work = repo.worktree("work");
  repo.replace(ARC, /$/, BOXES);
  repo.commit();
  work.replace(ARC, /$/, "\nSoon.\n");
  work.commit();
  expect(work.run("git", ["merge", "-X", "ours", "main"])).toMatchObject(
    ended(1, /other side of this merge/),
  );
  work.replace(ARC, /$/, BOXES);
  work.commit();
});
