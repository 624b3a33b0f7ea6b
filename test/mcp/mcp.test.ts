import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { connect } from "../support/mcp.ts";
import { repository } from "../support/project.ts";
import { TOKEN } from "../support/secrets.ts";
import { LOCK, signIn } from "../support/sign-in.ts";

test("it answers as the command line does, within a budget, and offers no verify", async () => {
  const repo = signIn();
  const { client, call } = await connect(repo);
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names).toEqual(
    expect.arrayContaining("search show why digest status new set log handoff".split(" ")),
  );
  expect(names).not.toContain("verify");
  for (const [name, args, words] of [
    ["search", { query: "redis" }, ["query", "redis"]],
    ["show", { id: "ledger-auth#Invariants" }, ["show", "ledger-auth#Invariants"]],
    ["why", { paths: [LOCK] }, ["why", LOCK]],
    ["digest", {}, ["digest"]],
    ["status", {}, ["status"]],
  ]) {
    expect(await call(name, args)).toBe(repo.kb(...words).trimEnd());
    expect((await call(name, { ...args, budget: 80 })).length).toBeLessThanOrEqual(80);
  }
});

test("it writes notes that commit, also many at once, and refuses what the gate would", async () => {
  const repo = signIn();
  const { call } = await connect(repo);
  const properties = { options: ["Yes, now", "No"], blocks: "arc-login" };
  expect(await call("new", { type: "question", title: "Ship", properties })).toContain("ask-ship");
  await call("set", { id: "ask-ship", properties: { "options+": "Later", blocks: "" } });
  expect(repo.json("show", "ask-ship").properties).toEqual({
    type: "question",
    title: "Ship",
    status: "open",
    "asked-by": "main",
    options: ["Yes, now", "No", "Later"],
  });
  await Promise.all(["Alpha", "Bravo", "Charlie"].map((text) => call("log", { text })));
  expect(repo.kb("show", repo.json("query", "type:journal").results[0].id)).toMatch(
    /Alpha[^]*Bravo[^]*Charlie/,
  );
  await call("handoff", { now: "Asked about shipping." });
  expect(await call("handoff")).toContain("Asked about shipping.");
  expect(await call("set", { id: "arc-login", properties: { status: "done" } })).toMatch(
    /^ERROR [^]*arc-unfinished/,
  );
  expect(repo.tryCommit().code).toBe(0);
});

test("no secret is written or told through it", async () => {
  const repo = signIn();
  const { call } = await connect(repo);
  const written = [
    await call("new", { type: "question", title: `Rotate ${TOKEN}`, body: `It is ${TOKEN}.` }),
    await call("set", { id: "ask-rotate-redacted", properties: { options: [TOKEN, "No"] } }),
    await call("log", { text: `Used ${TOKEN}` }),
  ];
  for (const answer of written) expect(answer).toContain("Masked");
  repo.git("add", "-A");
  expect(repo.git("diff", "--cached")).not.toMatch(new RegExp(TOKEN.slice(4, 20), "i"));
  repo.write({ "vault/keys.md": `The deploy key is ${TOKEN}.\n` });
  const told = [await call("show", { id: "keys" }), await call("search", { query: "deploy key" })];
  for (const answer of told) expect(answer).toContain("REDACTED");
  expect([...written, ...told, await call("show", { id: TOKEN })].join()).not.toContain(TOKEN.slice(4, 20));
});

test("a long-lived server sees each change to the notes, the code and the settings", async () => {
  const repo = signIn();
  const { call } = await connect(repo);
  expect(await call("search", { query: "zebra" })).not.toContain("Zoo");
  repo.write({ "vault/Zoo.md": "A zebra.\n" });
  expect(await call("show", { id: "Zoo" })).toContain("A zebra.");
  repo.write({ "vault/Zoo.md": "A tapir.\n" });
  expect(await call("search", { query: "tapir" })).toContain("Zoo");
  repo.kb("verify");
  expect(await call("status")).toContain("1 met");
  repo.write({ [LOCK]: "tries\n" });
  expect(await call("status")).toContain("1 stale");
  repo.write({ "vault/nw-kb.yaml": "rules: [\n" });
  expect(await call("status")).toMatch(/^ERROR .*nw-kb\.yaml/);
  repo.write({ "vault/nw-kb.yaml": "ignore: [Zoo.md]\n" });
  expect(await call("search", { query: "tapir" })).not.toContain("Zoo.md");
});

test("it reads and writes nothing outside the vault", async () => {
  const repo = signIn({ "private.md": "The quokka is hidden.\n" });
  symlinkSync("../private.md", repo.path("vault/Link.md"));
  const { call } = await connect(repo);
  for (const id of ["../private.md", repo.path("private.md"), "Link"]) {
    expect(await call("show", { id })).toMatch(/^ERROR (?![^]*quokka)/);
    expect(await call("set", { id, properties: { a: "b" } })).toMatch(/^ERROR/);
  }
  expect(await call("search", { query: "quokka" })).not.toContain("hidden");
  expect(await call("new", { type: "lesson", title: "Out", id: "../../out" })).toMatch(/^ERROR/);
  expect(repo.git("status", "--porcelain")).toBe("?? vault/Link.md");
});

test("two agents share chunks, mail and a lease through the crew's tools", async () => {
  const repo = signIn();
  for (const title of ["First", "Second"]) repo.kb("new", "chunk", title, "arc=arc-login");
  repo.commit();
  const other = repo.worktree("kit");
  const [main, kit] = [(await connect(repo)).call, (await connect(other)).call];
  expect(await main("next", { claim: true })).toContain("Claimed chunk-first");
  expect(await kit("next")).toMatch(/^(?![^]*chunk-first)[^]*chunk-second/);
  expect(await kit("crew")).toMatch(/main.*chunk-first/);

  await main("send", { to: "kit", text: "Mind the lock." });
  expect(await kit("inbox")).toContain("Mind the lock.");
  expect(await kit("inbox")).toBe("No mail for kit.");
  for (const letter of "ab") await main("send", { to: "kit", text: letter.repeat(3500) });
  expect(await kit("inbox")).toMatch(/a{3500}[^]{0,200}and 1 more/);
  expect(await kit("inbox")).toMatch(/b{3500}/);

  const lease = (action) => ({ action, name: "db" });
  expect(await main("lease", lease("hold"))).not.toMatch(/^ERROR/);
  for (const action of ["hold", "release"])
    expect(await kit("lease", lease(action))).toMatch(/^ERROR .*main/);
  expect(await main("lease", lease("release"))).toBe("Released db.");
  expect(await kit("lease", lease("hold"))).not.toMatch(/^ERROR/);
});

test("a chunk that is set back through the server is free for another agent to claim", async () => {
  const repo = signIn();
  repo.kb("new", "chunk", "First", "arc=arc-login");
  repo.commit();
  const [main, kit] = [(await connect(repo)).call, (await connect(repo.worktree("kit"))).call];
  expect(await main("next", { claim: true })).toContain("Claimed chunk-first");
  expect(await kit("next", { claim: true })).not.toContain("Claimed");
  await main("set", { id: "chunk-first", properties: { status: "todo", owner: "" } });
  expect(await kit("next", { claim: true })).toContain("Claimed chunk-first");
  expect(await main("next", { claim: true })).not.toContain("Claimed");
});

test("with no vault it says so, and works once there is one", async () => {
  const repo = repository();
  const { call } = await connect(repo);
  expect(await call("status")).toMatch(/^ERROR No vault/);
  repo.kb("init");
  expect(await call("status")).toContain("No arcs yet");
});
