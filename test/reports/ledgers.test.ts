import { expect, test } from "vitest";
import { LEDGER, LOCK, note, signIn } from "../support/sign-in.ts";

const WEB = {
  "vault/ledgers/ledger-web.md": note(["type: ledger", "code: src/web", "depends-on: ledger-auth"]),
};
const ids = (rows) => rows.map(({ id }) => id);
const behind = (repo) => Object.fromEntries(repo.json("status").staleLedgers.map((l) => [l.id, l.commits]));

test("why gives what stands for a file, and the nearest ledgers for one that has none", () => {
  const repo = signIn();
  repo.kb("new", "decision", "Postgres", "status=accepted", "supersedes=dec-store", "affects=ledger-auth");
  repo.kb("new", "decision", "An idea", "affects=ledger-auth");
  repo.kb("new", "lesson", "Clocks drift", "affects=ledger-auth");
  repo.kb("new", "finding", "Leak", "ledger=ledger-auth", "severity=P1");
  repo.kb("new", "finding", "Typo", "ledger=ledger-auth", "severity=P3", "status=fixed");
  const [ledger] = repo.json("why", LOCK).ledgers;
  expect([ledger.decisions, ledger.lessons, ledger.findings].map(ids)).toEqual([
    ["dec-postgres"],
    ["lesson-clocks-drift"],
    ["find-leak"],
  ]);
  for (const path of ["auth/lock.js:12", "auth/unwritten.js", "auth", "."])
    expect(repo.try(["why", path], { cwd: "src" }).stdout).toContain("- Five failures lock an account.");
  expect(repo.kb("why", "src/web/page.js")).toMatch(/No ledger owns src\/web\/page.js.*ledger-auth/);
  expect(repo.try(["why", "../elsewhere"]).code).toBe(2);
});

test("impact follows a diff to dependants, stale criteria and audits due", () => {
  const repo = signIn(WEB);
  repo.kb("set", "ledger-auth", "audit=required");
  repo.kb("verify");
  repo.commit();
  repo.write({ [LOCK]: "const tries = 3;\n", "tool.sh": "" });
  const expected = {
    ledgers: [{ id: "ledger-auth", files: [LOCK] }],
    dependants: [{ id: "ledger-web" }],
    criteria: [{ id: "exit-lockout", state: "stale" }],
    auditsDue: [{ id: "ledger-auth" }],
    unowned: ["tool.sh"],
  };
  expect(repo.json("impact")).toMatchObject(expected);
  repo.commit();
  expect(repo.json("impact")).toMatchObject(expected);
  expect(repo.json("impact", "HEAD").files).toEqual([]);
  for (const revision of ["HEAD~1", "HEAD~1..HEAD"])
    expect(repo.json("impact", revision)).toMatchObject(expected);
});

test("staleness comes from history: a date clears nothing, an edit or a trailer does, and merged work counts", () => {
  const repo = signIn(WEB);
  const other = repo.worktree("other");
  other.write({ "src/auth/side.js": "" });
  other.commit();
  repo.write({ [LOCK]: "1", "src/web/page.js": "1" });
  repo.commit();
  repo.kb("set", "ledger-auth", "updated=2030-01-01");
  repo.commit();
  expect(behind(repo)).toEqual({ "ledger-auth": 1, "ledger-web": 1 });
  repo.replace(LEDGER, /$/, "- One try is enough.\n");
  repo.commit("Catch up\n\nLedger-checked: ledger-web");
  expect(behind(repo)).toEqual({});
  repo.git("merge", "--no-edit", "other");
  expect(behind(repo)).toEqual({ "ledger-auth": 1 });
});

test("renaming a ledger neither makes it stale nor clears it", () => {
  const repo = signIn();
  const isStale = () => repo.kb("check").includes("ledger-stale");
  repo.write({ [LOCK]: "const tries = 3;\n" });
  repo.commit("Fewer tries\n\nLedger-checked: ledger-auth");
  repo.kb("mv", "ledger-auth", "ledger-access");
  expect(isStale()).toBe(false);
  repo.commit();
  expect(isStale()).toBe(false);
  repo.write({ [LOCK]: "const tries = 2;\n" });
  repo.commit();
  repo.kb("mv", "ledger-access", "ledger-entry");
  repo.kb("check");
  repo.commit();
  expect(isStale()).toBe(true);
});

test("status shows the ledgers' share, due predictions, unenforced lessons and a changed model", () => {
  const repo = signIn();
  repo.kb("new", "prediction", "Past", "due=2020-01-01");
  repo.kb("new", "prediction", "Future", "due=2999-01-01");
  repo.kb("new", "lesson", "Loose");
  repo.kb("new", "lesson", "Held", "enforced-by=a lint rule");
  repo.kb("new", "audit", "Round", "scope=ledger-auth", "model-start=large", "model-end=small");
  const status = repo.json("status");
  expect([status.predictionsDue, status.unenforcedLessons, status.doubtfulAudits].map(ids)).toEqual([
    ["bet-past"],
    ["lesson-loose"],
    ["audit-round"],
  ]);
  // The files that init wrote are not code.
  expect(repo.kb("status")).toContain("Ledgers own 50% of the code: 1 of 2 files.");
});

test("an auditor's brief shows the fixes that were committed with the last round", () => {
  const repo = signIn({ "src/auth/same.js": "" });
  repo.kb("new", "audit", "First", "scope=ledger-auth", "--body", "Hashing is constant-time.");
  repo.kb(
    "new",
    "finding",
    "Slow",
    "ledger=ledger-auth",
    "severity=P2",
    "status=withdrawn",
    "reason=By design",
  );
  repo.write({ [LOCK]: "const tries = 3;\n" });
  repo.commit();
  expect(repo.json("digest", "--audit", "ledger-auth").changes).toMatchObject({ files: [LOCK], exact: true });
  const brief = repo.kb("digest", "--audit", "ledger-auth");
  for (const part of ["round 2", "Five failures", "withdrawn, By design", "Hashing is constant-time."])
    expect(brief).toContain(part);
});
