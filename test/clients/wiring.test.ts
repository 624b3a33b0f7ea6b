// The clients other than Claude Code, without running them: their files, and their hooks as they would call them.
import { describe, expect, test } from "vitest";
import { CLIENTS } from "../../src/clients/all.ts";
import { filesInShell } from "../../src/hooks/knowledge/shell-files.ts";
import { ended, plainFolder, repository } from "../support/project.ts";
import { LOCK, signIn } from "../support/sign-in.ts";

const OTHERS = "codex,gemini,copilot,opencode";

describe("init --client", () => {
  test("wires those named, remembers them in a clone, and uninstall restores every file", () => {
    const repo = repository({
      ".codex/config.toml": 'model = "x"\r\n[mcp_servers.db]\r\ncommand = "db"',
      ".gemini/settings.json": '{\n    // Ours\n    "mcpServers": { "db": { "command": "db" } }\n}\n',
      "GEMINI.md": "Ours.\n",
      ".prettierignore": "dist",
    });
    repo.commit();
    expect(repo.kb("init", "--client", OTHERS)).toMatch(/! Start codex.*\n! Start gemini.*\n! Start copilot/);
    expect([".claude", "CLAUDE.md", ".agents/skills/nw-kb-audit"].map(repo.has)).toEqual([
      false,
      false,
      true,
    ]);
    repo.remove(".git/nw-kb");
    expect(repo.json("init").written).toEqual([]);
    repo.kb("uninstall");
    expect(repo.git("status", "--porcelain", "-uall", "--", ":!vault")).toBe("");
  });

  test.each([
    [["--client", "codex,cursor"], {}, /no client "cursor".*claude, codex/],
    [["--client", "codex"], { ".codex/config.toml": "a = 1\nb = \n" }, /config\.toml: line 2/],
  ])("writes nothing when it cannot write all: %s", (args, files, message) => {
    const repo = repository(files);
    expect(repo.try(["init", ...args])).toMatchObject(ended(2, message));
    expect(repo.has("AGENTS.md")).toBe(false);
  });

  test("doctor tries each client's hooks and server, and knows its trust step", () => {
    const repo = repository();
    repo.kb("init", "--client", OTHERS);
    const states = () =>
      repo.json("doctor").checks.flatMap(({ name, state }) => (OTHERS.includes(name) ? state : []));
    expect(states()).toEqual(["warning", "warning", "warning", "ok"]);
    repo.write({
      "../home/.codex/config.toml": `[projects."${repo.root}"]\ntrust_level = "trusted"\n`,
      "../home/.gemini/trustedFolders.json": JSON.stringify({ [repo.path("sub")]: "TRUST_PARENT" }),
      "../home/.copilot/config.json": JSON.stringify({ trustedFolders: [repo.path("..")] }),
    });
    repo.remove(".opencode");
    expect(states()).toEqual(["warning", "ok", "ok", "broken"]);
  });
});

test("a client hears things once, and hears the digest again after a compaction that no event tells of", () => {
  const repo = signIn();
  const transcript = "../home/.copilot/session-state/one/events.jsonl";
  const fire = (event, more, ...args) => {
    const input = JSON.stringify({
      hook_event_name: event,
      session_id: "one",
      timestamp: 1,
      cwd: repo.root,
      ...more,
    });
    const { stdout } = repo.try(["hook", ...args], { input, env: { COPILOT_PROJECT_DIR: repo.root } });
    return stdout && JSON.parse(stdout).additionalContext;
  };
  // With only Claude Code wired, Copilot runs those hooks, and gets answers in its own shape.
  expect(fire("SessionStart")).toContain("nw-kb digest");
  repo.kb("init", "--client", "copilot");
  const read = (...args) => fire("PostToolUse", { tool_name: "Read", tool_input: { path: LOCK } }, ...args);
  expect([fire("SessionStart"), read()]).toEqual(["", ""]);
  const own = ["--client", "copilot"];
  expect(read(...own)).toContain("Five failures");

  const line = JSON.stringify({ type: "session.compaction_complete", data: { success: true } });
  const quoted = JSON.stringify({ type: "tool.execution_complete", data: line });
  repo.write({ [transcript]: `${quoted}\n${line.slice(0, 20)}` });
  expect(read(...own)).toBe("");
  repo.write({ [transcript]: `${quoted}\n${line}\n` });
  expect(read(...own)).toContain("nw-kb digest");
  expect(read(...own)).toContain("Five failures");
});

test.each(CLIENTS.slice(1))("in the shell of $title, nobody is the architect", ({ shellVariable }) => {
  const env = { [shellVariable]: "1" };
  const folder = plainFolder({ "vault/nw-kb.yaml": "" });
  expect(folder.try(["review", "confirm"], { env })).toMatchObject(ended(1, new RegExp(shellVariable)));
});

test.each([
  ["cat a.js 'my b.js' missing.js", ["a.js", "my b.js"]],
  ["(cd sub && sed -n 1,9p c.js) | head; wc -l < a.js", ["sub/c.js", "a.js"]],
  ["sed -i s/a/b/ a.js; echo x >> sub/c.js", ["a.js!", "sub/c.js!"]],
  ["apply_patch <<'E'\n*** Begin Patch\n*** Update File: my b.js\n*** End Patch\nE", ["my b.js!"]],
  ["git commit -m 'cat a.js' 2>/dev/null; ls a.js; grep -r x sub", []],
])("the files that a line of shell reads, or edits (!): %s", (line, expected) => {
  const { root } = plainFolder({ "a.js": "", "my b.js": "", "sub/c.js": "" });
  const found = filesInShell(line, root, /cat|sed|grep|head/);
  expect(found.map(({ path, edited }) => path.slice(root.length + 1) + (edited ? "!" : ""))).toEqual(
    expected,
  );
});
