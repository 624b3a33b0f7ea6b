import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { ended, folderAt, plainFolder, project, repository } from "../support/project.ts";
import { ARC, clocked, EXIT, flagsOf, note, story } from "../support/story.ts";

const ids = (items) => items.map(({ note }) => note.id);
const journal = (agent, ...times) =>
  note("journal", { agent }, times.map((time) => `## ${time}\n\nAt ${time}, on [[arc-login]].\n`).join("\n"));

test("what needs the architect, and no more", () => {
  const finding = (severity, status) => note("finding", { ledger: "ledger-auth", severity, status });
  const main = story({
    "vault/ask-open.md": note("question", { "asked-by": "ada", options: "[Yes, No]", blocks: "arc-login" }),
    "vault/ask-done.md": note("question", { status: "answered" }),
    "vault/dec-open.md": note("decision", {}, "## Context\n\nLong.\n\n## Decision\n\nUse SQLite.\n"),
    "vault/dec-done.md": note("decision", { status: "rejected" }),
    "vault/find-a.md": finding("P1", "open"),
    "vault/find-b.md": finding("P0", "open"),
    "vault/find-c.md": finding("P2", "open"),
    "vault/find-d.md": finding("P0", "fixed"),
    "vault/bet-due.md": note("prediction", { due: "2027-03-10" }),
    "vault/bet-later.md": note("prediction", { due: "2027-03-11" }),
  });
  main.kb("verify");
  main.at("2027-03-02T09:00").commit("Prove");
  main.write({ "src/lock.js": "none\n" });
  main.at("2027-03-10T12:00").try(["verify"]);

  const { needs, arcs } = main.review();
  expect(needs.questions).toMatchObject([
    { askedBy: "ada", options: ["Yes", "No"], blocks: [{ id: "arc-login" }] },
  ]);
  expect(needs.decisions).toMatchObject([{ note: { id: "dec-open" }, gist: "Use SQLite." }]);
  expect([needs.regressions, needs.findings, needs.predictions].map(ids)).toEqual([
    ["exit-lockout"],
    ["find-b", "find-a"],
    ["bet-due"],
  ]);
  expect(arcs).toMatchObject([{ met: [], lost: [{ title: "Locks", state: "failed" }] }]);
});

describe("linked worktrees", () => {
  test("their unmerged and uncommitted work is shown, once, from any of them", () => {
    const main = story({ "vault/ask-old.md": note("question") });
    const [ada, bo] = ["ada", "bo"].map(main.worktree);
    ada.write({
      "src/lock.js": "five\nsix\n",
      "test/lock.test.js": "a\nb\nc\n",
      "package-lock.json": "{}\n",
    });
    ada.commit("Count to six");
    ada.kb("verify");
    ada.kb("new", "question", "How many?");
    ada.kb("log", "Proved it");
    ada.git("mv", "vault/ask-old.md", "vault/ask-renamed.md");
    ada.commit("Prove");
    bo.git("merge", "-q", "ada");
    bo.kb("new", "decision", "Ten tries");

    for (const review of [main.review(), bo.review()]) {
      expect(ids(review.needs.questions)).toEqual(["ask-renamed", "ask-how-many"]);
      expect(review.needs.questions[1].note).toMatchObject({ unmerged: "ada", vault: ada.path("vault") });
      expect(review.needs.decisions).toMatchObject([{ note: { unmerged: "bo" } }]);
      expect(review.entries).toMatchObject([{ agent: "ada", text: "Proved it" }]);
      expect(review.arcs).toMatchObject([{ criteria: [{ state: "met" }], met: [{ title: "Locks" }] }]);
      expect(review.commits).toMatchObject([
        { agent: "ada", unmerged: true, growth: { code: 1, tests: 3, docs: 0 } },
        { agent: "ada", subject: "Prove" },
      ]);
      expect(review.flags).toEqual([]);
    }
  });

  test("an answer or a verdict is written where the note is, and never by an agent", () => {
    const main = story();
    const ada = main.worktree("ada");
    ada.kb("new", "question", "How many?");
    ada.kb("new", "decision", "Ten tries");
    expect(main.try(["review", "accept", "dec-ten-tries"], { env: { CLAUDECODE: "1" } }).code).toBe(1);
    expect(main.try(["review", "accept", "ask-how-many"]).code).toBe(2);
    main.kb("review", "answer", "ask-how-many", "Five, then: a lock");
    main.kb("review", "accept", "dec-ten-tries");
    expect(ada.read("vault/questions/ask-how-many.md")).toMatch(/status: answered[^]*Five, then: a lock/);
    expect(main.git("status", "--porcelain")).toBe("");
    expect(main.review()).toMatchObject({ needs: { questions: [], decisions: [] }, flags: [] });
  });

  test("a commit is the worktree's that made it, also on a detached HEAD and once merged", () => {
    const main = story();
    main.git("worktree", "add", "-q", "--detach", "../ada");
    main.git("-C", "../ada", "commit", "-q", "--allow-empty", "-m", "Work");
    main.git("merge", "-q", main.git("-C", "../ada", "rev-parse", "HEAD"));
    main.git("commit", "-q", "--allow-empty", "-m", "Mine");
    expect(main.review().commits.map(({ agent }) => agent)).toEqual(["ada", "Kim"]);
  });

  test("work that is rebased is told once, and no answer is written where an abort would lose it", () => {
    const main = story({ "vault/chunk-form.md": note("chunk", { arc: "arc-login" }) });
    const ada = main.worktree("ada");
    ada.kb("set", "chunk-form", "status=dropped");
    ada.kb("new", "question", "How many?");
    ada.write({ "src/lock.js": "six\n" });
    ada.commit("Drop");
    main.write({ "src/lock.js": "seven\n" });
    main.commit("Clash");
    expect(() => ada.git("rebase", "main")).toThrow();
    expect(main.review().gaps).toEqual([expect.stringMatching(/ada .* rebase/)]);
    expect(main.try(["review", "answer", "ask-how-many", "Five"])).toMatchObject(ended(1, /rebase/));

    ada.git("add", "-A");
    ada.git("-c", "core.editor=true", "rebase", "--continue");
    main.git("merge", "-q", "--ff-only", "ada");
    main.kb("review", "answer", "ask-how-many", "Five");
    const review = main.review();
    expect(review.commits.map(({ agent, subject }) => `${agent} ${subject}`)).toEqual([
      "Kim Clash",
      "ada Drop",
    ]);
    expect(flagsOf(review)).toEqual(["dropped chunk-form"]);
    expect(review).toMatchObject({ gaps: [], needs: { questions: [] } });
  });

  test("a question that was squashed into main and answered there stays answered", () => {
    const main = story();
    const ada = main.worktree("ada");
    ada.kb("new", "question", "How many?");
    ada.commit("Ask");
    main.git("merge", "-q", "--squash", "ada");
    main.commit("Squash");
    main.kb("review", "answer", "ask-how-many", "Five");
    ada.replace("vault/questions/ask-how-many.md", /$/, "\nStill wondering.\n");
    expect(main.review().needs.questions).toEqual([]);
  });
});

describe("the period", () => {
  test("is local: the last 24 hours, a day or a range", () => {
    const main = story({
      "vault/2027-03-09-ada.md": journal("ada", "00:00", "21:59", "22:00"),
      "vault/2027-03-10-ada.md": journal("ada", "00:00"),
    });
    main.at("2027-03-09T00:30").git("commit", "--allow-empty", "-qm", "Early");
    main.at("2027-03-10T00:30").git("commit", "--allow-empty", "-qm", "Late");
    const seen = (...args) => {
      const { entries, commits } = main.review(...args);
      return [...entries.map(({ text }) => text.slice(3, 8)), ...commits.map(({ subject }) => subject)];
    };
    expect(seen()).toEqual(["22:00", "00:00", "Late"]);
    expect(seen("--day", "yesterday")).toEqual(["00:00", "21:59", "22:00", "Early"]);
    expect(seen("--day", "1d")).toEqual(seen("--day", "yesterday"));
    expect(seen("--since", "2027-03-01", "--until", "2027-03-09T01:00")).toEqual(["00:00", "Start", "Early"]);
    expect(main.review().dayBefore).toHaveLength(2);
    expect(main.try(["review", "--since", "soon"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("12h"),
    });
  });

  test("starts at the last read, which all worktrees share and none commits", () => {
    const main = story();
    const ada = main.worktree("ada");
    ada.replace(EXIT, /run: .*/, "run: exit 0");
    ada.commit("Ease");
    expect(main.at("2027-03-10T13:00").kb("review", "--mark-read")).toContain("Amended");
    main.at("2027-03-10T14:00").git("merge", "-q", "--no-ff", "-m", "Merge", "ada");
    expect(ada.review()).toMatchObject({
      period: { unread: true },
      flags: [],
      commits: [{ subject: "Merge" }],
    });
    expect(main.git("status", "--porcelain")).toBe("");
    expect(flagsOf(main.review("--since", "1d"))).toEqual(["bypassed Ease", "amended exit-lockout"]);
    expect(main.try(["review", "--since", "1h", "--mark-read"]).code).toBe(1);
  });
});

test("journals and questions are read as people write them", () => {
  const journals = {
    list: "## Log\n\n- 09:10 One [[arc-login]]\n  - 09:15 nested\n- **09:20** Two\n\n```\n10:15:02 ERROR\n```\n",
    deep: "# Wednesday\r\n### 1:30 PM - Three\r\n## [14:15] Four\r\n- 14:20 still four\r\n",
    prose: "Five, at no time.\n",
    blank: "# Wednesday\n\n<!-- Write here. -->\n",
  };
  const { entries, texts } = story({
    "vault/ask-it.md": note("question", {}, "# Which?\n\nEither works.\n"),
    ...Object.fromEntries(
      Object.entries(journals).map(([name, body]) => [
        `vault/2027-03-10-${name}.md`,
        note("journal", {}, body),
      ]),
    ),
  }).review();
  const clock = (time) => new Date(time).toLocaleTimeString("en-GB", { timeZone: "Pacific/Auckland" });
  expect(entries.map(({ time, text, links }) => [clock(time), text, links.length])).toEqual([
    ["00:00:00", "Five, at no time.", 0],
    ["09:10:00", "One [[arc-login]]\n  - 09:15 nested", 1],
    ["09:20:00", "Two\n\n```\n10:15:02 ERROR\n```", 0],
    ["13:30:00", "Three", 0],
    ["14:15:00", "Four\n- 14:20 still four", 0],
  ]);
  expect(texts["ask-it"]).toBe("Either works.");
});

test("--html replaces an earlier page, and no other file", () => {
  const main = story();
  for (const file of ["vault/nw-kb.yaml", "src/lock.js", "vault/New.md", "src"])
    expect(main.try(["review", "--html", file])).toMatchObject(ended(2, /no HTML file/));
  expect(main.git("status", "--porcelain")).toBe("");
  for (const file of ["out/page", "out/page"]) main.kb("review", "--html", file);
  expect(main.read("out/page")).toContain("<title>main: review of");
});

test("audit rounds, handoffs and the watch's night", () => {
  const main = story();
  main.kb("new", "audit", "One", "scope=ledger-auth", "model-start=big", "model-end=small");
  main.kb("new", "finding", "Race", "ledger=ledger-auth", "severity=P1", "audit=audit-one", "status=fixed");
  main.kb("new", "audit", "Two", "scope=ledger-auth", "verdict=clean");
  main.kb("handoff", "--now", "Auditing");
  const at = Date.parse("2027-03-10T01:00Z");
  const log = main.path(".git/nw-kb/state/watch/main/log/2027-03-10.jsonl");
  mkdirSync(dirname(log), { recursive: true });
  const samples = Array.from({ length: 400 }, (_, n) => ({ cpu: n === 7 ? 180 : 5, memory: 1e8 }));
  const entries = [{ kind: "restart", reason: "It died" }, { kind: "pass", reason: "" }, ...samples];
  appendFileSync(
    log,
    entries.map((entry, n) => JSON.stringify({ format: 1, at: at + n, ...entry })).join("\n"),
  );

  const [agent] = main.review().agents;
  expect(agent.events).toEqual([{ time: at, kind: "restart", reason: "It died" }]);
  expect([agent.samples.length, Math.max(...agent.samples.map(({ cpu }) => cpu))]).toEqual([200, 180]);
  expect(main.kb("review")).toMatch(/1 major, model changed → clean[^]*restart: It died[^]*Now: Auditing/);
});

describe("with little history", () => {
  const files = {
    "vault/nw-kb.yaml": "version: 1\n",
    [ARC]: note("arc", { status: "done" }),
    "vault/ask-why.md": note("question"),
    "vault/2027-03-10-ada.md": journal("ada", "09:00"),
  };
  const shown = { needs: { questions: [{}] }, entries: [{ links: [{ id: "arc-login" }] }], commits: [] };

  test("no git", () => {
    const folder = clocked(plainFolder(files));
    expect(folder.review("--mark-read")).toMatchObject({
      ...shown,
      gaps: [expect.stringContaining("not in git")],
    });
    expect(folder.review().entries).toEqual([]);
  });

  test("no commit", () => {
    expect(clocked(repository(files)).review()).toMatchObject({
      ...shown,
      closed: [{ arrivedDone: true }],
      gaps: [],
    });
  });

  test("a shallow clone says where it is blind, and takes its first commit for no work", () => {
    const main = story();
    main.replace(ARC, "active", "done");
    main.commit("Close");
    main.git("clone", "-q", "--depth=1", `file://${main.root}`, "../clone");
    const review = clocked(folderAt(join(main.root, "../clone"), main.home)).review();
    expect(review).toMatchObject({ closed: [], commits: [], gaps: [expect.stringContaining("shallow")] });
  });
});

test("history is read the same whatever encoding git logs in", () => {
  const repo = project();
  repo.git("config", "i18n.logOutputEncoding", "ISO-8859-1");
  repo.write({ "a.js": "" });
  repo.commit("Prüfe das Schloss");
  expect(repo.kb("review", "--json")).toContain("Prüfe das Schloss");
});
