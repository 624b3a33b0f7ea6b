import { expect, test } from "vitest";
import { arcSteps } from "../../../src/reports/arc-steps.ts";
import { heldUpBy } from "../../../src/scripture/order.ts";
import { readyChunks } from "../../../src/scripture/roadmap.ts";
import { begin, chunk, crew, hook } from "../../support/crew.ts";
import { inMemory } from "../../support/memory.ts";
import { BIN, ended, project } from "../../support/project.ts";
import { pushedProject, skew } from "../../support/remote.ts";
import { note, signIn } from "../../support/sign-in.ts";

const ids = (notes) => notes.map(({ id }) => id);
const vault = (notes) =>
  inMemory(
    Object.fromEntries(
      Object.entries(notes).map(([id, lines]) => [
        `${id}.md`,
        typeof lines === "string" ? lines : note(lines),
      ]),
    ),
  ).read();

test("chunks go by priority, then by what they unblock, then by the plan", () => {
  const scripture = vault({
    Roadmap: note(["type: charter"], "[[arc-z]], then [[arc-a]]"),
    "arc-a": ["type: arc", "status: active"],
    "arc-z": note(["type: arc", "status: active"], "First [[linked]]."),
    colour: ["type: chunk", "priority: P3"],
    loose: ["type: chunk"],
    "a-10": ["type: chunk", "arc: arc-a"],
    "a-9": ["type: chunk", "arc: arc-a"],
    second: ["type: chunk", "arc: arc-z", "order: 10"],
    third: ["type: chunk", "arc: arc-z", "order: 10.5"],
    linked: ["type: chunk", "arc: arc-z", "order: 20"],
    key: ["type: chunk"],
    door: ["type: chunk", "after: key"],
    urgent: ["type: chunk", "priority: 0"],
  });
  expect(ids(readyChunks(scripture)).join(" ")).toBe("urgent key linked second third a-9 a-10 loose colour");
});

const CLAIMED = ["type: criterion", "arc: arc-a", "status: met", "evidence: Seen"];
const PLAN = {
  "arc-a": ["type: arc", "status: active"],
  "arc-b": ["type: arc", "after: arc-a"],
  "exit-a": CLAIMED,
  "exit-b": ["type: criterion", "arc: arc-b"],
  "chunk-b": ["type: chunk", "arc: arc-b"],
  dec: ["type: decision", "status: proposed"],
};
const AMENDED = { "exit-a": [...CLAIMED, "amended-by: dec"] };
const LEDGER = {
  "arc-a": ["type: arc", "status: active", "ledgers: part"],
  part: ["type: ledger", "audit: required"],
};

test.each([
  ["all is done", {}, "close"],
  ["an amendment waits", AMENDED, "wait start"],
  ["a waiver waits", { "exit-a": ["type: criterion", "arc: arc-a", "waived-by: dec"] }, "wait start"],
  [
    "the last chunk waits for an answer",
    { c: ["type: chunk", "arc: arc-a"], ask: ["type: question", "blocks: c"] },
    "wait start",
  ],
  ["an amendment waits, and so does a chunk", { ...AMENDED, c: ["type: chunk", "arc: arc-a"] }, ""],
  ["an amendment waits, and so does an audit", { ...AMENDED, ...LEDGER }, "audit"],
  ["the amendment was rejected", { ...AMENDED, dec: ["type: decision", "status: rejected"] }, "mend"],
  ["it has no chunks", { "exit-a": ["type: criterion", "arc: arc-a", "amended-by: dec"] }, "plan"],
  [
    "its chunks are done",
    {
      "exit-a": ["type: criterion", "arc: arc-a", "run: x"],
      c: ["type: chunk", "arc: arc-a", "status: done"],
    },
    "prove",
  ],
])("an arc in which %s", (_, notes, actions) => {
  const scripture = vault({ ...PLAN, ...notes });
  expect(
    arcSteps(scripture, "ada")
      .map(({ action }) => action)
      .join(" "),
  ).toBe(actions);
  expect(ids(readyChunks(scripture)).includes("chunk-b")).toBe(actions.includes("start"));
});

test("a question holds up all that comes after what it blocks", () => {
  const scripture = vault({
    ...PLAN,
    c: ["type: chunk", "arc: arc-a"],
    ask: ["type: question", "blocks: c"],
  });
  expect(ids(heldUpBy(scripture, scripture.withId("ask")))).toEqual(["c", "arc-a", "arc-b", "chunk-b"]);
});

test("a regression and a P1 come before every chunk, and each goes to one agent", () => {
  const { ada, bob } = crew({
    "vault/chunks/chunk-colour.md": chunk("priority: 0"),
    "vault/chunks/chunk-later.md": chunk('after: "[[chunk-colour]]"'),
    "vault/findings/find-race.md": note(["type: finding", "severity: P1", 'ledger: "[[ledger-auth]]"']),
    "vault/criteria/exit-old.md": note([
      "type: criterion",
      'arc: "[[arc-login]]"',
      "status: failed",
      "verified: 2026-01-01",
      "run: 'false'",
    ]),
  });
  expect(ids(ada.json("next").chunks)).toEqual(["exit-old", "find-race", "chunk-colour"]);
  expect(ada.kb("next", "--claim")).toMatch(/Claimed exit-old .*regression/);
  expect(bob.kb("next", "--claim")).toMatch(/Claimed find-race .*P1 finding/);
  expect(ada.try(["next", "--claim", "find-race"])).toMatchObject(ended(1, /is claimed by bob/));
  expect(ada.try(["next", "--claim", "chunk-later"])).toMatchObject(ended(1, /waits for chunk-colour/));
  expect(ada.try(["done", "find-race", "It is mine."])).toMatchObject(ended(1, /claimed by bob, so nothing/));
  expect(ids(bob.json("next").chunks)).toEqual(["find-race", "chunk-colour"]);
  expect(bob.kb("done", "find-race", "It is one UPDATE now.")).toMatch(
    /find-race is fixed.*Next: chunk-colour/s,
  );
  ada.kb("next", "--release", "exit-old");
  expect(ids(ada.json("next").chunks)).toEqual(["exit-old", "chunk-colour"]);
});

test("of two agents that start one arc at once, one does", async () => {
  const { ada, bob } = crew({
    "vault/arcs/arc-pay.md": note(["type: arc"], "## Goal\n\nPay.\n"),
    "vault/criteria/exit-pay.md": note(["type: criterion", 'arc: "[[arc-pay]]"']),
  });
  expect(bob.kb("next")).toContain("nw-kb set arc-pay status=active");
  const tries = [ada.start(["set", "arc-pay", "status=active"]), bob.start(["next", "--claim", "arc-pay"])];
  const ends = await Promise.all(tries.map(({ done }) => done));
  expect(ends.map(({ code }) => code).sort()).toEqual([0, 1]);
  const loser = ends[0].code ? ada : bob;
  expect(ends.find(({ code }) => code).output).toContain("has been started already");
  expect(loser.kb("next")).not.toContain("status=active");
});

const FINISHED = { "vault/chunks/chunk-lock.md": chunk("status: done") };

test("of two idle agents, one is told to prove and close an arc", async () => {
  const { ada, bob } = crew(FINISHED);
  hook(bob);
  expect(bob.kb("next")).toContain("Prove arc-login");
  hook(ada);
  expect(bob.kb("next")).toMatch(/left to do.\n.* nw-kb next --claim arc-login:close\n$/);
  const ends = await Promise.all([ada, bob].map((agent) => agent.start(["next", "--claim"]).done));
  const isTold = ends.map(({ stdout }) => stdout.includes("nw-kb verify arc-login"));
  expect(isTold.toSorted()).toEqual([false, true]);
  const [winner, loser] = isTold[0] ? [ada, bob] : [bob, ada];
  expect(loser.try(["next", "--claim", "arc-login:close"])).toMatchObject(ended(1, /is claimed by/));
  expect(loser.json("next").steps).toMatchObject([{ action: "wait" }]);

  winner.kb("next", "--release", "arc-login:close");
  expect(loser.kb("next", "--claim", "--wait")).toContain("Claimed arc-login:close.\nProve arc-login");
  loser.kb("verify");
  expect(loser.kb("next")).toContain("Close arc-login");
});

test("a step goes to another agent after an hour, unless the arc has closed in some worktree", () => {
  const { main, ada, bob } = crew(FINISHED);
  hook(bob);
  expect(ada.kb("next", "--claim")).toContain("Claimed arc-login:close");
  skew(bob, 61);
  expect(bob.kb("next")).toContain("--claim arc-login:close");
  main.kb("verify");
  main.kb("set", "arc-login", "status=done");
  expect(bob.kb("next", "--claim")).toContain("arc-login is done in main.");
});

test("a step is claimed across machines too", () => {
  const { clone } = pushedProject(FINISHED);
  const [ada, bob] = [clone("ada"), clone("bob")];
  expect(ada.kb("next", "--claim")).toContain("Prove arc-login");
  expect(bob.kb("next", "--claim")).toMatch(/arc-login:close is claimed by ada on /);
});

test("the advice for notes with spaces and quotes in their names can be pasted into a shell", () => {
  const repo = project({
    "src/a.js": "",
    "vault/Kim's arc.md": note(["type: arc"], "## Goal\n\nPay.\n"),
    "vault/It pays.md": note(["type: criterion", "arc: Kim's arc", "run: 'true'"]),
  });
  const follow = (advice) => repo.run("sh", ["-c", `node "$0" ${/.*: nw-kb (.*)/.exec(advice)[1]}`, BIN]);
  expect(follow(repo.kb("next"))).toMatchObject(ended(0, /Updated/));
  expect(follow(repo.try(["set", "Kim's arc", "status=done"]).output)).toMatchObject(ended(0, /1 met/));
});

test("a reworded criterion does not stop the night, and `done` carries it on", () => {
  const repo = signIn();
  repo.kb("new", "arc", "Pay", "after=arc-login", "--body", "People pay.");
  repo.kb("new", "criterion", "Cards work", "arc=arc-pay", "run=test -e pay");
  for (const title of ["Take cards", "Add refunds"])
    repo.kb("new", "chunk", title, "arc=arc-pay", "--body", "In src/pay.");
  repo.kb("new", "decision", "Reword");
  repo.kb("set", "exit-lockout", "title=A locked account stays out", "amended-by+=dec-reword");
  repo.kb("verify");
  repo.commit();
  const digest = repo.kb("digest");
  expect(digest).toContain("arc-login waits only for the architect, on dec-reword");
  expect(digest).not.toContain("status=done");

  expect(repo.kb("next", "--claim")).toMatch(/Started arc-pay.*Claimed chunk-take-cards.*In src\/pay/s);
  repo.replace("src/auth/lock.js", "5", "6");
  expect(repo.try(["done", "chunk-take-card", "Cards work."])).toMatchObject(
    ended(2, /Did you mean chunk-take-cards/),
  );
  expect(repo.kb("done", "Cards work.", "--claim")).toMatch(
    /chunk-take-cards is done.*Claimed chunk-add-refunds/s,
  );
  expect(repo.try(["done", "Cards work.", "--claim"])).toMatchObject(ended(1, /ended already/));
  expect(repo.json("handoff")).toMatchObject({
    now: "chunk-take-cards is done. Cards work.",
    next: "Work on Add refunds (chunk-add-refunds).",
  });
  repo.commit();
  expect(repo.kb("digest")).not.toMatch(/out of date|Your journal/);
});

test("an agent whose worktree lags behind main is told to catch up, also while it waits", async () => {
  const { ada, bob } = crew({ "vault/chunks/chunk-lock.md": `${chunk()}Count the tries.\n` });
  ada.kb("next", "--claim");
  expect(ada.kb("digest")).toContain("in hand: chunk-lock\n  Count the tries.");
  const waiting = await begin(bob, ["next", "--claim", "--wait"], "Waiting");
  ada.kb("done", "It locks.");
  expect(ada.kb("land")).toContain("Next: arc-login needs one agent to prove and close it");
  expect((await waiting.done).output).toContain("First: git rebase --autostash main");

  ada.kb("verify");
  ada.kb("set", "arc-login", "status=done");
  ada.commit();
  ada.kb("land");
  expect(bob.json("next")).toMatchObject({ chunks: [], waiting: [], steps: [] });
  bob.git("rebase", "main");
  expect(bob.json("log", "None of that was my work.").touches).toEqual([]);
});

test("an amendment that the architect accepts in main, and does not commit, lets another worktree close the arc", () => {
  const main = signIn();
  main.kb("new", "decision", "Reword");
  main.kb("set", "exit-lockout", "title=A locked account stays out", "amended-by+=dec-reword");
  main.kb("verify");
  main.commit();
  const ada = main.worktree("ada");
  expect(ada.kb("next")).toContain("waits only for the architect");
  main.kb("review", "accept", "dec-reword");
  ada.run("sh", ["-c", /settled dec-reword in main.*: (cp .*)/.exec(ada.kb("next"))[1]]);
  ada.kb("set", "arc-login", "status=done");
  ada.commit();
  ada.kb("land");
  expect(main.git("status", "--short")).toBe("");
});
