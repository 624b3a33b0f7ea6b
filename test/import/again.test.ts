import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { ended, plainFolder, project } from "../support/project.ts";

const ROADMAP = `# Roadmap

## Phase 1 — Store

**Exit criteria.**
- [x] Jobs last

## Phase 2 — Lease

**Exit criteria.**
- [x] Leases expire
- [ ] Leases renew
`;
const entry = (title) => `## 2026-03-04 (ada) — ${title}\n\nAbout ${title}.\n\n`;
const states = (repo) =>
  repo
    .json("status")
    .arcs.map(({ status, criteria }) => [status, ...criteria.map(({ state }) => state)].join(" "));

test("sources that are not committed yet pass the gate, with a finished phase left for a commit of its own", () => {
  const repo = project();
  repo.write({
    "ROADMAP.md": ROADMAP,
    "a.md": "See [b](b.md), [[gone]] and [out](out/x.md).\n",
    "b.md": "B\n",
  });
  repo.write({ ".gitignore": "out\n", "out/x.md": "built\n" });
  expect(repo.kb("import", "ROADMAP.md", "a.md")).toContain("is active, not done");
  expect(repo.json("check").problems).toEqual([]);
  repo.commit();
  expect(repo.kb("import", "ROADMAP.md")).toContain("Created nothing; 6 imported before.");
  repo.kb("set", "arc-phase-1-store", "status=done");
  repo.commit();
});

test("a dry run says what the import then does, and writes nothing", () => {
  const repo = project({ "ROADMAP.md": ROADMAP, "a.md": "![](a.png)\n", "a.png": "" });
  const dry = repo.json("import", "ROADMAP.md", "a.md", "--dry-run");
  expect(repo.git("status", "--short")).toBe("");
  expect(repo.json("import", "ROADMAP.md", "a.md")).toEqual({ ...dry, dryRun: false });
});

test("notes follow a roadmap that moved on, wherever they now lie, unless someone has edited their text", () => {
  const repo = project({ "ROADMAP.md": ROADMAP });
  repo.kb("import", "ROADMAP.md");
  repo.kb("mv", "exit-jobs-last", "exit-durable");
  repo.kb("set", "exit-leases-expire", "evidence=Seen by Kim");
  repo.write({
    "vault/criteria/exit-leases-expire.md": `${repo.read("vault/criteria/exit-leases-expire.md")}\nOn staging.\n`,
  });
  repo.commit();
  repo.replace("ROADMAP.md", "[ ] Leases renew", "[x] Leases renew\n- [ ] Leases are fair");
  repo.replace("ROADMAP.md", "[x] Leases expire", "[ ] Leases expire");
  repo.replace("ROADMAP.md", "[x] Jobs last", "[x] Jobs last\n- [ ] Jobs are small");
  repo.replace("ROADMAP.md", "## Phase 2", "## 9. Phase 3");

  const again = repo.try(["import", "ROADMAP.md"]);
  expect(again).toMatchObject(ended(1, /exit-leases-expire.md\n.*changed both here and in its source/));
  expect(again.stdout).toContain("arc-phase-1-store is done: set it active");
  expect(repo.read("vault/criteria/exit-leases-expire.md")).toContain("Seen by Kim");
  expect(states(repo).sort()).toEqual(["active open claimed claimed", "done claimed"]);
  repo.commit();
});

test("moved sources keep their notes, and a stranger with the name of a deleted one takes none", () => {
  const repo = project({
    "ROADMAP.md": ROADMAP,
    "JOURNAL.md": entry("one"),
    "adr/1-a.md": "# A\n\nStatus: accepted\n",
    "adr/2-b.md": "# B\n\nStatus: accepted\nSupersedes: ADR-1\n",
    "old/guide.md": "The only copy.\n",
  });
  repo.kb("import", "ROADMAP.md", "JOURNAL.md", "adr", "old");
  repo.kb("set", "exit-leases-expire", "evidence=Seen by Kim");
  repo.commit();
  repo.write({ "docs/guide.md": "Another guide.\n" });
  repo.git("mv", "JOURNAL.md", "adr", "docs");
  repo.git("mv", "ROADMAP.md", "docs/plan.md");
  repo.replace("docs/plan.md", "[ ] Leases renew", "[~] Leases renew");
  repo.remove("old/guide.md");

  const created = repo.json("import", "docs").notes.filter(({ action }) => action === "created");
  expect(created.map(({ source }) => source)).toEqual(["docs/guide.md"]);
  expect(repo.read("vault/imported/guide.md")).toContain("The only copy.");
  expect(repo.read("vault/criteria/exit-leases-renew.md")).toContain("Partly done");
  expect(repo.read("vault/criteria/exit-leases-expire.md")).toMatch(/Seen by Kim[^]*source: docs\/plan.md#/);
  repo.commit();
  expect(repo.kb("import", "docs")).toContain("Created nothing; 11 imported before.");
});

test("what is imported passes the gate where the project's schema asks for more than a document says", () => {
  const repo = project({
    "vault/nw-kb.yaml": `types:
  arc: {properties: {sponsor: {required: true}}}
  decision:
    properties: {created: {kind: date, required: true}, decided-by: {values: [vote, agent], default: false}}
`,
    "ROADMAP.md": ROADMAP,
    "adr/1-a.md": "---\ncreated: 2026-03-04\n---\n# A\n\nStatus: accepted\nDeciders: Ann\n",
  });
  repo.kb("import", "ROADMAP.md", "adr");
  repo.commit();
  const sponsor = { severity: "warning", message: expect.stringContaining("needs `sponsor`") };
  expect(repo.json("check").problems).toMatchObject([sponsor, sponsor]);
  expect(repo.try(["new", "arc", "By hand"])).toMatchObject(ended(1, /needs `sponsor`/));
  repo.kb("new", "decision", "By hand");
});

test.each([
  ["no-break spaces", ROADMAP.replace(/(?<=#|-|\]|Phase|Exit) /g, "\u00A0")],
  ["a byte-order mark and CRLF", `\uFEFF${ROADMAP.replaceAll("\n", "\r\n")}`],
  [
    "remarks among nested boxes",
    ROADMAP.replace("[x] Jobs last", "Jobs:\n  - [x] last\n    - for days\n    - [x] all\n    - really"),
    "done claimed claimed",
  ],
])("a roadmap with %s has the criteria that it shows", (_, text, first = "done claimed") => {
  const repo = project({ "ROADMAP.md": text });
  repo.kb("import", "ROADMAP.md");
  expect(states(repo)).toEqual([first, "active claimed open"]);
});

test("a journal's heading keeps what its properties cannot say, and a criterion the bullets that it opens", () => {
  const repo = project({
    "JOURNAL.md": "## 2026-03-04 (ada, later) — two\n\n## 2026-03-02/03 — one\n",
    "ROADMAP.md": ROADMAP.replace("[x] Jobs last", "[ x] Jobs:\n  - last\n  - run once"),
  });
  repo.kb("import", "JOURNAL.md", "ROADMAP.md");
  expect(repo.read("vault/journal/2026-03-04-ada.md")).toContain("(ada, later) — two");
  expect(repo.read("vault/journal/2026-03-02-journal.md")).toContain("## 2026-03-02/03 — one");
  expect(repo.json("status").arcs[0].criteria).toMatchObject([
    { title: "Jobs: last; run once", state: "claimed" },
  ]);
});

test("the block that init wrote is not counted as context to save", () => {
  const chapters = `## Build\n\n${"Run make. ".repeat(50)}\n\n## Test\n\nRun it.\n`;
  const repo = project({ "CLAUDE.md": chapters });
  repo.kb("init");
  const { notes, context } = repo.json("import", "CLAUDE.md");
  expect(notes.map(({ id }) => id)).toEqual(["imported-claude", "build", "test"]);
  expect(repo.read("vault/imported/claude/test.md")).toMatch(/Run it.\n$/);
  expect(context[0].before - context[0].after).toBeLessThan(chapters.length);
});

test("a journal's new entries are added below an edit, once", () => {
  const repo = project({ "JOURNAL.md": entry("one") });
  const path = "vault/journal/2026-03-04-ada.md";
  repo.kb("import", "JOURNAL.md");
  repo.write({ [path]: `${repo.read(path)}\nA remark.\n` });
  repo.commit();
  for (const titles of [
    ["two", "one"],
    ["two", "one"],
    ["three", "two", "one"],
  ]) {
    repo.write({ "JOURNAL.md": titles.map(entry).join("") });
    repo.kb("import", "JOURNAL.md");
  }
  expect(repo.read(path).match(/^(About|A remark).*/gm)).toEqual([
    "About one.",
    "A remark.",
    "About two.",
    "About three.",
  ]);
  repo.commit();
});

test("an accepted decision is not rewritten when its source is, and a later one supersedes it", () => {
  const repo = project({ "adr/1-a.md": "# A\n\nStatus: accepted\n\nUse files.\n" });
  repo.kb("import", "adr");
  repo.commit();
  repo.write({ "adr/2-b.md": "# B\n\nStatus: accepted\nSupersedes: [A](1-a.md#a)\n" });
  repo.kb("import", "adr/2-b.md");
  expect(repo.read("vault/decisions/dec-2-b.md")).toMatch(
    /supersedes:\s+- "\[\[dec-1-a\]\]"[^]*\(dec-1-a.md#A\)/,
  );
  repo.replace("adr/1-a.md", "files", "SQLite");
  expect(repo.try(["import", "adr"])).toMatchObject(ended(1, /the gate would refuse that/));
  expect(repo.read("vault/decisions/dec-1-a.md")).toContain("Use files.");
});

test("the newest handoff is the current one, until the agent writes its own", () => {
  const repo = project({ "handoffs/9.md": "Nine\n" });
  repo.kb("import", "handoffs");
  repo.write({ "handoffs/10.md": "Ten\n" });
  repo.kb("import", "handoffs");
  repo.kb("import", "handoffs/9.md");
  expect(repo.kb("digest")).toContain("Ten");
  repo.kb("handoff", "--now", "Mine");
  repo.write({ "handoffs/11.md": "Eleven\n" });
  repo.kb("import", "handoffs");
  expect(repo.kb("digest")).toContain("Mine");
  expect(repo.git("ls-files", "-o", "vault/handoffs/history").split("\n")).toHaveLength(3);
});

test("what cannot be read is named, and the rest is imported", () => {
  const repo = project({
    "docs/good.md": "Good\n",
    "docs/latin.md": Buffer.from("café\n", "latin1"),
    "docs/merge.md": "<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n",
  });
  symlinkSync(repo.path("docs/good.md"), repo.path("docs/link.md"));
  const { code, stdout } = repo.try(["import", "docs"]);
  expect(code).toBe(1);
  for (const line of [
    "link.md: a symbolic link",
    "latin.md: not UTF-8",
    "merge.md: line 1: A merge conflict",
    "Created 1 note",
  ]) {
    expect(stdout).toContain(line);
  }
  expect(repo.try(["import", "nowhere"])).toMatchObject(ended(2, /nowhere does not exist/));
  expect(repo.try(["import", "docs", "--vault", "docs"])).toMatchObject(ended(2, /has no nw-kb.yaml/));
});

test("a folder outside the repository imports too", () => {
  const memory = plainFolder({
    "memory/MEMORY.md": "- [Clock](clock.md)\n",
    "memory/clock.md": "Never trust the wall clock.\n",
  });
  const repo = project();
  repo.kb("import", memory.path("memory"));
  expect(repo.read("vault/imported/memory.md")).toContain("[Clock](clock.md)");
  repo.commit();
  expect(repo.kb("import", memory.path("memory"))).toContain("2 imported before");
});

test("where the vault is the repository, only what changes shape is imported, in the project's own names", () => {
  const repo = plainFolder({
    "nw-kb.yaml": "types:\n  arc: {aka: epic, properties: {status: {values-aka: {done: complete}}}}\n",
    "ROADMAP.md": `${ROADMAP}\nSee [[guide#Use]].\n`,
    "guide.md": "## Use\n",
  });
  expect(repo.kb("import", ".")).toContain("Skipped guide.md: already a note");
  expect(repo.read("arcs/arc-phase-1-store.md")).toMatch(/type: epic\n.*\nstatus: complete/);
  expect(repo.json("check").problems).toEqual([]);
  expect(repo.kb("import", ".")).toContain("Created nothing");
});
