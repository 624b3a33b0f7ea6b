// Every way of asking about a note gives the same answer, and the true one.
import { expect, test } from "vitest";
import { session } from "./support/hooks.ts";
import { connect } from "./support/mcp.ts";
import { folderAt, project } from "./support/project.ts";
import { LEDGER, LOCK, note, signIn } from "./support/sign-in.ts";

const idsOf = (rows) => rows.map(({ id }) => id);

/** The same folder, from an agent's shell. */
function asAgent(repo, name) {
  const folder = folderAt(repo.root, repo.home);
  folder.env.NW_AGENT = name;
  return folder;
}

const criterion = (id, ...more) => ({
  [`vault/criteria/${id}.md`]: note(["type: criterion", `title: Lock ${id}`, "arc: arc-login", ...more]),
});
const proven = (id, run = `test -e ${id}`) => criterion(id, `run: ${run}`, `covers: ${id}`, "control: off");
const arc = (id, ...more) => ({
  [`vault/arcs/${id}.md`]: note(["type: arc", ...more], "## Goal\n\nLock.\n"),
});
const chunk = (id, ...more) => ({
  [`vault/chunks/${id}.md`]: note(["type: chunk", `title: ${id}`, ...more]),
});

const STATES = {
  "exit-claimed": "claimed",
  "exit-failed": "failed",
  "exit-met": "met",
  "exit-reworded": "open",
  "exit-stale": "stale",
  "exit-undone": "failed",
  "exit-unwaived": "open",
  "exit-waived": "waived",
};

test("each interface gives a criterion the same state", async () => {
  const run = ["exit-failed", "exit-met", "exit-reworded", "exit-stale", "exit-undone"];
  const repo = project({
    ...arc("arc-login", "status: active"),
    ...criterion("exit-claimed", "status: met", "evidence: Tried"),
    ...criterion("exit-waived"),
    ...criterion("exit-unwaived"),
    ...proven("exit-failed", "echo boom; false"),
    ...proven("exit-met"),
    ...proven("exit-reworded"),
    ...proven("exit-stale"),
    ...proven("exit-undone", "test ! -e $HOME/down"),
    ...Object.fromEntries(run.map((id) => [id, "1"])),
  });
  const { call } = await connect(repo);
  expect(await call("status")).toContain("7 open");

  repo.kb("new", "decision", "Mine", "status=accepted");
  asAgent(repo, "ada").kb("new", "decision", "Hers", "status=accepted");
  repo.kb("set", "exit-waived", "status=waived", "waived-by=dec-mine");
  repo.kb("set", "exit-unwaived", "status=waived", "waived-by=dec-hers");
  repo.try(["verify"]);
  repo.commit();
  // This failure is taken out of its note again.
  repo.write({ "../home/down": "" });
  repo.try(["verify", "exit-undone"]);
  repo.git("checkout", "vault");
  repo.write({ "exit-stale": "2" });
  repo.replace("vault/criteria/exit-reworded.md", "title: Lock", "title: Lock nothing for");

  const review = repo.json("review");
  const inReview = review.arcs[0].criteria;
  const filtered = [...new Set(Object.values(STATES))].flatMap((state) =>
    repo.json("query", "type:criterion", `status:${state}`).results.map(({ id }) => [id, state]),
  );
  const answers = {
    status: repo.json("status").arcs[0].criteria.map(({ id, state }) => [id, state]),
    show: repo.json("show", "arc-login").criteria.map(({ id, state }) => [id, state]),
    words: repo.json("query", "type:criterion", "lock").results.map(({ id, status }) => [id, status]),
    filtered,
    review: inReview.map(({ note, state }) => [note.id, state]),
    pane: inReview.map(({ note }) => [note.id, note.status]),
  };
  for (const [way, pairs] of Object.entries(answers))
    expect([way, pairs.toSorted()]).toEqual([way, Object.entries(STATES)]);
  expect(review.needs.regressions).toMatchObject([{ note: { id: "exit-undone" } }]);
  expect(review.needs.unconfirmed).toMatchObject([{ note: { id: "dec-hers" }, relayedBy: "ada" }]);
  expect(idsOf(repo.json("next").chunks)).toEqual(["exit-undone"]);
  expect(session(repo).fire("PreCompact")).toContain("- failed: Lock exit-undone");
  // The server was started before any criterion had run.
  expect(await call("status")).toBe(repo.kb("status").trimEnd());
});

test("a proof that was written by hand frees no chunk of the next arc", () => {
  const repo = project({
    ...arc("arc-login", "status: active"),
    ...arc("arc-next", "after: arc-login"),
    ...criterion("exit-forged", "run: 'false'", "status: met", "proof: abc-def"),
    ...chunk("chunk-next", "arc: arc-next"),
    "vault/questions/ask-go.md": note(["type: question", "blocks: arc-login"]),
  });
  expect([repo.json("status").ready, repo.json("next").chunks]).toEqual([[], []]);
  expect(repo.json("query", "status:ready").results).toEqual([]);
});

test("a question, an answer and a claim count, whichever worktree holds them", () => {
  const repo = project({
    ...chunk("chunk-freed"),
    ...chunk("chunk-held"),
    ...chunk("chunk-taken"),
    ...chunk("chunk-stashed"),
    "vault/questions/ask-old.md": note(["type: question", "asked-by: ada", "blocks: chunk-freed"]),
  });
  const [ada, bob] = [repo.worktree("ada"), repo.worktree("bob")];
  repo.kb("review", "answer", "ask-old", "By mail");
  bob.kb("new", "question", "New", "blocks=chunk-held");
  bob.kb("next", "--claim", "chunk-taken");
  bob.kb("next", "--claim", "chunk-stashed");
  bob.git("stash", "-q", "--", "vault/chunks/chunk-stashed.md");
  bob.kb("next", "--claim", "chunk-freed");
  bob.kb("set", "chunk-freed", "status=todo", "owner=");

  const [status, digest] = [ada.json("status"), ada.kb("digest")];
  const asked = repo.json("review").needs.questions.map(({ note }) => note);
  for (const rows of [status.ready, ada.json("next").chunks, ada.json("query", "status:ready").results])
    expect(idsOf(rows)).toEqual(["chunk-freed"]);
  for (const rows of [status.questions, ada.json("board").questions, asked])
    expect(idsOf(rows)).toEqual(["ask-new"]);
  expect(idsOf(ada.json("query", "status:blocked").results)).toEqual(["chunk-held"]);
  expect(digest).toContain("Answer: By mail");
  expect(digest).toContain("## Waiting for the architect\n- New (ask-new)\n\n");
});

test("a question and a claim count in another clone that shares the crew", () => {
  const repo = project({ ...chunk("chunk-free"), ...chunk("chunk-taken") });
  repo.git("clone", "-q", ".", "../ada");
  const ada = folderAt(repo.path("../ada"), repo.home);
  for (const clone of [repo, ada]) clone.git("config", "nw-kb.crew", "~/crew.db");
  ada.kb("next", "--claim", "chunk-taken");
  ada.kb("new", "question", "New");

  for (const rows of [repo.json("status").ready, repo.json("query", "status:ready").results])
    expect(idsOf(rows)).toEqual(["chunk-free"]);
  expect(repo.kb("review")).toMatch(/Nothing that could be read needs you[^]*Another clone .* asks ask-new/);
});

test("an answer on a question that is still open is not told as the architect's word", () => {
  const repo = project();
  const ada = repo.worktree("ada");
  ada.kb("new", "question", "Drop the table?", "answer=Yes");
  expect(ada.kb("digest")).toMatch(/Answer, unconfirmed: Yes[^]*Waiting for the architect\n- Drop/);
  expect(ada.kb("inbox")).toContain("This is unconfirmed");
});

test("a note that is not merged is shown as it stands in its own line of work", () => {
  const repo = project();
  const ada = repo.worktree("ada");
  ada.write({ ...arc("arc-login", "status: active"), ...proven("exit-met"), "exit-met": "1" });
  ada.kb("verify");
  const stands = { criteria: [{ id: "exit-met", state: "met" }] };
  expect(repo.json("show", "arc-login")).toMatchObject({ ...stands, unmerged: "in ada" });
  ada.commit();
  repo.git("worktree", "remove", ada.root);
  expect(repo.json("show", "exit-met")).toMatchObject({ status: "met", unmerged: "on branch ada" });
});

function withFalseLedger() {
  const repo = signIn({ [LOCK]: "const MAX_TRIES = 5;\n" });
  repo.replace(LEDGER, "Five failures", "`MAX_TRIES = 5` failures");
  repo.commit();
  repo.replace(LOCK, "5", "3");
  repo.git("commit", "-qam", "Three", "--no-verify");
  return repo;
}

test("the review does not call a ledger false once another worktree has mended it", () => {
  const repo = withFalseLedger();
  const ada = repo.worktree("ada");
  ada.replace(LEDGER, "come in", "enter");
  expect(repo.kb("review")).toContain("is no longer true");
  ada.replace(LEDGER, "= 5", "= 3");
  ada.commit();
  expect(repo.json("review").outdated).toEqual([]);
});

test("an auditor hears what is no longer true, and a subagent the orders that are not committed", () => {
  const repo = withFalseLedger();
  expect(repo.kb("digest", "--audit", "ledger-auth")).toMatch(/! Stale, 1 commit[^]*NO LONGER TRUE/);

  const ada = repo.worktree("ada");
  repo.write({
    "vault/Roadmap.md": `${repo.read("vault/Roadmap.md")}\n## Standing orders\n\n- Ask first.\n`,
  });
  expect(session(ada).fire("SubagentStart", { agent_id: "one" })).toContain("- Ask first.");
});

test("the review reads a note with Windows line ends as any other", () => {
  const text = note(["type: decision"], "## Context\n\nIt is slow.\n\n## Options\n\n## Decision\n");
  const repo = project({ "vault/decisions/dec-cache.md": text.replaceAll("\n", "\r\n") });
  expect(repo.kb("review")).toContain("(dec-cache)\n    It is slow.\n");
});
