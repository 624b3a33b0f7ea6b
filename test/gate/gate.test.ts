import { expect, test } from "vitest";
import { ended, project, repository } from "../support/project.ts";
import { ARC, closeHonestly, expectRefused, LOCK, signIn, states } from "../support/sign-in.ts";

const NOTES = { "vault/a.md": "See [[b]].\n", "vault/b.md": "# B\n" };
const BROKEN = { "vault/a.md": "See [[nowhere]].\n" };
const commit = (repo, ...args) => repo.run("git", ["commit", "-qm", "Work", ...args]);
const REFUSED = ended(1, /a\.md:1 .*nowhere.*link-broken/);

test.each([
  ["the main worktree", (repo) => repo],
  ["a linked worktree", (repo) => repo.worktree("kim")],
])("in %s, what is being committed is judged, and nothing else", (_, enter) => {
  const repo = enter(project(NOTES));
  repo.write(BROKEN);
  repo.git("add", "-A");
  repo.write(NOTES);
  expect(commit(repo)).toMatchObject(REFUSED);
  expect(commit(repo, "--amend")).toMatchObject(REFUSED);
  repo.write({ "vault/b.md": "# B\n\nMore.\n" });
  expect(commit(repo, "vault/b.md").code).toBe(0);

  repo.git("reset", "-q");
  repo.write({ ...BROKEN, "vault/c.md": "Fine.\n" });
  expect(commit(repo, "-a")).toMatchObject(REFUSED);
  expect(repo.run("git", ["commit", "-m", "Work", "a.md"], { cwd: "vault" })).toMatchObject(REFUSED);
  repo.git("add", "vault/c.md");
  expect(commit(repo).code).toBe(0);
});

test("a deletion is refused under the name of the note that links to it, also a quoted one", () => {
  const repo = project({ "vault/決定.md": "[[b]]\n", "vault/b.md": "" });
  repo.remove("vault/b.md");
  expectRefused(repo, "vault/決定.md:1");
});

test("an old problem blocks nothing, though its line moves or its note is renamed; a second one does", () => {
  const repo = project(BROKEN);
  repo.write({ "vault/a.md": "New words.\n\nSee [[nowhere]].\n" });
  repo.commit();
  repo.git("mv", "vault/a.md", "vault/z.md");
  repo.commit();
  expect(repo.try(["check"]).code).toBe(1);
  repo.replace("vault/z.md", /$/, "Again [[nowhere]].\n");
  expectRefused(repo, "z.md:4");
});

test("a merge is refused for what only the two sides together break, and not for what one side had", () => {
  const repo = project(NOTES);
  const other = repo.worktree("other");
  other.write({ "vault/old.md": "[[long gone]]\n" });
  other.git("add", "-A");
  commit(other, "--no-verify");
  repo.git("merge", "--no-ff", "other");

  other.write({ "vault/c.md": "[[a]]\n" });
  other.commit();
  repo.remove("vault/a.md");
  repo.commit();
  expect(repo.run("git", ["merge", "other"])).toMatchObject(ended(1, /c\.md:1/));
  expect(commit(repo).code).toBe(1);
});

test.each([
  ["merged", (repo) => repo.git("merge", "--no-edit", "work")],
  ["squashed", (repo) => [repo.git("merge", "--squash", "work"), repo.git("commit", "--no-edit")]],
  ["cherry-picked", (repo) => repo.git("cherry-pick", "main..work")],
  [
    "squashed by hand and rebased",
    (repo, work) => {
      work.git("reset", "--soft", "HEAD~2");
      work.commit();
      work.git("rebase", "main");
      repo.git("merge", "--ff-only", "work");
    },
  ],
  ["rebased", (repo, work) => [work.git("rebase", "main"), repo.git("merge", "--ff-only", "work")]],
])("a branch that honestly opened and closed an arc can be %s onto newer code", (_, land) => {
  const repo = signIn({ [ARC]: "---\ntype: arc\nstatus: planned\n---\n## Goal\n" });
  const work = repo.worktree("work");
  work.kb("set", "arc-login", "status=active");
  work.commit();
  work.write({ [LOCK]: "const tries = 3;\n" });
  closeHonestly(work);
  repo.write({ "src/auth/newer.js": "newer();\n" });
  repo.commit();
  const before = repo.git("rev-parse", "HEAD");
  land(repo, work);
  expect(states(repo)).toEqual(["met"]);
  expect(repo.try(["check", "--since", before])).toMatchObject(ended(0, /warning.*other code/));
  expect(repo.json("verify", "--check", "--since", before).results).toMatchObject([{ result: "met" }]);
});

test("--since catches what went round the gate, as GitHub annotations", () => {
  const repo = signIn();
  repo.replace(ARC, "active", "done");
  commit(repo, "-a", "--no-verify");
  expect(repo.try(["check", "--since", "HEAD~1", "--format", "github"])).toMatchObject(
    ended(1, /^::error file=vault\/arcs\/arc-login.md,line=4,title=arc-unfinished::/),
  );
  expect(repo.try(["check", "--since", "nowhere"]).code).toBe(2);
});

test("the gate fails closed, except on a branch that never had a vault", () => {
  const repo = repository({ "a.txt": "" });
  repo.commit();
  repo.git("branch", "old");
  expect(repo.try(["check", "--staged"]).code).toBe(2);
  repo.kb("init");
  repo.commit();
  repo.write({ "vault/nw-kb.yaml": "version: 1\nrules: [\n" });
  expectRefused(repo, "nw-kb.yaml:");
  repo.remove("vault");
  expectRefused(repo, "is gone");
  repo.git("checkout", "-qf", "old");
  repo.write({ "b.txt": "" });
  repo.commit();
});
