import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { findRepo } from "../../../src/git/repo.ts";
import { appendWatchLog } from "../../../src/workspace/watch-log.ts";
import { begin, chunk, hook } from "../../support/crew.ts";
import { ended } from "../../support/project.ts";
import { offline, pushedProject, serve } from "../../support/remote.ts";

const CHUNKS = { "vault/chunks/chunk-a.md": chunk(), "vault/chunks/chunk-b.md": chunk() };
const asAgent = (folder, name) => Object.assign(folder.env, { NW_AGENT: name });

function finish(agent, file) {
  agent.write({ [file]: "done();\n" });
  agent.kb("done", `Wrote ${file}.`);
  agent.commit(`Write ${file}`);
}

test("three clones that share only a git daemon claim, ask, answer, land and review", async () => {
  const { bare, clone } = pushedProject(CHUNKS);
  const { url } = await serve(bare);
  const [ada, bob, laptop] = ["ada", "bob", "laptop"].map((name) => clone(name, { url }));
  for (const [agent, name] of [
    [ada, "ada"],
    [bob, "bob"],
  ]) {
    asAgent(agent, name);
    agent.git("switch", "-qc", name);
  }
  expect([ada, bob].map((agent) => agent.json("next", "--claim").chunks[0].id)).toEqual([
    "chunk-a",
    "chunk-b",
  ]);
  expect(laptop.kb("next")).toMatch(/chunk-a is claimed by ada on /);
  expect(laptop.json("status").ready).toEqual([]);

  const call = await begin(bob, ["send", "ada", "May I edit page.js?", "--wait"], "Waiting");
  ada.kb("sync");
  expect(hook(ada)).toMatch(/a peer agent's words.*\n> May I edit page.js\?\nbob is waiting/);
  ada.kb("send", "bob", "Yes");
  expect(await call.done).toMatchObject(ended(0, /> Yes/));

  // The question is neither committed nor pushed.
  bob.kb("new", "question", "How long is a lock?", "--id", "ask-minutes", "blocks=chunk-b");
  laptop.kb("sync");
  expect(laptop.kb("show", "ask-minutes")).toMatch(/only with bob on \S+ \(as of/);
  appendWatchLog(findRepo(bob.root), "bob", { at: Date.now(), kind: "alert", reason: "Its model changed." });
  const waiting = await begin(bob, ["next", "--wait"], "Waiting");
  expect(laptop.kb("sync")).toContain("The watch over bob reports: Its model changed.");
  const review = laptop.json("review");
  expect(review.needs.questions).toMatchObject([
    { note: { id: "ask-minutes", unmerged: expect.stringMatching(/^bob on /) } },
  ]);
  expect(JSON.stringify(review.agents)).toContain("Its model changed.");
  expect(laptop.kb("review", "answer", "ask-minutes", "15 minutes")).toMatch(
    /It is on origin|It has reached bob/,
  );
  expect(await waiting.done).toMatchObject(ended(1, /mail came/));
  expect(hook(bob)).toMatch(/ask-minutes .* was answered.*\n> 15 minutes$/);
  expect(laptop.json("review").needs.questions).toEqual([]);
  expect(laptop.git("status", "--short")).toBe("");

  finish(ada, "src/web/a.js");
  finish(bob, "src/web/b.js");
  for (const run of await Promise.all([ada, bob].map((agent) => agent.start(["land"]).done)))
    expect(run).toMatchObject(ended(0, /Landed 1 commit on origin\/main/));
  expect(bare.git("ls-tree", "--name-only", "main:src/web").split("\n")).toEqual(["a.js", "b.js", "page.js"]);

  const morning = laptop.json("review");
  expect(morning.needs).toMatchObject({ questions: [], unconfirmed: [] });
  const commits = morning.commits.filter(({ subject }) => /^Write/.test(subject));
  expect(commits.map(({ agent, unmerged }) => [agent, unmerged]).sort()).toEqual([
    ["ada", undefined],
    ["bob", undefined],
  ]);
  expect(laptop.json("next").chunks).toEqual([]);
  expect(bare.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main\nrefs/nw-kb/crew");
  expect(bare.git("rev-list", "--count", "refs/nw-kb/crew")).toBe("1");
  expect(laptop.git("fsck", "--unreachable", "--no-progress")).not.toContain("commit");
});

test("a verdict on a pushed branch is kept while offline, and reaches its agent with no commit", () => {
  const { bare, clone } = pushedProject();
  const [ada, laptop] = [clone("ada"), clone("laptop", { joins: false })];
  asAgent(ada, "ada");
  ada.git("switch", "-qc", "ada");
  ada.kb("new", "decision", "Round half up", "--id", "dec-round", "status=proposed");
  ada.kb("new", "prediction", "It is quick", "--id", "bet-quick", "due=2020-01-01");
  hook(ada);
  ada.commit("Propose");
  ada.git("push", "-q", "origin", "ada");
  laptop.git("fetch", "-q");
  expect(laptop.try(["review", "accept", "dec-round"])).toMatchObject(
    ended(1, /git config nw-kb.remote origin/),
  );

  laptop.git("config", "nw-kb.remote", "origin");
  expect(laptop.try(["review", "settle", "bet-quick", "right"])).toMatchObject(ended(1, /has not landed/));
  offline(laptop, () => {
    expect(laptop.json("review", "reject", "dec-round").delivery.state).toBe("unsent");
    laptop.kb("review", "accept", "dec-round");
    const { needs, gaps } = laptop.json("review");
    expect([needs.decisions, gaps]).toEqual([[], [expect.stringContaining("Could not reach origin")]]);
  });
  laptop.kb("sync");
  expect(ada.json("sync").written).toContain("decisions/dec-round.md");
  expect(hook(ada)).toMatch(/dec-round .* was accepted, as \S+ now says\.$/);
  expect(ada.json("sync").written).toEqual([]);
  expect(bare.git("rev-parse", "ada")).toBe(ada.git("rev-parse", "HEAD"));
  expect(ada.json("review").needs).toMatchObject({ decisions: [], unconfirmed: [] });
});

test("an answer to a question that has landed travels too, uncommitted", () => {
  const { clone } = pushedProject(CHUNKS);
  const [ada, laptop] = [clone("ada"), clone("laptop")];
  asAgent(ada, "ada");
  ada.kb("new", "question", "Which store?", "--id", "ask-store", "blocks=chunk-a");
  ada.commit("Ask");
  ada.kb("land");
  laptop.git("pull", "-q");
  laptop.kb("review", "answer", "ask-store", "Redis");
  expect(ada.kb("inbox")).toMatch(/was answered.*\n> Redis\n$/);
  expect(ada.json("next").chunks.map(({ id }) => id)).toContain("chunk-a");
});

test("land starts again when another machine got there first, and goes round a protected main", () => {
  const { bare, clone } = pushedProject();
  const [ada, bob] = [clone("ada"), clone("bob")];
  const script = (folder, path, text) => {
    folder.write({ [path]: `#!/bin/sh\n${text}\n` });
    chmodSync(folder.path(path), 0o755);
  };
  for (const [agent, file] of [
    [ada, "a.txt"],
    [bob, "b.txt"],
  ]) {
    agent.write({ [file]: file });
    agent.commit(`Add ${file}`);
  }
  script(ada, ".git/hooks/pre-push", `rm "$0"; env -u GIT_DIR git -C ${bob.root} push -q origin main`);
  expect(ada.try(["land"])).toMatchObject(ended(0, /Landed 1 commit/));
  expect(bare.git("log", "-2", "--format=%s", "main")).toBe("Add a.txt\nAdd b.txt");

  script(bare, "hooks/update", '[ "$1" != refs/heads/main ]');
  bob.write({ "c.txt": "c" });
  bob.commit("Add c.txt");
  bob.git("push", "-q", "origin", "HEAD:refs/heads/bob");
  const { diverted, landed } = bob.json("land");
  expect([landed, diverted.pushed]).toEqual([false, expect.stringMatching(/^bob-\w{8}$/)]);
  expect(bare.git("log", "-2", "--format=%s", diverted.pushed)).toBe("Add c.txt\nAdd a.txt");
  expect(bare.git("log", "-1", "--format=%s", "main")).toBe("Add a.txt");
});

test("an agent goes on after its pull requests were squashed, while its clone's own main lags", () => {
  const { clone } = pushedProject();
  const [ada, host] = [clone("ada"), clone("host", { joins: false })];
  ada.git("switch", "-qc", "ada");
  for (const step of [1, 2, 3, 4, 5]) {
    ada.write({ "a.txt": `${step}\n` });
    ada.commit(`Step ${step}`);
    if (step % 2) continue;
    host.write({ "a.txt": `${step}\n` });
    host.commit(`Squash up to ${step}`);
  }
  host.git("push", "-q");
  expect(ada.kb("land")).toContain("Landed 1 commit");
  expect(ada.git("log", "-3", "--format=%s", "origin/main")).toBe("Step 5\nSquash up to 4\nSquash up to 2");

  ada.git("branch", "-f", "main", "main~3");
  expect(ada.json("crew").agents).toMatchObject([{ touching: [] }]);
  expect(ada.kb("digest")).not.toContain("to land");
});

test.each([
  ["changes it again", (ada) => ada.replace("list.txt", "ada 2", "ada 3"), "host\nb\nada 3\n"],
  ["takes it back", (ada) => ada.replace("list.txt", "ada 2", "c"), "host\nb\nc\n"],
])("with `method: merge`, an agent whose work was squashed %s", (_, edit, expected) => {
  const { clone } = pushedProject({
    "list.txt": "a\nb\nc\n",
    "vault/nw-kb.yaml": "version: 1\nland:\n  method: merge\n",
  });
  const [ada, host] = [clone("ada"), clone("host", { joins: false })];
  ada.git("switch", "-qc", "ada");
  for (const line of ["ada 1", "ada 2"]) {
    ada.write({ "list.txt": `a\nb\n${line}\n` });
    ada.commit(line);
  }
  ada.git("push", "-q", "origin", "ada");
  host.replace("list.txt", "a", "host");
  host.commit("Change a line nearby");
  host.git("fetch", "-q");
  host.git("merge", "-q", "--squash", "origin/ada");
  host.commit("Squash");
  host.git("push", "-q");
  edit(ada);
  ada.commit();
  ada.kb("land");
  expect(ada.git("show", "origin/main:list.txt")).toBe(expected.trim());
});

test("a long question travels too, and so does one outside its folder", () => {
  const { clone } = pushedProject();
  const [ada, laptop] = [clone("ada"), clone("laptop")];
  const question = "---\ntype: question\n---\n";
  ada.write({
    "vault/questions/ask-long.md": question + "A line.\n".repeat(5000),
    "vault/ask-moved.md": question,
  });
  ada.kb("sync");
  const asked = laptop.json("review").needs.questions.map(({ note }) => note.id);
  expect(asked.sort()).toEqual(["ask-long", "ask-moved"]);
});

test("a question on a branch that the server has left still reaches the laptop, and its answer comes back", () => {
  const { clone } = pushedProject();
  const [ada, laptop] = [clone("ada"), clone("laptop")];
  ada.git("switch", "-qc", "work");
  ada.kb("new", "question", "Which colour?", "--id", "ask-colour");
  ada.commit();
  ada.git("switch", "-q", "main");
  ada.kb("sync");
  expect(laptop.kb("review")).toContain("Which colour?");
  laptop.kb("review", "answer", "ask-colour", "Red");
  ada.git("switch", "-q", "work");
  expect(ada.kb("inbox")).toContain("Red");
});
