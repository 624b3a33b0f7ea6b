import { expect, test } from "vitest";
import { session } from "../support/hooks.ts";
import { ended, folderAt, project, repository } from "../support/project.ts";
import { flagsOf, note } from "../support/story.ts";

const ASK = "vault/questions/ask-drop.md";
const EASE = "vault/decisions/dec-ease.md";
const SECTIONS = "## Context\n\nMail is slow.\n\n## Options\n\n## Decision\n\nSkip the mail.\n";

const PLAN = {
  "vault/arcs/arc-login.md": note(
    "arc",
    { status: "active", "amended-by": "dec-ease" },
    "## Goal\n\n## Exit criteria\n\n- [x] Locks\n",
  ),
  "vault/arcs/arc-data.md": note("arc", { status: "active" }, "## Goal\n"),
  "vault/chunks/chunk-drop.md": note("chunk", { arc: "arc-data" }),
  [ASK]: note("question", { title: "Drop the users table?", status: "open", blocks: "chunk-drop" }),
  [EASE]: note("decision", { title: "Ease it", status: "proposed" }, SECTIONS),
};

/** The same folder, in the shell of the agent ada. */
function asAgent({ root, home }) {
  const folder = folderAt(root, home);
  folder.env.NW_AGENT = "ada";
  return folder;
}

const unconfirmedIn = (repo) => repo.json("review").needs.unconfirmed.map(({ note }) => note.id);
const answerByHand = (repo) => repo.replace(ASK, "status: open", "status: answered\nanswer: Yes");

test("what an agent writes for the architect has no effect until one call confirms it", () => {
  const repo = project(PLAN);
  const ada = asAgent(repo);
  expect(ada.kb("set", "ask-drop", "status=answered", "answer=Yes")).toContain("still blocks chunk-drop");
  ada.kb("set", "dec-ease", "status=accepted", "decided-by=architect");
  repo.commit("The architect sweeps up an agent's edits");
  ada.replace("vault/Vision.md", "status: draft", "status: signed");
  expect(ada.tryCommit()).toMatchObject(ended(0, /Vision is signed, but unconfirmed/));

  expect(ada.try(["set", "arc-login", "status=done"])).toMatchObject(ended(1, /dec-ease is unconfirmed/));
  expect(ada.try(["next"]).output).toContain("ask-drop (unconfirmed)");
  expect(ada.try(["review", "confirm"])).toMatchObject(ended(1, /Only the architect confirms/));
  expect(repo.kb("review", "--mark-read")).toMatch(
    /1 thing needs you[^]*users table[^]*by ada[^]*answer: Yes/,
  );

  ada.replace("vault/Roadmap.md", "status: draft", "status: signed");
  expect(repo.kb("review", "confirm")).toMatch(/(Confirmed .*\n){3}.*Roadmap is left unconfirmed/);
  ada.git("checkout", "vault/Roadmap.md");
  ada.kb("set", "arc-login", "status=done");
  ada.commit();
  repo.git("clone", "-q", ".", "../clone");
  const clone = folderAt(repo.path("../clone"), repo.home);
  expect(unconfirmedIn(clone)).toEqual([]);
  expect(clone.kb("next")).toContain("chunk-drop");
});

test("the architect's commit puts their own edit on record, and nothing that a merge brings", () => {
  const repo = project(PLAN);
  const ada = repo.worktree("ada");
  ada.replace(EASE, "proposed", "accepted");
  ada.git("commit", "-qam", "Accept", "--no-verify");
  repo.git("merge", "--squash", "ada");
  repo.git("commit", "-qm", "Squash");

  answerByHand(repo);
  repo.git("commit", "-qm", "By path", ASK);
  repo.replace("vault/Vision.md", "status: draft", "status: signed");
  repo.git("commit", "-qam", "All");
  repo.replace("vault/Vision.md", /$/, "\nAnd safe.\n");
  repo.commit("Reworded");
  expect(repo.git("status", "--porcelain")).toBe("");
  expect(unconfirmedIn(repo)).toEqual(["dec-ease"]);
});

test("an act is refused if the note has changed since the review, and the architect's rejection is no flag", () => {
  const repo = project(PLAN);
  repo.kb("review");
  repo.replace(EASE, "Skip the mail", "Skip the tests");
  asAgent(repo).kb("review");
  expect(repo.try(["review", "accept", "dec-ease"])).toMatchObject(
    ended(1, /has changed since it was shown/),
  );
  expect(repo.read(EASE)).toContain("status: proposed");
  const { version } = repo.json("review").needs.decisions[0].note;
  repo.kb("review", "accept", "dec-ease");
  repo.commit();
  repo.replace(EASE, /$/, "\nAnd the tests too.\n");
  expect(flagsOf(repo.json("review"))).toEqual(["amended dec-ease"]);
  repo.commit("The architect's own addition");
  expect(repo.try(["review", "reject", "dec-ease", "--shown", version])).toMatchObject(
    ended(1, /accepted elsewhere/),
  );
  repo.kb("review", "reject", "dec-ease");
  asAgent(repo).commit();
  expect(flagsOf(repo.json("review"))).toEqual([]);
});

test("what 0.1.0 stored stands, before and after init, and an agent's new act does not", () => {
  const repo = project(PLAN);
  const ada = asAgent(repo);
  repo.remove("vault/nw-kb.confirmed");
  repo.replace(EASE, "proposed", "accepted\ndecided-by: architect");
  repo.git("commit", "-qam", "As 0.1.0 left it", "--no-verify");
  answerByHand(ada);
  ada.commit();
  const linked = repo.worktree("bob");
  linked.replace("vault/Vision.md", "status: draft", "status: signed");
  linked.git("commit", "-qam", "Signed under 0.1.0", "--no-verify");

  ada.kb("init");
  expect(repo.git("status", "--porcelain")).toBe("?? vault/nw-kb.confirmed");
  ada.commit();
  repo.git("merge", "-q", "bob");
  ada.kb("set", "arc-login", "status=done");
  expect(unconfirmedIn(repo)).toEqual(["ask-drop"]);
  ada.commit();
  repo.kb("review");
  repo.kb("review", "--mark-read");
  ada.replace("vault/nw-kb.confirmed", /\n/g, "\r\n");
  expect(flagsOf(repo.json("review"))).not.toContain("rules nw-kb.confirmed");
  ada.replace("vault/nw-kb.confirmed", /$/, "accepted more\n");
  expect(flagsOf(repo.json("review"))).toContain("rules nw-kb.confirmed");
  ada.remove("vault/nw-kb.confirmed");
  expect(flagsOf(repo.json("review"))).toContain("rules nw-kb.confirmed");
});

test("--mark-read marks what was shown, and an uncommitted flag that was read stays read", () => {
  const repo = project(PLAN);
  const ada = asAgent(repo);
  ada.kb("set", "chunk-drop", "status=dropped");
  expect(flagsOf(repo.json("review"))).toEqual(["dropped chunk-drop"]);
  ada.write({ "vault/Slip.md": "[[Nowhere]]\n" });
  ada.git("add", "vault/Slip.md");
  ada.git("commit", "-qm", "Slip past", "--no-verify");
  expect(repo.kb("review", "--mark-read")).toMatch(/Marked as read up to/);
  expect(flagsOf(repo.json("review"))).toEqual(["bypassed Slip past"]);
  repo.kb("review", "--mark-read");
  ada.commit();
  expect(flagsOf(repo.json("review"))).toEqual([]);
});

test("the hook marks an answer that an agent writes by hand, also in a vault that version 0.1.0 set up", () => {
  const repo = repository({ "vault/nw-kb.yaml": "version: 1\n", [ASK]: note("question") });
  repo.commit();
  const told = session(repo).write(ASK, note("question", { status: "answered", answer: "Drop it" }));
  expect(told).toContain("ask-drop is answered, but unconfirmed");
  repo.commit();
  expect(unconfirmedIn(repo)).toEqual(["ask-drop"]);
});
