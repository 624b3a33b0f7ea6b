import { expect, test } from "vitest";
import { ended } from "../../support/project.ts";
import {
  addProperties,
  ARC,
  DECISION,
  EXIT,
  expectRefused,
  LOCK,
  note,
  signIn,
} from "../../support/sign-in.ts";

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

/** The gate and plain `check` refuse what has changed. Once it is forced through, `--since` and the review say the same. */
function expectRefusedByAll(repo, finding, ...more) {
  expect(repo.try(["check"])).toMatchObject(ended(1, finding));
  expectRefused(repo, finding, ...more);
  repo.git("commit", "-qm", "Forced", "--no-verify");
  expect(repo.try(["check", "--since", "HEAD^"])).toMatchObject(ended(1, finding));
  const bypassed = repo.json("review").flags.filter(({ kind }) => kind === "bypassed");
  expect(bypassed).toMatchObject([{ title: "Forced", details: [expect.stringContaining(finding)] }]);
  repo.git("reset", "-q", "--soft", "HEAD^");
}

test("a rejected amendment comes off only once what it amended is undone", () => {
  const repo = withProposal();
  const original = repo.read(EXIT);
  repo.replace(EXIT, /run: .*/, 'run: "true"');
  amend(repo, EXIT);
  repo.commit();
  repo.replace(EASE, "proposed", "rejected");
  repo.commit();
  expect(repo.try(["set", "exit-lockout", "amended-by="])).toMatchObject(ended(1, /was not accepted/));
  unamend(repo, EXIT);
  expectRefusedByAll(repo, 'changed from "grep tries', "dec-ease, which was not accepted");
  repo.write({ [EXIT]: original });
  repo.commit();
});

test("a forced close gets the gate's verdict: straight from planned, or on a stale proof", () => {
  const repo = signIn({
    "vault/arcs/arc-later.md": note(["type: arc", "status: planned"], `## Goal\n${BOXES}`),
  });
  repo.replace("vault/arcs/arc-later.md", "planned", "done");
  expectRefusedByAll(repo, "it has not been active");
  repo.git("reset", "-q", "--hard");
  repo.kb("verify", "arc-login");
  repo.commit();
  repo.replace(LOCK, "5", "50");
  repo.replace(ARC, "active", "done");
  expectRefusedByAll(repo, "exit-lockout is stale");
});

test.each(["a rebase", "a squash and a deleted branch", "a squash that no hook saw"])(
  "an honest close raises nothing after %s",
  (how) => {
    const repo = signIn({
      "vault/arcs/arc-later.md": note(["type: arc", "status: planned"], `## Goal\n${BOXES}`),
    });
    const work = repo.worktree("work");
    work.replace("vault/arcs/arc-later.md", "planned", "active");
    work.commit();
    work.kb("verify", "arc-login");
    for (const arc of [ARC, "vault/arcs/arc-later.md"]) work.replace(arc, "active", "done");
    work.commit();
    repo.replace(LOCK, "5", "50");
    repo.commit();
    if (how === "a rebase") {
      work.git("rebase", "-q", "main");
      repo.git("merge", "--ff-only", "work");
    } else {
      repo.git("merge", "--squash", "work");
      repo.git("commit", "-qm", "Close both", ...(how.includes("no hook") ? ["--no-verify"] : []));
    }
    if (!how.includes("no hook")) {
      repo.git("worktree", "remove", "--force", work.root);
      repo.git("branch", "-D", "work");
    }
    expect(repo.try(["check", "--since", "HEAD^"])).toMatchObject(ended(0, "exit-lockout is stale"));
    expect(repo.json("review").flags.filter(({ kind }) => kind === "bypassed")).toEqual([]);
  },
);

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
  expectRefusedByAll(repo, "exit-lockout was moved out of it, and its amendment dec-ease is proposed");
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
  expectRefusedByAll(repo, "record-rewritten", "supersedes=dec-store");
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

test("a forced merge that drops the other side's criterion is seen afterwards, until it is mended", () => {
  const repo = signIn();
  const work = repo.worktree("work");
  const load = { "vault/criteria/exit-load.md": note(["type: criterion", "arc: arc-login"]) };
  work.write(load);
  work.commit();
  repo.git("merge", "--no-ff", "--no-commit", "work");
  repo.git("rm", "-qf", "vault/criteria/exit-load.md");
  repo.git("commit", "-qm", "Forced", "--no-verify");
  const start = repo.git("rev-parse", "HEAD^");
  expect(repo.try(["check", "--since", start])).toMatchObject(ended(1, /exit-load was deleted/));
  expect(repo.json("review").flags).toContainEqual(expect.objectContaining({ kind: "bypassed" }));
  repo.write(load);
  repo.commit();
  repo.kb("check", "--since", start);
});

test("set refuses only what it adds, and a problem names the other note that it is about", () => {
  const repo = signIn({ "vault/Rota.md": "## Nights\n", "vault/Desk.md": "[[Rota#Nights]] [[Gone]]\n" });
  repo.replace("vault/Rota.md", "Nights", "Days");
  expect(repo.json("check").problems).toContainEqual(
    expect.objectContaining({ rule: "anchor-broken", path: "Desk.md", about: "Rota.md" }),
  );
  repo.kb("set", "Desk", "owner=kim");
  expect(repo.try(["set", "Desk", "next=[[Gone]]"])).toMatchObject(ended(1, /link-broken/));
});
