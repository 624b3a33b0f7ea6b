import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { ended, project, repository } from "../support/project.ts";
import { flagsOf, note } from "../support/story.ts";

const SILENT = { code: 0, output: "" };
const journalOf = (repo) =>
  `vault/journal/${readdirSync(repo.path("vault/journal")).find((name) => /\d/.test(name))}`;
const decision = (text) =>
  note("decision", { status: "accepted" }, `## Context\n## Options\n## Decision\n\n${text}\n`);

test("a journal's loss is flagged, unless it is a revert or an amend", () => {
  const repo = project({ "src/lock.js": "five\n" });
  const recordFlags = () => flagsOf(repo.json("review")).filter((flag) => !flag.startsWith("accepted"));
  repo.kb("log", "Frist entry");
  repo.commit();
  repo.replace(journalOf(repo), "Frist", "First");
  repo.git("commit", "-qa", "--amend", "--no-edit");
  repo.write({ "src/lock.js": "three\n" });
  repo.kb("log", "Changed the lock");
  repo.commit();
  repo.git("revert", "-n", "HEAD");
  repo.commit("Back to five");
  repo.kb("log", "Only a thought");
  repo.commit("Think");
  repo.git("revert", "--no-edit", "HEAD");
  expect(recordFlags()).toEqual([]);
  repo.replace(journalOf(repo), "First entry", "All went well");
  expect(repo.tryCommit()).toMatchObject(SILENT);
  expect(recordFlags()).toEqual([expect.stringMatching(/^record .*-main$/)]);
});

test("an amend may correct only what its own commit put on record, and changed code is flagged", () => {
  const repo = project({ "vault/dec-old.md": decision("Lock at 5.\n\n```\nlock(5)\n```") });
  const amend = () => repo.run("git", ["commit", "-qa", "--amend", "--no-edit"]);
  repo.write({ "vault/dec-new.md": decision("Use Redsi.") });
  repo.commit();
  repo.replace("vault/dec-new.md", "Redsi", "Redis");
  expect(repo.tryCommit("Not --amend")).toMatchObject(ended(1, /record-rewritten/));
  expect(amend()).toMatchObject({ code: 0 });
  repo.replace("vault/dec-old.md", "at 5", "at 9");
  expect(amend()).toMatchObject(ended(1, /dec-old is on record/));
  repo.replace("vault/dec-old.md", /at 9([^]*)lock\(5\)/, "at 5$1lock(9)");
  expect(repo.tryCommit()).toMatchObject(ended(0, /warning .*code block changed/));
  expect(repo.json("review").flags).toContainEqual(
    expect.objectContaining({ kind: "record", edits: [{ what: "code", from: "lock(5)", to: "lock(9)" }] }),
  );
});

test("a closed arc passes cherry-pick -n, and its covers may follow a renamed folder but not shrink", () => {
  const repo = project({ "src/lock.js": "five\n", "src/mail.js": "mail\n" });
  repo.git("checkout", "-qb", "work");
  repo.kb("new", "arc", "Login", "status=active", "--body", "## Exit criteria\n\n- [x] It is *fast*");
  repo.kb(
    "new",
    "criterion",
    "Locks",
    "arc=arc-login",
    "run=grep -rq three --include=lock.js .",
    "covers=src/**",
  );
  repo.commit();
  repo.write({ "src/lock.js": "three\n" });
  repo.kb("verify");
  repo.kb("set", "arc-login", "status=done");
  repo.commit();
  repo.git("checkout", "-q", "main");
  repo.git("cherry-pick", "-n", "main..work");
  expect(repo.tryCommit()).toMatchObject({ code: 0 });
  repo.git("mv", "src", "lib");
  repo.replace("vault/criteria/exit-locks.md", "src/**", "lib/lock.js");
  expect(repo.tryCommit()).toMatchObject(ended(1, /lost src\/\*\* from `covers`/));
  repo.replace("vault/criteria/exit-locks.md", "lib/lock.js", "lib/**");
  repo.replace("vault/arcs/arc-login.md", "*fast*", "_fast_");
  repo.kb("verify", "--all");
  expect(repo.tryCommit()).toMatchObject(SILENT);
});

test("links may lead into a submodule, out of a sparse checkout, and to a part of a drawing", () => {
  const library = repository({ "README.md": "Hi\n" });
  library.commit();
  const repo = project({
    "docs/a.md": "A\n",
    "vault/far/Away.md": "## Part\n",
    "vault/Map.excalidraw.md": "",
  });
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "lib");
  const links = "[a](../docs/a.md) [b](../lib/README.md) [[Away#Part]] ![[Map.excalidraw#^frame=Fr4me]]\n";
  repo.write({ "vault/Links.md": links });
  expect(repo.tryCommit()).toMatchObject(SILENT);
  repo.git("sparse-checkout", "set", "--no-cone", "/*", "!/docs", "!/vault/far");
  expect(repo.has("vault/far")).toBe(false);
  expect(repo.json("check").problems).toEqual([]);
  repo.write({ "vault/Links.md": "[a](../docs/b.md) [[Away#Other]]\n" });
  expect(repo.json("check").problems.map(({ rule }) => rule)).toEqual(["link-broken", "anchor-broken"]);
});

test("notes under a clean/smudge filter are judged as they read, and stay filtered", () => {
  const repo = repository({ ".gitattributes": "vault/**/*.md filter=hex\n" });
  repo.git("config", "filter.hex.clean", "base64");
  repo.git("config", "filter.hex.smudge", "base64 -d");
  repo.kb("init");
  repo.commit();
  repo.write({ "vault/dec-a.md": decision("Lock at 5."), "vault/B.md": "[[dec-a#Decision]]\n" });
  expect(repo.tryCommit()).toMatchObject(SILENT);
  expect(repo.git("cat-file", "blob", "HEAD:vault/dec-a.md")).not.toContain("Lock");
  repo.write({ "vault/dec-a.md": `${repo.read("vault/dec-a.md")}\nLater.\n` });
  expect(repo.json("check").problems).toEqual([]);
  expect(repo.tryCommit()).toMatchObject(SILENT);
  expect(flagsOf(repo.json("review"))).toEqual([]);
  repo.replace("vault/dec-a.md", "at 5", "at 9");
  expect(repo.tryCommit()).toMatchObject(ended(1, /no longer says "Lock at 5."/));

  // A new date accounts for nothing, also in a ledger that git holds encoded.
  const ledger = (day) => ({
    "vault/ledger-a.md": note("ledger", { code: "src/**" }, `Seen 2027-01-0${day}.\n`),
  });
  repo.git("reset", "--hard");
  for (const day of [1, 2]) {
    repo.write({ ...ledger(day), "src/a.js": `${day}` });
    repo.commit();
  }
  expect(repo.json("check").problems.map(({ rule }) => rule)).toContain("ledger-stale");

  // A worktree that only lags behind has no work of its own.
  repo.write({ "vault/ask-a.md": note("question", { status: "open" }) });
  repo.commit();
  repo.worktree("ada");
  repo.replace("vault/ask-a.md", "status: open", "status: open\noptions: [Yes, No]");
  repo.commit();
  repo.write({ "../ada/vault/ask-a.md": note("question", { status: "open" }) });
  expect(repo.kb("review")).not.toContain("not merged");
});

test("the folders of templates that Obsidian's settings name are not checked, unless a type lives there", () => {
  const repo = project();
  const template = '---\n<%* const who = await tp.system.prompt("Who?") -%>\nowner: x\n---\n[[Nowhere]]\n';
  repo.write({
    "vault/.obsidian/templates.json": '{"folder":"/Forms/"}',
    "vault/.obsidian/plugins/templater-obsidian/data.json": '{"templates_folder":"Meta"}',
    "vault/Forms/Day.md": template,
    "vault/Meta/Meeting.md": template,
  });
  expect(repo.tryCommit()).toMatchObject(SILENT);
  expect(repo.json("check").problems).toEqual([]);
  repo.write({ "vault/.obsidian/templates.json": '{"folder":"arcs"}', "vault/arcs/Day.md": "[[Nowhere]]" });
  expect(repo.tryCommit()).toMatchObject(ended(1, /arcs\/Day.md/));
});

test("the Ledger-checked trailer silences the warning that asks for it", () => {
  const repo = project({ "src/a.js": "0", "vault/ledger-auth.md": note("ledger", { code: "src/**" }) });
  repo.write({ ".git/message": "Work\n\nLedger-checked: ledger-auth\n" });
  const commit = (...args) => {
    repo.write({ "src/a.js": args.join() });
    return repo.run("git", ["commit", "-qa", ...args]);
  };
  expect(commit("-m", "Work", "-m", "Ledger-checked: ledger-auth")).toMatchObject(SILENT);
  expect(commit("-m", "Work", "--trailer", "Ledger-checked=ledger-auth")).toMatchObject(SILENT);
  expect(commit("-F", ".git/message")).toMatchObject(SILENT);
  expect(commit("--amend", "--no-edit")).toMatchObject(SILENT);
  expect(commit("-m", "Work", "-m", "Ledger-checked: ledger-mail")).toMatchObject(ended(0, /ledger-stale/));

  const typed = (line) => {
    repo.write({ "src/a.js": `typed(${line.length})` });
    return repo.run("sh", ["-c", line]);
  };
  expect(typed("cat .git/message | git commit -qa -F -")).toMatchObject(SILENT);
  expect(typed("GIT_EDITOR='cp .git/message' git commit -qa")).toMatchObject(SILENT);
  expect(typed("echo Work | git commit -qa -F -").output.match(/ledger-stale/g)).toHaveLength(1);
});

test("a ledger whose name has spaces can be checked, and not by the name of another", () => {
  const ledger = note("ledger", { code: "src/**" });
  const repo = project({ "src/a.js": "0", "vault/Oven door.md": ledger, "vault/Oven.md": ledger });
  repo.write({ "src/a.js": "1" });
  const { output } = repo.run("git", ["commit", "--trailer", "Ledger-checked: Oven door", "-qam", "Work"]);
  expect(output.match(/^vault\/.*\.md(?=:)/gm)).toEqual(["vault/Oven.md"]);
  expect(repo.json("status").staleLedgers).toMatchObject([{ id: "Oven" }]);
});

test("log, handoff and new write nothing that the gate refuses, and lose no text", () => {
  const repo = project();
  expect(repo.kb("log", "handlers[i](event) crashed, see [[Home]] and [[Home#Gone]]")).toContain(
    "Written as text",
  );
  expect(repo.read(journalOf(repo))).toContain(
    "`handlers[i](event)` crashed, see [[Home]] and `[[Home#Gone]]`",
  );
  expect(repo.kb("review")).toContain("`handlers[i](event)` crashed, see Home and");
  repo.kb("handoff", "--now", "See [the plan][1]\n\n[1]: gone.md");
  repo.kb(
    "new",
    "lesson",
    "Pins",
    "--body",
    "---\nenforced-by: a lint rule\ntags: [a, b]\n---\nSee [[Later]].\n",
  );
  const lesson = repo.read("vault/lessons/lesson-pins.md");
  expect(lesson.match(/^---$/gm)).toHaveLength(2);
  expect(lesson).toMatch(/enforced-by: a lint rule[^]*- a\n.*- b[^]*See `\[\[Later\]\]`/);
  expect(repo.tryCommit()).toMatchObject(SILENT);
});

test("mv mends a canvas's background image", () => {
  const canvas = (image) => JSON.stringify({ nodes: [{ id: "g", type: "group", background: image }] });
  const repo = project({ "vault/floor.png": "x", "vault/Plan.canvas": canvas("floor.png") });
  repo.kb("mv", "floor.png", "images/ground.png");
  expect(repo.read("vault/Plan.canvas")).toBe(canvas("images/ground.png"));
});
