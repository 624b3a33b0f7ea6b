import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { bash, describeWithClient, sandbox, tool, until } from "../support/client.ts";
import { LOCK, signIn } from "../support/sign-in.ts";

const CRITERION = "A locked account cannot sign in";
const INVARIANT = "Five failures lock an account.";

describeWithClient("what reaches the model through the real Claude Code", () => {
  test("the digest, a ledger, a broken link, a refused commit and a search", async () => {
    const repo = signIn();
    const read = tool("Read", { file_path: repo.path(LOCK) });
    const agent = (await sandbox(repo)).agent(
      repo,
      read,
      tool("Read", { file_path: repo.path(LOCK), limit: 1 }),
      tool("Write", { file_path: repo.path("vault/Idea.md"), content: "See [[no-such-note]].\n" }),
      bash("git add -A && git commit -m Idea"),
      tool("mcp__nw-kb__search", { query: "where do sessions live" }),
      bash('command -v nw-kb && nw-kb handoff --now "The idea needs its link mended."'),
      "Done.",
    );
    expect(await agent.headless("ok, go on")).toMatchObject({ code: 0 });
    const [start, first, second, written, committed, searched, typed] = agent.requests.map(
      ({ latest }) => latest,
    );
    expect(start).toMatch(/nw-kb digest for main[^]*People sign in[^]*A locked account cannot sign in/);
    expect(agent.requests[0].text).toMatch(/The whole system is yours/);
    for (const name of ["nw-kb-bootstrap", "nw-kb-audit", "nw-kb-reviewer"])
      expect(JSON.stringify(agent.requests[0].body)).toContain(`${name}:`);
    expect(start).not.toContain(INVARIANT);
    expect(first).toContain(INVARIANT);
    expect(second).not.toContain(INVARIANT);
    expect(written).toMatch(/vault\/Idea\.md:1 .*no-such-note.*link-broken/);
    expect(committed).toContain("nw-kb refused the commit");
    expect(repo.git("log", "--format=%s")).toBe("Start");
    expect(searched).toContain("dec-store");
    expect(typed).toContain(".git/nw-kb-bin/nw-kb");
  });

  test("after compaction: the digest with the latest handoff, and the ledger once more", async () => {
    const repo = signIn();
    const read = tool("Read", { file_path: repo.path(LOCK) });
    const agent = (await sandbox(repo)).agent(
      repo,
      read,
      bash('nw-kb handoff --now "Reset is half done."'),
      "Handed off.",
    );
    const pane = await agent.terminal();
    await pane.submit("ok, go on");
    await pane.shows("Handed off.");
    await pane.submit("/compact");
    await pane.shows("Compacted");
    expect(agent.summaries[0].latest).toContain("Keep what only this conversation knows");
    const before = agent.requests.length;
    agent.script(tool("Read", { file_path: repo.path(LOCK), limit: 1 }), "Carried on.");
    await pane.submit("yes, go on");
    await pane.shows("Carried on.");
    const [fresh, again] = agent.requests.slice(before);
    expect(fresh.text).toMatch(/nw-kb digest for main[^]*Reset is half done[^]*A locked account/);
    expect(fresh.text).not.toContain(INVARIANT);
    expect(again.latest).toContain(INVARIANT);
  });

  test("a named note, a subagent's digest, and the manual's recipe for a hook of one's own", async () => {
    const recipe = /```json\n(\{\s*"hooks"[^]*?)```/.exec(readFileSync("docs/agents.md", "utf8"))[1];
    const repo = signIn({ ".claude/settings.local.json": recipe });
    const task = {
      subagent_type: "nw-kb-reviewer",
      description: "Review",
      prompt: "Look it over.",
      run_in_background: false,
    };
    const agent = (await sandbox(repo)).agent(repo, tool("Agent", task), "Sound.", "Done.");
    await agent.headless("ledger-auth redis");
    expect(agent.requests[0].latest).toContain(INVARIANT);
    expect(agent.requests[0].latest).toMatch(/UserPromptSubmit hook success[^]*dec-store\.md/);
    const reviewer = await agent.hears("the work that your task is part of");
    expect(reviewer.latest).toContain(CRITERION);
    expect(reviewer.body.tools.map(({ name }) => name)).not.toEqual(
      expect.arrayContaining([expect.stringMatching(/Bash|Edit|Write/)]),
    );
  });

  test("an agent that enters a worktree writes there through MCP, under that worktree's name", async () => {
    const repo = signIn({ ".gitignore": ".claude/worktrees\n" });
    const agent = (await sandbox(repo)).agent(
      repo,
      tool("EnterWorktree", { name: "kit" }),
      tool("mcp__nw-kb__handoff", { now: "Moved in." }),
      "Done.",
    );
    await agent.headless("ok, go on");
    expect(repo.git("status", "--porcelain")).toBe("");
    expect(repo.read(".claude/worktrees/kit/vault/handoffs/handoff-kit.md")).toContain("Moved in.");
  });

  test("a question that the user answers in the dialog becomes a note", async () => {
    const repo = signIn();
    const options = ["Five", "Ten"].map((label) => ({ label, description: `${label} tries` }));
    const questions = [{ question: "How many tries?", header: "Tries", options, multiSelect: false }];
    const agent = (await sandbox(repo)).agent(repo, tool("AskUserQuestion", { questions }), "Thanks.");
    const pane = await agent.terminal();
    await pane.submit("ok, go on");
    await pane.shows("Ten tries");
    expect(repo.json("show", "ask-how-many-tries").status).toBe("open");
    // The dialog ignores keys that come as it opens.
    await until(() => !pane.screen().includes("Ten tries") || void pane.press("2"), pane.screen);
    await agent.hears("nw-kb recorded the answer");
    expect(repo.json("show", "ask-how-many-tries").properties).toMatchObject({
      status: "answered",
      answer: "Ten",
    });
  });
});
