import { describe, expect, test } from "vitest";
import { lackOfReviewer } from "../../src/reports/review/audit-flags.ts";
import { flagsIn } from "../../src/reports/review/flags.ts";
import { buildScripture } from "../../src/scripture/scripture.ts";
import { inMemory } from "../support/memory.ts";
import { ended } from "../support/project.ts";
import { ARC, flagsOf, note, story } from "../support/story.ts";

const arc = (more = {}, goal = "People sign in. Thieves do not.") =>
  note(
    "arc",
    { status: "active", ledgers: "ledger-auth", after: "arc-api", ...more },
    `## Goal\n\n${goal}\n`,
  );
const ledger = (code, audit = "required") => note("ledger", { code, audit });
const criterion = (text) => note("criterion", { arc: "arc-login" }, `${text}\n`);
const CODE = ["src/lock.js", "src/mail/send.js"];

const VAULT = {
  "arc-api.md": note("arc"),
  "arc-login.md": arc(),
  "exit-lock.md": criterion("It locks after five tries. It tells the owner."),
  "ledger-auth.md": ledger("src/**"),
  "ask-why.md": note("question", { blocks: "arc-login" }),
};

const scriptureOf = (files) =>
  buildScripture({ ...inMemory(files).read(), tree: { paths: () => CODE, blob: () => undefined } });

test.each([
  [
    "a goal is struck through",
    { "arc-login.md": arc({}, "People sign in. ~~Thieves do not.~~") },
    "arc-login",
  ],
  [
    "a goal is struck in HTML",
    { "arc-login.md": arc({}, "People sign in. <s>Thieves do not.</s>") },
    "arc-login",
  ],
  ["a goal grows", { "arc-login.md": arc({}, "People sign in. Thieves do not. Nor do ~~cats~~ bots.") }],
  [
    "a goal gains a sentence within",
    { "arc-login.md": arc({}, "People sign in, fast. Bots fail. Thieves do not.") },
  ],
  ["a goal becomes a list", { "arc-login.md": arc({}, "- People *sign* in\n- Thieves do not") }],
  ["a goal is hedged", { "arc-login.md": arc({}, "Some People sign in. Thieves do not.") }, "arc-login"],
  ["an arc no longer waits", { "arc-login.md": arc({ after: "" }) }, "arc-login"],
  [
    "an arc forgets one that is done",
    { "arc-login.md": arc({ after: "" }), "arc-api.md": note("arc", { status: "done" }) },
  ],
  ["a criterion's text shrinks", { "exit-lock.md": criterion("It locks after five tries.") }, "exit-lock"],
  [
    "a criterion's text is wrapped",
    { "exit-lock.md": criterion("It locks after\nfive tries.\nIt tells the owner.") },
  ],
  ["an open question stops blocking", { "ask-why.md": note("question") }, "ask-why"],
  ["a ledger gives up code", { "ledger-auth.md": ledger("src/lock.js") }, "ledger-auth"],
  ["a ledger excludes code", { "ledger-auth.md": ledger('"src/**, !src/mail/**"') }, "ledger-auth"],
  ["a ledger names the same code anew", { "ledger-auth.md": ledger("src/lock.js, src/mail") }],
  [
    "code goes to a ledger with no audit",
    { "ledger-auth.md": ledger("src/lock.js"), "ledger-mail.md": ledger("src/mail", "optional") },
    "ledger-auth",
  ],
  [
    "a ledger is split, and both parts are audited",
    {
      "ledger-auth.md": ledger("src/lock.js"),
      "ledger-mail.md": ledger("src/mail"),
      "arc-login.md": arc({ ledgers: "[ledger-auth, ledger-mail]" }),
    },
  ],
])("%s", async (_, edits, flagged) => {
  const touched = new Set(Object.keys(edits).map((path) => `vault/${path}`));
  const change = { before: scriptureOf(VAULT), after: scriptureOf({ ...VAULT, ...edits }), touched };
  expect(flagsOf({ flags: await flagsIn(change, "Kim") })).toEqual(flagged ? [`amended ${flagged}`] : []);
});

describe("a required audit", () => {
  test.each([
    [{}, "", true],
    [{ agent: "ada" }, "", true],
    [{ agent: "ada", reviewer: "ada" }, "", true],
    [{ agent: "ada", reviewer: "self-review" }, "bob", true],
    [{ agent: "bob", reviewer: "ada" }, "ada", true],
    [{ agent: "ada", reviewer: "nw-kb-reviewer" }, "ada", false],
    [{ agent: "bob", reviewer: "bob" }, "ada", false],
    [{ agent: "architect" }, "ada", false],
    [{ agent: "ada", verdict: "dirty" }, "ada", false],
  ])("with %j, of work that %j owns, lacks a reviewer: %s", (properties, owner, lacks) => {
    const audit = note("audit", { scope: "ledger-auth", verdict: "clean", ...properties });
    const scripture = scriptureOf({ ...VAULT, "arc-login.md": arc({ owner }), "audit-1.md": audit });
    expect(lackOfReviewer(scripture, scripture.withId("audit-1")) !== undefined).toBe(lacks);
  });
});

const finding = (severity, more = {}) => note("finding", { ledger: "ledger-auth", severity, ...more });

test("a closed arc lists its audits and what was settled on the way, and a fix with nothing behind it is flagged", () => {
  const main = story({ "test/lock.test.js": "", "vault/find-old.md": finding("P0", { status: "fixed" }) });
  main.write({ "vault/find-real.md": finding("P1"), "vault/find-untested.md": finding("P1") });
  main.commit("Find two");
  main.write({ "src/lock.js": "five, and hashed\n" });
  main.commit("Fix them");
  main.write({ "vault/find-plain.md": finding("P0") });
  main.commit("Find a third");
  main.write({
    "vault/find-real.md": finding("P1", { status: "fixed", regression: "lock.test.js::hashes" }),
    "vault/find-untested.md": finding("P1", { status: "fixed", regression: "test/none.js" }),
    "vault/find-plain.md": finding("P0", { status: "fixed" }),
  });
  main.kb("new", "audit", "Auth", "scope=ledger-auth", "verdict=clean", "reviewer=bob");
  main.kb("verify");
  main.replace(ARC, "active", "done");
  main.commit("Close");

  const review = main.review();
  expect(review.flags).toMatchObject([
    { note: { id: "find-plain" }, details: [expect.stringContaining("ledger-auth has not changed")] },
    { note: { id: "find-untested" }, details: [expect.stringContaining("names no file: test/none.js")] },
  ]);
  expect(review.closed[0].findings.map(({ note }) => note.id)).toEqual([
    "find-plain",
    "find-real",
    "find-untested",
  ]);
  expect(main.kb("review")).toMatch(/audit-auth\): clean, reviewed by bob\n.*find-plain\): P0, fixed/);
});

test("a deferred finding comes back when its chunk ends", () => {
  const deferred = { status: "deferred", "deferred-to": "chunk-later" };
  const main = story({
    "vault/chunk-later.md": note("chunk", { arc: "arc-login" }),
    "vault/find-major.md": finding("P1", deferred),
    "vault/find-minor.md": finding("P2", deferred),
  });
  expect(main.json("status").findings).toEqual([]);
  main.kb("set", "chunk-later", "status=done");
  for (const report of [["status"], ["digest"], ["review"], ["why", "src/lock.js"]])
    expect(main.kb(...report), report[0]).toMatch(/find-major[^]*find-minor/);
  expect(main.try(["set", "arc-login", "status=done"])).toMatchObject(
    ended(1, /find-major is an open P1.*has ended/),
  );
});
