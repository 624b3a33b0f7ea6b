import { expect, test } from "vitest";
import { begin, chunk, crew } from "../../support/crew.ts";
import { ended } from "../../support/project.ts";
import { skew } from "../../support/remote.ts";
import { note } from "../../support/sign-in.ts";

const A = "vault/chunks/chunk-a.md";
const CHUNKS = {
  [A]: chunk("title: Count tries", "model: opus", "effort: high"),
  "vault/chunks/chunk-b.md": chunk('after: "[[chunk-a]]"'),
};
const ready = (folder) => folder.json("next").chunks.map(({ id }) => id);

test("a claim gives the chunk with its model and effort, and lasts until it is given back", () => {
  const { ada, bob } = crew(CHUNKS);
  expect(ready(bob)).toEqual(["chunk-a"]);
  expect(ada.json("next", "--claim").chunks).toMatchObject([
    { id: "chunk-a", model: "opus", effort: "high" },
  ]);
  expect(ada.read(A)).toMatch(/status: doing\nowner: ada/);
  expect(bob.try(["next", "--claim"])).toMatchObject(ended(0, /chunk-a is doing in ada.*next --wait/s));
  expect(bob.try(["next", "--release", "chunk-a"])).toMatchObject(ended(1, /ada has chunk-a/));
  ada.git("reset", "-q", "--hard");
  expect([ready(ada), ready(bob)]).toEqual([["chunk-a"], []]);
  ada.kb("next", "--claim");
  ada.kb("next", "--release", "chunk-a");
  expect(bob.kb("next", "--claim")).toContain("Claimed chunk-a  Count tries");
  bob.kb("set", "chunk-a", "status=todo", "owner=");
  expect(ready(ada)).toEqual(["chunk-a"]);
});

test("a claim ends when its chunk is set back by any means, and not when git puts the note back", () => {
  const { ada, bob } = crew({
    [A]: chunk("status: backlog"),
    "vault/nw-kb.yaml":
      "types:\n  chunk:\n    properties:\n      status:\n        values-aka: {todo: [backlog]}\n",
  });
  const original = ada.read(A);
  ada.kb("next", "--claim");
  ada.git("stash", "-q");
  expect(ready(bob)).toEqual([]);
  ada.git("stash", "pop", "-q");
  ada.kb("set", "chunk-a", "status=backlog", "owner=");
  ada.git("status");
  expect([ada.read(A), ready(bob)]).toEqual([original, ["chunk-a"]]);

  ada.kb("next", "--claim");
  ada.write({ [A]: original });
  expect(ready(bob)).toEqual(["chunk-a"]);

  ada.kb("next", "--claim");
  ada.commit();
  ada.git("reset", "-q", "--hard", "HEAD~");
  expect(ready(bob)).toEqual([]);
  ada.write({ [A]: `${original}\nNot now.\n` });
  ada.git("commit", "-qam", "Give it back", `--date=${new Date(Date.now() + 5000).toISOString()}`);
  expect(ready(bob)).toEqual(["chunk-a"]);
});

test("next, the board and the review agree on a question that was reopened while a worktree lags behind", () => {
  const ask = "vault/questions/ask-ttl.md";
  const { main, ada, bob } = crew({
    [A]: chunk(),
    [ask]: note(["type: question", "status: answered", 'blocks: "[[chunk-a]]"']),
  });
  main.replace(ask, "answered", "open");
  ada.replace(ask, /$/, "\nA later remark.\n");
  expect([ready(main), ready(bob)]).toEqual([[], []]);
  expect(bob.json("board").questions).toMatchObject([{ id: "ask-ttl" }]);
  expect(bob.json("review").needs.questions).toMatchObject([{ note: { id: "ask-ttl" } }]);
});

test("a chunk done on an unmerged branch is not offered, even when its worktree is gone", () => {
  const { main, ada, bob } = crew(CHUNKS);
  ada.kb("set", "chunk-a", "status=done");
  expect(ready(bob)).toEqual([]);
  ada.commit();
  main.git("worktree", "remove", ada.root);
  expect(bob.json("next")).toMatchObject({
    chunks: [],
    waiting: [{ why: "is done on branch ada" }, { id: "chunk-b", onPeer: true }],
  });
});

test("a chunk that was done long ago, and has not landed, is not offered while a stash hides that", () => {
  const { ada, bob } = crew(CHUNKS);
  ada.kb("next", "--claim");
  ada.kb("done", "Counted.");
  skew(bob, 5);
  expect(ready(bob)).toEqual([]);
  ada.git("stash", "-q");
  expect(ready(bob)).toEqual([]);
});

test("an agent is not told to work on a chunk in hand that waits for an answer", () => {
  const { ada } = crew({ ...CHUNKS, "vault/chunks/chunk-c.md": chunk() });
  ada.kb("next", "--claim");
  ada.kb("new", "question", "How many?", "blocks=chunk-a");
  ada.commit();
  expect(ada.kb("land")).toContain("Next: chunk-c");
  expect(ada.kb("digest")).toContain("(chunk-a), which waits for the answer to ask-how-many");
});

test("a chunk left half done by a removed worktree, or reopened, is offered again", () => {
  const { main, ada, bob } = crew({ ...CHUNKS, "vault/chunks/chunk-old.md": chunk("status: done") });
  ada.kb("next", "--claim");
  ada.commit();
  main.git("worktree", "remove", ada.root);
  bob.kb("set", "chunk-old", "status=todo");
  expect(ready(bob)).toEqual(["chunk-a", "chunk-old"]);
});

test("next --wait ends when a peer's work lands on main, though this worktree has not changed", async () => {
  const { main, ada, bob } = crew(CHUNKS);
  ada.kb("next", "--claim");
  const waiting = await begin(bob, ["next", "--wait", "--claim"], "Waiting");
  ada.kb("set", "chunk-a", "status=done");
  ada.commit();
  main.git("merge", "-q", "ada");
  expect(await waiting.done).toMatchObject(ended(0, /Claimed chunk-b.*git rebase --autostash main/));
  bob.git("rebase", "-q", "--autostash", "main");
  expect([ready(ada), bob.json("crew").agents[1].chunks]).toEqual([[], ["chunk-b"]]);
});

test("a chunk whose note is only on main, or newer there, is not given until the agent has it", () => {
  const { main, ada } = crew();
  main.write(CHUNKS);
  main.commit();
  const { code, stdout } = ada.try(["next", "--claim", "--wait", "--json"]);
  expect([code, JSON.parse(stdout)]).toMatchObject([1, { chunks: [], claimed: false, needs: "main" }]);
  ada.git("rebase", "-q", "main");
  main.kb("set", "chunk-a", "title=Count failures");
  main.commit();
  expect(ada.try(["next", "--claim"])).toMatchObject(ended(1, /First: git rebase --autostash main/));
  ada.git("rebase", "-q", "main");
  expect(ada.kb("next", "--claim")).toContain("Claimed chunk-a  Count failures");
});

test("a P0 that has landed comes first for an agent that lags behind, and the way to it gets past a squash", () => {
  const { main, ada } = crew(CHUNKS);
  for (const text of ["one\n", "two\n"]) {
    ada.write({ "count.txt": text });
    ada.commit();
  }
  main.git("merge", "-q", "--squash", "ada");
  main.commit();
  main.kb("new", "finding", "Race", "severity=P0", "ledger=ledger-auth");
  main.commit();
  expect(ready(ada)).toEqual(["find-race", "chunk-a"]);
  expect(ada.kb("digest")).toContain("P0 finding: Race");
  const [, command] = /First: git (.*) &&/.exec(ada.kb("done", "Looked around.", "--claim"));
  ada.git(...command.split(" "));
  expect(ada.kb("next", "--claim")).toContain("Claimed find-race");
});

test("a chunk that landed half done, and a question with only a heading, are named", () => {
  const { ada, bob } = crew({ [A]: chunk("status: doing", "owner: cy") });
  expect(ada.kb("next")).toContain(
    "with cy, who is not here; to free it: nw-kb set chunk-a status=todo owner=",
  );
  bob.write({ "vault/questions/ask-c.md": "---\ntype: question\n---\n```\n# code\n```\n# Which colour?\n" });
  expect(ada.kb("status")).toContain("Which colour? (ask-c)");
});

test("next --wait does not sleep on an agent that was already calling", async () => {
  const { ada, bob } = crew();
  await begin(ada, ["send", "bob", "Are you there?", "--wait"], "Waiting");
  expect(bob.try(["next", "--timeout", "30s"])).toMatchObject(ended(1, /mail came/));
});

test("next --wait ends for mail, or on time", async () => {
  const { ada, bob } = crew();
  expect(bob.try(["next", "--timeout", "0.1s"])).toMatchObject(ended(1, /No chunk is left/));
  const waiting = await begin(bob, ["next", "--wait"], "Waiting");
  ada.kb("send", "bob", "Are you there?");
  expect(await waiting.done).toMatchObject(ended(1, /mail came/));
});
