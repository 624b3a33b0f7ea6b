import { expect, test } from "vitest";
import { chunk, hook } from "../../support/crew.ts";
import { pushedProject } from "../../support/remote.ts";
import { note } from "../../support/sign-in.ts";

const LIST = "src/web/list.txt";
const question = (id) => ({ [`vault/questions/${id}.md`]: note(["type: question", `title: ${id}?`]) });

/** A cloud agent that can only push branches, and a laptop with no set-up. */
function cloud() {
  const lines = Array.from({ length: 40 }, (_, at) => `line ${at}.\n`).join("");
  const { clone } = pushedProject({ [LIST]: lines, "vault/chunks/chunk-a.md": chunk() });
  const [agent, laptop] = ["cloud", "laptop"].map((name) => clone(name, { joins: false }));
  function push(branch, ...steps) {
    agent.git("switch", "-qc", branch, "origin/main");
    for (const [at, step] of steps.entries()) {
      step();
      agent.commit(`Step ${at} of ${branch}`);
    }
    agent.git("push", "-q", "origin", branch);
    laptop.git("fetch", "-q");
  }
  const edit = (folder, line) => () => folder.replace(LIST, `line ${line}.`, `edited ${line}.`);
  return { agent, laptop, push, edit };
}

test("a pushed branch is a line of work for the review, next, show and the overlap warning", () => {
  const { agent, laptop, push, edit } = cloud();
  push("feature/x", edit(agent, 1), () =>
    agent.write({ ...question("ask-it"), "vault/chunks/chunk-a.md": chunk("status: doing", "owner: cloud") }),
  );
  const { needs, commits } = laptop.json("review");
  expect(needs.questions).toMatchObject([
    { note: { id: "ask-it", unmerged: "origin/feature/x", asOf: expect.any(Number) } },
  ]);
  expect(commits.filter(({ unmerged }) => unmerged)).toHaveLength(2);
  expect(laptop.kb("next")).toMatch(/chunk-a is doing on branch origin\/feature\/x \(as of \d+ \w+ ago\)/);
  expect(laptop.kb("show", "ask-it")).toContain("on branch origin/feature/x");
  const read = { tool_name: "Read", tool_input: { file_path: laptop.path(LIST) } };
  expect(hook(laptop, "PostToolUse", read)).toContain(`${LIST} was also changed on branch origin/feature/x`);
  expect(hook(laptop, "PostToolUse", read)).not.toContain("also changed");
});

test("a clone with no main branch of its own has a digest, and a branch's name is quoted in advice", () => {
  const { agent, laptop, push } = cloud();
  push("x$(y)", () => agent.write(question("ask-it")));
  agent.git("branch", "-D", "main");
  expect(agent.kb("digest")).toContain("with 1 commit to land");
  expect(laptop.try(["review", "answer", "ask-it", "Yes"]).stderr).toContain("../FOLDER 'x$(y)'");
});

test("what was merged in any way, or abandoned, is left out, and what only looks like it is not", () => {
  const { agent, laptop, push, edit } = cloud();
  const ask = (id) => () => agent.write(question(id));
  push("merged", ask("ask-merged"));
  push("squashed", ask("ask-squashed"), edit(agent, 5), edit(agent, 6));
  push("rebased", ask("ask-rebased"), edit(agent, 15), edit(agent, 16));
  push("continued", ask("ask-first"), ask("ask-second"));
  push("rival", edit(agent, 25));
  agent.env.GIT_COMMITTER_DATE = new Date(Date.now() - 40 * 86_400_000).toISOString();
  push("abandoned", ask("ask-old"));

  edit(laptop, 35)();
  laptop.commit("Edit the same file");
  laptop.git("merge", "-q", "origin/merged");
  for (const landed of ["origin/squashed", "origin/continued~"]) {
    laptop.git("merge", "-q", "--squash", landed);
    laptop.commit("Squash");
  }
  laptop.git("cherry-pick", "origin/main..origin/rebased");
  laptop.remove("vault/questions");
  laptop.commit("Drop the questions");

  const { needs, commits } = laptop.json("review");
  expect(needs.questions.map(({ note }) => note.id)).toEqual(["ask-second"]);
  const unmerged = commits.filter((commit) => commit.unmerged);
  expect(new Set(unmerged.map(({ subject }) => subject.split(" ").at(-1)))).toEqual(
    new Set(["continued", "rival"]),
  );
});

test("a branch that has been idle for days brings only what waits for the architect", () => {
  const { agent, laptop, push } = cloud();
  agent.env.GIT_COMMITTER_DATE = new Date(Date.now() - 10 * 86_400_000).toISOString();
  push("asking", () => agent.write(question("ask-it")));
  push("dead", () =>
    agent.write({ "vault/predictions/bet-it.md": note(["type: prediction", "due: 2020-01-01"]) }),
  );
  const needs = (...args) => laptop.json("review", ...args).needs;
  expect(needs()).toMatchObject({ questions: [{ note: { id: "ask-it" } }], predictions: [] });
  expect(needs("--since", "11d").predictions).toHaveLength(1);
});

test("of many idle branches that ask, the latest five are read, and the review owns up to the rest", () => {
  const { agent, laptop, push } = cloud();
  for (const days of [8, 2, 3, 4, 5, 6, 7]) {
    agent.env.GIT_COMMITTER_DATE = new Date(Date.now() - days * 86_400_000).toISOString();
    push(`idle-${days}`, () => agent.write(question(`ask-${days}`)));
  }
  const { needs, gaps } = laptop.json("review");
  expect(needs.questions.map(({ note }) => note.id).sort()).toEqual([2, 3, 4, 5, 6].map((n) => `ask-${n}`));
  expect(gaps).toEqual([expect.stringContaining("2 idle branches (origin/idle-7, origin/idle-8)")]);
  expect(laptop.json("review", "--since", "9d").needs.questions).toHaveLength(7);
  laptop.git("config", "nw-kb.remote", "origin");
  expect(laptop.kb("review", "answer", "ask-8", "Yes")).toContain("ask-8");
});
