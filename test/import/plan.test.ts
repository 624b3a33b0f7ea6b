import { expect, test } from "vitest";
import { ended, project } from "../support/project.ts";

const phase = (title, ...boxes) =>
  `## Phase ${title}\n\nIts goal.\n\n**Exit criteria.**\n${boxes.map((box) => `- ${box}\n`).join("")}\n`;
const GROWN = {
  "docs/ROADMAP.md": `# Roadmap\n\n${phase("1: Store", "[x] Jobs last", "[ ] Jobs are small")}${phase("2: Leases", "[ ] Leases expire")}${phase("3: Shards", "[ ] Two nodes")}`,
  "docs/phase2-status.md": `# Phase 2 status\n\nHalf way.\n\n## Exit criteria\n\n- [x] Leases expire\n- [ ] Leases renew\n`,
  "docs/old-plan.md": `# Plan\n\n> **Superseded** by ROADMAP.md.\n\n${phase("1: Files", "[ ] Files last")}`,
  "docs/VISION.md":
    "# What it is for\n\nNo job is lost. See `docs/locks.md`.\n\n- I-1. A job runs once,\n  or is reported.\n- I-2. A lease ends.\n",
  "docs/locks.md": "# Locks\n\nOne lock guards the queue, in `src/lock/lock.c` and `src/lock/spin.c`.\n",
  "docs/review.md": "# Review\n\nIt went well.\n\n## Done when\n\n- Kim agrees\n",
  "src/lock/lock.c": "int lock;\n",
  "src/lock/spin.c": "int spin;\n",
  "src/net/send.c": "int send;\n",
};
const arcs = (repo) =>
  Object.fromEntries(
    repo
      .json("status")
      .arcs.map(({ id, status, criteria }) => [
        id,
        [status, ...criteria.map(({ state }) => state).sort()].join(" "),
      ]),
  );
const choose = (repo, key, choice) =>
  repo.write({
    "plan.yaml": repo.read("plan.yaml").replace(new RegExp(`^( *${key}):.*`, "m"), `$1: ${choice}`),
  });
function planned(files = GROWN) {
  const repo = project({ ...files, ".gitignore": "plan.yaml\n" });
  repo.kb("import", "docs", "--plan", "plan.yaml", "--dry-run");
  return repo;
}

test("a plan marks its doubts, and carried out as it is, gives one arc for each phase, ledgers and charters", () => {
  const repo = planned();
  expect(repo.git("status", "--short")).toBe("");
  for (const doubt of [
    /phase2-status.md#status: merge docs\/ROADMAP.md#leases # guess.*\n +# ! seems to be the same phase/,
    /#leases: arc active.*\n +# ! is active in docs\/phase2-status.md, but planned/,
    /old-plan.md: history.*\n +# ! says "Superseded/,
    /review.md: note.*\n +# ! has 1 exit criterion in no arc/,
  ])
    expect(repo.read("plan.yaml")).toMatch(doubt);

  repo.kb("import", "--plan", "plan.yaml");
  expect(arcs(repo)).toEqual({
    "arc-phase-1-store": "active claimed open",
    "arc-phase-2-leases": "active claimed open",
    "arc-phase-3-shards": "planned open",
  });
  expect(repo.read("vault/arcs/arc-phase-2-leases.md")).toContain("Half way.");
  expect(repo.kb("why", "src/lock/spin.c", "src/net/send.c")).toMatch(
    /ledger-locks[^]*One lock guards[^]*ledger-src-net/,
  );
  expect(repo.read("vault/Vision.md")).toMatch(/type: charter[^]*See \[\[ledger-locks\|docs\/locks.md\]\]/);
  expect(repo.kb("show", "I-1")).toMatch(/runs once,\n +or is reported\.(?![^]*A lease ends)/);
  expect(repo.kb("show", "Vision#i2")).toContain("A lease ends");
  repo.commit();
  expect(repo.json("check").problems).toEqual([]);
  expect(repo.json("review")).toMatchObject({ flags: [] });
  repo.kb("import", "docs/ROADMAP.md");
  expect(repo.git("status", "--short")).toBe("");
});

test("an uncommitted import is corrected by its plan, and a later import remembers the choices", () => {
  const repo = planned();
  const blank = repo.read("vault/Vision.md");
  repo.kb("import", "--plan", "plan.yaml");
  choose(repo, "docs/ROADMAP.md#store", "finished");
  choose(repo, "docs/ROADMAP.md#shards", "skip");
  choose(repo, "docs/review.md", "merge docs/old-plan.md");
  choose(repo, "current", "docs/locks.md");
  choose(repo, "Vision", "");
  expect(repo.kb("import", "--plan", "plan.yaml", "--exclude", "docs/phase2-*")).toContain("took back");
  const corrected = {
    "arc-locks": "active",
    "arc-phase-1-store": "done claimed claimed",
    "arc-phase-2-leases": "planned open",
  };
  expect(arcs(repo)).toEqual(corrected);
  expect(repo.read("vault/Vision.md")).toBe(blank);
  expect(repo.read("vault/Roadmap.md")).toContain("- [ ] Two nodes");
  expect(repo.read("vault/imported/old-plan.md")).toContain("It went well.");
  expect(repo.json("check").problems).toEqual([]);
  repo.commit();

  repo.kb("import", "docs");
  expect(repo.git("status", "--short")).toBe("");
});

test("plans, proposals and another tool's papers become no ledger or arc, and a goal is no list of authors", () => {
  const repo = project({
    "src/lock.c": "int lock;\n",
    "docs/lock-plan.md": "# Locks\n\nAuthors: Kim, Lee\n\n**Summary:** Split `src/lock.c`.\n",
    "docs/rfcs/lock.md": "# Locks\n\nWrite `src/lock.c`.\n",
    ".taskmaster/docs/lock.md":
      "## 2024-03-05 — Locks\n\nChange `src/lock.c`.\n\n## 2024-03-04 — Spin\n\nDone.\n",
    ".taskmaster/docs/phases.md": phase("1: Store", "[x] Jobs last", "[ ] Jobs are small"),
  });
  expect(repo.kb("import", "docs", ".taskmaster")).toMatch(/! has 1 phase, but[^]*Created 4 notes\./);
  repo.kb("import", "docs", "--plan", "plan.yaml", "--dry-run");
  choose(repo, "current", "docs/lock-plan.md");
  repo.kb("import", "--plan", "plan.yaml");
  expect(repo.kb("digest")).toMatch(/\(arc-locks\)\n\*\*Summary/);
});

test("a folder's own guide becomes its ledger, a folder of tests gets one, and excluded code gets none", () => {
  const cases = Array.from({ length: 42 }, (_, at) => [`tests/part${at % 2}/case${at}.c`, "int a;\n"]);
  const repo = project({
    ...Object.fromEntries(cases),
    "src/store/AGENTS.md":
      "# Store\n\nIt keeps jobs.\n\n## Map\n\nTwo files.\n\n## Gotchas\n\n- Lock first.\n",
    "src/store/CLAUDE.md": "@AGENTS.md\n",
    "src/store/put.c": "int put;\n",
    "src/store/log/CLAUDE.md": "# Log\n\nIt only grows.\n",
    "src/store/log/log.c": "int log;\n",
    "site/app.js": "let app;\n",
  });
  repo.kb("import", "src", "--exclude", "site/**");
  const owners = (path) => repo.json("why", path).ledgers.map(({ id }) => id);
  expect(repo.kb("why", "src/store/put.c")).toMatch(/\(ledger-store\)[^]*It keeps jobs[^]*Lock first/);
  expect(["src/store/log/log.c", "tests/part1/case1.c", "site/app.js"].map(owners)).toEqual([
    ["ledger-log"],
    ["ledger-tests"],
    [],
  ]);
});

test("a comma in a file's name stays in one glob, and a glob of the plan reaches a name with #", () => {
  const repo = planned({
    "docs/C# notes.md": "Old.\n",
    "src/a,b.c": "int a;\n",
    "src/c.c": "int c;\n",
    "docs/c.md": "See `src/c.c`.\n",
  });
  repo.write({ "plan.yaml": `${repo.read("plan.yaml")}  "docs/*notes.md": history\n` });
  repo.kb("import", "--plan", "plan.yaml");
  expect(repo.read("vault/imported/c-notes.md")).toContain("history: true");
  expect(repo.json("why", "src/a,b.c").ledgers).toHaveLength(1);
});

test("a deleted note stays deleted until a plan asks for it, and edited properties outlast a change of the source", () => {
  const repo = project({
    "docs/a.md": "# A\n\nOne.\n",
    "docs/b.md": "B\n",
    "docs/ROADMAP.md": phase("1: Store", "[ ] Jobs last"),
  });
  repo.kb("import", "docs");
  repo.remove("vault/imported/b.md");
  repo.kb("set", "a", "arc-phase-1-store", "owner=kim");
  repo.commit();
  repo.replace("docs/a.md", "One", "Two");
  repo.replace("docs/ROADMAP.md", "Its goal.", "Status: in progress");
  expect(repo.kb("import", "docs")).toContain("Skipped docs/b.md: its note was deleted");
  expect(repo.read("vault/imported/a.md")).toMatch(/owner: kim[^]*Two/);
  expect(repo.read("vault/arcs/arc-phase-1-store.md")).toMatch(/status: active[^]*owner: kim/);

  repo.kb("import", "docs", "--plan", "plan.yaml", "--dry-run");
  choose(repo, "docs/b.md", "note");
  repo.kb("import", "--plan", "plan.yaml");
  expect(repo.has("vault/imported/b.md")).toBe(true);
});

test("a plan that cannot be understood writes nothing, and none is written over another file", () => {
  const repo = planned();
  const good = repo.read("plan.yaml");
  for (const [key, choice, message] of [
    ["docs/review.md", "histroy", /docs\/review.md: "histroy" is nothing/],
    ["docs/ROADMAP.md#store", "arc over", /"over" is no status of arc/],
    ["docs/review.md", "merge docs/review.md", /merged with each other/],
    ["current", "docs/lock.md", /Did you mean docs\/locks.md/],
    ["current", "**/locks.md", /put quotes round a glob/],
    ["docs/review.md", "[", /plan.yaml: .*line/],
  ]) {
    repo.write({ "plan.yaml": good });
    choose(repo, key, choice);
    expect(repo.try(["import", "--plan", "plan.yaml"])).toMatchObject(ended(2, message));
  }
  expect(repo.try(["import", "docs", "--plan", "docs/locks.md", "--dry-run"])).toMatchObject(
    ended(1, /is no plan/),
  );
  expect(repo.git("status", "--short")).toBe("");
});

test("a handoff from long before the newest commit is history, and the journal says where things stand", () => {
  const repo = project();
  repo.write({ "HANDOFF.md": "Working on the store.\n" });
  repo.git("add", "-A");
  repo.git("commit", "-qm", "Hand off", "--date", "2020-01-01T12:00");
  repo.write({
    "JOURNAL.md": "## 2026-03-05 — Shards\n\nTwo nodes talk.\n\n## 2026-03-04 — Leases\n\nDone.\n",
  });
  repo.commit();
  expect(repo.kb("import", "HANDOFF.md", "JOURNAL.md")).toMatch(
    /! is the newest handoff, but 1 commit and \d+ days old/,
  );
  const digest = repo.kb("digest");
  expect(digest).toMatch(/2026-03-05: Shards. Two nodes talk[^]*Leases/);
  expect(digest).not.toContain("Working on the store");
});
