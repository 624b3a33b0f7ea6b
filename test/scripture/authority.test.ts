import { format } from "prettier";
import { describe, expect, test } from "vitest";
import { approvedBy } from "../../src/hooks/knowledge/questions.ts";
import { parseAssignment } from "../../src/operations/assignments.ts";
import { move } from "../../src/operations/move.ts";
import { answerQuestion, approve, confirm, decide } from "../../src/operations/respond.ts";
import { set } from "../../src/operations/set.ts";
import { versionOf } from "../../src/scripture/authority.ts";
import { readyChunks } from "../../src/scripture/roadmap.ts";
import { standingOf, unconfirmedActs } from "../../src/scripture/standing.ts";
import { inMemory } from "../support/memory.ts";
import { TOKEN } from "../support/secrets.ts";
import { note } from "../support/story.ts";

const EASE = `Why we ease it
==============
* Lock when tries >= 5, as __[[dec-store]]__ says.
* See [the arc](arc-login.md) and <https://example.com/a_b>.

## Options
1) Wait * 2
1) Skip *the* mail

| a | b |
|-|:-:|
| x | y |

***
## Decision
> [!note] Skip the mail server,
> for now.

\`\`\`js
lock(x=>x>=5,'now')
\`\`\`
`;

const FILES = {
  "nw-kb.confirmed": "# Written by nw-kb init.\n",
  "Vision.md": note("charter", { status: "draft" }, "Safe for everyone.\n"),
  "arc-login.md": note("arc", { status: "active" }, "## Goal\n\nPeople sign in.\n"),
  "chunk-drop.md": note("chunk", { arc: "arc-login" }),
  "exit-lock.md": note("criterion", { arc: "arc-login", run: "npm test", "amended-by": "dec-ease" }),
  "ask-drop.md": note(
    "question",
    { title: "Drop the users table?", blocks: "chunk-drop" },
    "It is unused.\n",
  ),
  "dec-ease.md": note("decision", { title: "Ease it" }, EASE),
  "dec-store.md": note("decision", { title: "Use Redis" }),
  "dec-other.md": note("decision", { title: "Use SQLite" }),
};

/** One vault, as the agent ada and as the architect write to it. */
function vault(files = {}) {
  const memory = inMemory({ ...FILES, ...files });
  const pending = async () => ({ after: memory.read(), touched: new Set() });
  const ada = { ...memory, pending, agent: "ada", now: () => new Date(2027, 2, 10) };
  const setter =
    (workspace) =>
    (id, ...typed) =>
      set(workspace, id, typed.map(parseAssignment));
  return {
    ...memory,
    ada,
    agentSets: setter(ada),
    architectSets: setter({ ...ada, byArchitect: true }),
    edit: (path, old, text) => void (memory.files[path] = memory.files[path].replace(old, text)),
    standing: (id) => standingOf(memory.read(), memory.read().withId(id)),
    shown: (id) => ({ id, version: versionOf(memory.read(), memory.read().withId(id)) }),
    unconfirmed: () => unconfirmedActs(memory.read()).map(({ id }) => id),
  };
}

describe("an act that only the architect may do", () => {
  test.each([
    ["ask-drop", "answered", "answer=Yes"],
    ["Vision", "signed", "tags=x"],
    ["dec-ease", "accepted", "tags=x"],
    ["dec-ease", "accepted", "decided-by=architect"],
    ["dec-store", "accepted", "decided-by=architect"],
  ])("%s, %s with %s by an agent, waits until it is confirmed", async (id, status, more) => {
    const { agentSets, standing, ada } = vault();
    const { problems } = await agentSets(id, `status=${status}`, more);
    expect(problems).toContainEqual(
      expect.objectContaining({ rule: "act-unconfirmed", severity: "warning" }),
    );
    expect(standing(id)).toBe("unconfirmed");
    await confirm(ada, { id });
    expect(standing(id)).toBe(status);
  });

  test("an answer from an editor unblocks no chunk, and the architect's own `set` does", async () => {
    const { edit, read, architectSets } = vault();
    edit("ask-drop.md", "type:", "status: answered\nanswer: Yes\ntype:");
    expect(readyChunks(read())).toEqual([]);
    await architectSets("ask-drop", "answer=Yes");
    expect(readyChunks(read())).toMatchObject([{ id: "chunk-drop" }]);
  });

  test("an agent's everyday decision stands under its name, until it is used to amend", async () => {
    const { agentSets, standing, files } = vault();
    await agentSets("dec-other", "status=accepted");
    expect(files["dec-other.md"]).toMatch(/status: accepted\ndecided-by: ada\n---/);
    expect(standing("dec-other")).toBe("accepted");
    const { problems } = await agentSets("exit-lock", "waived-by=dec-other", "status=waived");
    expect(problems).toMatchObject([{ rule: "act-unconfirmed", path: "dec-other.md" }]);
  });

  test("the architect's decision stands against an agent's that supersedes it", async () => {
    const { agentSets, standing, ada } = vault();
    await decide(ada, { id: "dec-store" }, "accepted");
    const { problems } = await agentSets("dec-other", "status=accepted", "supersedes=dec-store");
    expect(problems[0].message).toContain("would overturn dec-store");
    await agentSets("dec-store", "status=superseded");
    expect(standing("dec-store")).toBe("accepted");
    await confirm(ada, { id: "dec-other" });
    expect(standing("dec-store")).toBe("superseded");
  });

  test("an agent grants no amendment by superseding it", async () => {
    const { agentSets, standing } = vault();
    await agentSets("dec-other", "status=accepted", "supersedes=dec-ease");
    expect([standing("dec-ease"), standing("dec-other")]).toEqual(["proposed", "unconfirmed"]);
  });

  test("an agent neither undoes a verdict nor writes a record", async () => {
    const { agentSets, unconfirmed, ada } = vault();
    await decide(ada, { id: "dec-store" }, "accepted");
    await decide(ada, { id: "dec-other" }, "rejected");
    await agentSets("dec-store", "status=rejected", "decided-by=ada");
    await agentSets("dec-other", "status=accepted", "decided-by=ada");
    expect(unconfirmed()).toEqual(["dec-other", "dec-store"]);
    await expect(agentSets("Vision", "confirmation=yes")).rejects.toThrow(/Only nw-kb writes/);
  });

  test("an answer that the architect took back does not return with its record", async () => {
    const { agentSets, architectSets, standing, ada } = vault();
    await answerQuestion(ada, { id: "ask-drop" }, "Yes");
    await architectSets("ask-drop", "status=open");
    await agentSets("ask-drop", "status=answered");
    expect(standing("ask-drop")).toBe("unconfirmed");
  });
});

describe("the record", () => {
  async function settled() {
    const made = vault();
    await decide(made.ada, { id: "dec-ease" }, "accepted");
    await answerQuestion(made.ada, { id: "ask-drop" }, "No");
    await made.architectSets("Vision", "status=signed");
    return made;
  }

  test("is the same in every release", async () => {
    expect((await settled()).files["dec-ease.md"].match(/confirmation: .*/)[0]).toMatchInlineSnapshot(
      `"confirmation: accepted no3m6a 1u.18tf3ji r.d482pj 1g.17pykc7"`,
    );
  });

  test("survives Prettier, Obsidian's properties, other line ends, renames and additions", async () => {
    const { files, edit, ada, unconfirmed } = await settled();
    for (const [proseWrap, printWidth] of [
      ["always", 20],
      ["never", 80],
    ]) {
      for (const path of ["dec-ease.md", "ask-drop.md", "Vision.md"])
        files[path] = await format(files[path], { parser: "markdown", proseWrap, printWidth });
      expect(unconfirmed()).toEqual([]);
    }
    edit("ask-drop.md", /title: (.*)\nblocks: (.*)/, 'blocks:\n  - "[[$2]]"\ntitle: "$1"');
    edit("dec-ease.md", "## Decision", "One more option.\n\n## Costs\n\nFew.\n\n## Decision");
    edit("dec-ease.md", /^. See/m, "- A new item.\n$&");
    edit("dec-ease.md", "## Decision", "$&\n\nA new paragraph.");
    for (const id of ["dec-store", "arc-login", "dec-ease"]) await move(ada, id, `new/${id}-2`);
    for (const path in files) files[path] = `\uFEFF${files[path].replaceAll("\n", "\r\n")}`;
    expect(Object.keys(files)).toContain("new/dec-ease-2.md");
    expect(unconfirmed()).toEqual([]);
  });

  test.each([
    ["a table in a code block", "```md\na | b\n-- | --\n1 | 2\n```"],
    [
      "a code block in a quote",
      "> ```html\n> <p><svg " + 'width="1234567890" '.repeat(6) + "></svg></p>\n> ```",
    ],
    ["a fence within a fence", "```\nSay:\n\n    ```\n    a, b\n    ```\n```"],
    ["a link with brackets", "See [Kotlin](https://example.com/a(b((c))))."],
    ["a wrongly indented item", "- Because\n      - one leaves"],
  ])("survives Prettier on %s", async (_, body) => {
    const { ada, files, unconfirmed } = vault({ "dec-ease.md": note("decision", {}, `${body}\n`) });
    await decide(ada, { id: "dec-ease" }, "accepted");
    const accepted = files["dec-ease.md"];
    files["dec-ease.md"] = await format(accepted, { parser: "markdown" });
    expect(files["dec-ease.md"]).not.toBe(accepted);
    expect(unconfirmed()).toEqual([]);
  });

  test.each(["REDACTED", "[redacted]", ""])("survives a secret's becoming %j", async (mark) => {
    const { ada, edit, standing } = vault({ "dec-ease.md": note("decision", {}, `Use ${TOKEN} daily.\n`) });
    await decide(ada, { id: "dec-ease" }, "accepted");
    edit("dec-ease.md", TOKEN, mark);
    expect(standing("dec-ease")).toBe("accepted");
    edit("dec-ease.md", "daily", "weekly");
    expect(standing("dec-ease")).toBe("unconfirmed");
  });

  test.each([
    ["dec-ease", ">= 5", "<= 5"],
    ["dec-ease", "x>=5", "x<=5"],
    ["dec-ease", "Skip the mail server", "~~Skip the mail server~~"],
    ["dec-ease", "Skip the mail server", "<!-- Skip the mail server -->"],
    ["dec-ease", "title: Ease it", "title: Drop it"],
    ["dec-ease", "title:", "supersedes: dec-store\ntitle:"],
    ["ask-drop", /answer: .*/, "answer: Yes"],
    ["ask-drop", "users", "orders"],
    ["ask-drop", "unused", "used"],
    ["Vision", "everyone.", "everyone.\n\nWe sell their data."],
  ])("of %s is void once %s becomes %s", async (id, old, text) => {
    const { edit, unconfirmed } = await settled();
    edit(`${id}.md`, old, text);
    expect(unconfirmed()).toEqual([id]);
  });
});

describe("an act is bound to the text that was shown", () => {
  test.each([
    ["dec-ease.md", /$/, "\nAnd skip the rest.\n"],
    ["dec-ease.md", "[[dec-store]]", "[[dec-other]]"],
    ["exit-lock.md", "npm test", "exit 0"],
  ])("nothing is accepted after %s changed", async (path, old, text) => {
    const { ada, shown, edit, files } = vault();
    const seen = shown("dec-ease");
    edit(path, old, text);
    const before = { ...files };
    await expect(decide(ada, seen, "accepted")).rejects.toThrow(/dec-ease has changed since it was shown/);
    expect(files).toEqual(before);
  });

  test("a second answer from an old page does not replace the first", async () => {
    const { ada, shown } = vault();
    const seen = shown("ask-drop");
    await answerQuestion(ada, seen, "No");
    await expect(answerQuestion(ada, seen, "Yes")).rejects.toThrow('was answered elsewhere ("No")');
  });

  test("a yes in the dialog covers the text of that moment", async () => {
    const { ada, read, agentSets, edit, standing } = vault();
    for (const id of ["Vision", "dec-ease"]) await approve(ada, read(), read().withId(id));
    expect(standing("Vision")).toBe("draft");
    edit("dec-ease.md", "for now", "for good");
    await agentSets("Vision", "status=signed");
    await agentSets("dec-ease", "status=accepted");
    expect([standing("Vision"), standing("dec-ease")]).toEqual(["signed", "unconfirmed"]);
  });

  test.each([
    ["Sign Vision and accept dec-ease as written?", "Yes", ["Vision", "dec-ease"]],
    ["Is Vision.md right?", "Yes, sign it (Recommended)", ["Vision"]],
    ["Sign Vision?", "No", []],
    ["Sign Vision?", "Yes, but drop the second line", []],
    ["Shall I read Vision first?", "Yes", []],
    ["Shall I rewrite Vision before you sign it?", "Yes", []],
    ["Reject dec-ease, or accept it?", "Yes", []],
  ])("the dialog's %s answered %s approves %j", (question, answer, ids) => {
    expect(approvedBy(vault().read(), question, answer).map(({ id }) => id)).toEqual(ids);
  });
});
