import { expect, test } from "vitest";
import { ARC, EXIT, LOCK, note, signIn } from "../support/sign-in.ts";

const CRITERION = "A locked account cannot sign in";
const many = (total, file) => Object.fromEntries(Array.from({ length: total }, (_, at) => file(at)));
const digestAt = (repo, time) => repo.try(["digest"], { env: { NW_KB_NOW: time } }).stdout;

test("it tells what an agent must know, in order of need", () => {
  const repo = signIn({
    [EXIT]: note([
      "type: criterion",
      `title: ${CRITERION}`,
      "arc: arc-login",
      "run: echo expected $((2+3)) tries; exit 3",
    ]),
    "vault/nw-kb.yaml": "digest: { queries: { Bets: 'type:prediction outcome:pending' } }\n",
  });
  repo.kb("new", "chunk", "Count the failures", "arc=arc-login");
  repo.kb("new", "finding", "The counter races", "ledger=ledger-auth", "severity=P1");
  repo.kb("new", "finding", "A typo", "ledger=ledger-auth", "severity=P3");
  repo.kb("new", "lesson", "Never trust the clock");
  repo.kb("new", "prediction", "Redis will do", "due=2099-01-01");
  repo.kb("new", "decision", "Sessions in SQLite", "status=accepted", "supersedes=dec-store");
  repo.kb("new", "question", "How many tries?");
  repo.commit();
  repo.try(["handoff", "--now", "Lockout is half done.", "--next", "Finish it."], {
    env: { NW_KB_NOW: "2030-01-01T08:00" },
  });
  repo.write({ [LOCK]: "const tries = 6;\n" });
  repo.replace(
    "vault/questions/ask-how-many-tries.md",
    "status: open",
    "status: answered\nanswer: Just five",
  );
  repo.commit("Raise the tries");
  repo.write({ "src/loose.js": "" });
  repo.try(["verify"]);

  const digest = digestAt(repo, "2030-01-01T11:30");
  const inOrder = [
    ...["3 hours ago", "Lockout is half done.", "Finish it.", "1 commit", "src/loose.js", "Raise the tries"],
    ...["People sign in.", `failed: ${CRITERION}`, "expected 5 tries", "Just five", "The counter races"],
    ...[
      "Count the failures",
      "Redis will do",
      "Sessions in SQLite",
      "Never trust the clock",
      "1 commit behind",
      "nw-kb query",
    ],
  ];
  expect(
    inOrder.filter((words) => digest.includes(words)).sort((a, b) => digest.indexOf(a) - digest.indexOf(b)),
  ).toEqual(inOrder);
  expect(digest).not.toMatch(/A typo|Where sessions live/);
  expect(digestAt(repo, "2030-01-01T11:31")).toBe(digest);

  repo.kb("handoff", "--now", "Five it is.");
  expect(repo.kb("digest")).not.toContain("Just five");
});

test.each([
  ["Node", `node -e 'require("assert").equal(4, 5, "five" + " tries")'`, "[ERR_ASSERTION]: five tries"],
  ["a runner with a summary", "echo not ok; seq 30; exit 1", "| not ok\n  | 1\n  | 2\n  | 30\n"],
])("it tells why a criterion failed, and not only how the output ended: %s", (_, run, why) => {
  const repo = signIn({ [EXIT]: note(["type: criterion", "arc: arc-login", `run: ${JSON.stringify(run)}`]) });
  repo.kb("new", "criterion", "It looks right", "arc=arc-login");
  repo.try(["verify"]);
  const digest = repo.kb("digest");
  for (const words of [`Runs: ${run}`, why, "(exit-it-looks-right)\n  It has no `run`"])
    expect(digest).toContain(words);
  expect(digest).not.toMatch(/node:internal|Node\.js v/);
});

test("a long handoff and a large vault leave the criteria in, at any budget, with no line cut", () => {
  const finding = (at) =>
    note(["type: finding", `title: Fault ${at}`, "ledger: ledger-auth", "severity: P1"]);
  const repo = signIn(many(300, (at) => [`vault/findings/find-${at}.md`, finding(at)]));
  const sentences = Array.from({ length: 600 }, (_, at) => `Step ${at} went well.`);
  repo.kb("handoff", "--now", sentences.join(" "), "--next", "Ship it.", "--keep", sentences.join("\n"));
  for (const budget of [1, 50, 400, 700, 1000, 1500, 2000, 3000, 6000]) {
    const digest = repo.kb("digest", "--budget", String(budget));
    expect(digest.length).toBeLessThanOrEqual(budget);
    for (const line of digest.match(/^Step.*/gm) ?? []) expect(sentences).toContain(line);
    if (budget >= 400) expect(digest).toContain(CRITERION);
    if (budget >= 2000) expect(digest).toMatch(/Step 0 went well[^]*more: nw-kb handoff[^]*Ship it/);
  }
  const [, shown, left, command] = /findings\n((?:- .*\n)+)…and (\d+) more: nw-kb (.*)/.exec(
    repo.kb("digest"),
  );
  expect(shown.trim().split("\n").length + Number(left)).toBe(300);
  expect(repo.json(...command.split(" ")).results).toHaveLength(300);
});

test("a digest that was kept gives way to each change", () => {
  const repo = signIn();
  repo.kb("verify");
  repo.try(["handoff", "--now", "Resting."], { env: { NW_KB_NOW: "2030-01-01T08:00" } });
  const digest = () => digestAt(repo, "2030-01-01T08:59");
  for (const [change, words] of [
    [() => repo.commit("Rest"), "Rest\n"],
    [() => repo.write({ [LOCK]: "const tries = 6;\n" }), "stale:"],
    [() => repo.kb("verify"), "exit criteria hold"],
    [() => repo.write({ [LOCK]: "const tries = 7;\n" }), "stale:"],
    [() => repo.replace(ARC, "People", "Guests"), "Guests sign in."],
    [() => repo.replace(ARC, "Guests", "Agents"), "Agents sign in."],
    [() => repo.remove(".git/hooks/pre-commit"), "gate is not installed"],
    [() => repo.worktree("kit"), "Also here: kit"],
  ]) {
    digest();
    change();
    expect(digest()).toContain(words);
    if (words === "Rest\n") expect(digestAt(repo, "2030-01-01T09:00")).toContain("1 hour ago");
  }
});

test("a kept digest gives way when a submodule moves, and in another time zone", () => {
  const repo = signIn();
  const inner = (...args) => repo.git("-C", "src/auth/lib", ...args);
  repo.git("init", "-q", "src/auth/lib");
  inner("commit", "--allow-empty", "-m", "One");
  repo.commit();
  inner("commit", "--allow-empty", "-m", "Two");
  repo.kb("verify");
  expect(repo.kb("digest")).toContain("exit criteria hold");
  inner("commit", "--allow-empty", "-m", "Three");
  expect(repo.kb("digest")).toContain("stale:");

  repo.write({
    "vault/handoffs/handoff-main.md": note(["type: handoff", "updated: 2030-01-01T08:00"], "Hi."),
  });
  const digestIn = (TZ) => repo.try(["digest"], { env: { TZ, NW_KB_NOW: "2030-01-01T10:30:00Z" } }).stdout;
  expect(digestIn("UTC")).toContain("2 hours ago");
  expect(digestIn("Europe/Paris")).toContain("3 hours ago");
});

test("each agent hears its own handoff and arcs, and only of the others'", () => {
  const repo = signIn();
  repo.replace(ARC, "status: active", "status: active\nowner: main");
  repo.kb("handoff", "--now", "Mine alone.");
  repo.commit();
  const digest = repo.worktree("kit").kb("digest");
  expect(digest).toMatch(/no active arc[^]*arc-login\), with main/);
  expect(digest).not.toMatch(/Mine alone|A locked account/);
});

test("when a handoff's commit is gone, its time still tells what came since", () => {
  const handoff = note(
    ["type: handoff", "head: 0123456789abcdef", "updated: 1 Jan 2020"],
    "Written by hand.\n",
  );
  expect(signIn({ "vault/handoffs/handoff-main.md": handoff }).kb("digest")).toMatch(
    /Written by hand[^]*1 commit[^]*Start/,
  );
});

test("what is written by hand outside the usual sections is told too", () => {
  const repo = signIn({
    [ARC]: note(
      ["type: arc", "status: active"],
      "# Sign-in\r\n\r\nPeople sign in.\r\n\r\n## History\r\nLong.\r\n",
    ),
    "vault/handoffs/handoff-main.md": note(
      ["type: handoff"],
      "# Mine\nFirst this.\n## Next\nShip.\n## Traps\nNever migrate.\n",
    ),
  });
  const digest = repo.kb("digest");
  expect(digest).toContain("Next:\nShip.\n\nNotes:\nFirst this.\n## Traps\nNever migrate.\n");
  expect(digest).toContain("(arc-login)\nPeople sign in.\n\nUnmet");
});
