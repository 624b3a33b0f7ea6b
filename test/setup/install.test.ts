import { chmodSync, readdirSync, readlinkSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { settings as hookSettings } from "../../src/clients/claude/setup.ts";
import { commentedFile, serversFile } from "../../src/clients/files.ts";
import { barePath, session } from "../support/hooks.ts";
import { ended, folderAt, plainFolder, project, repository } from "../support/project.ts";

const SETTINGS = ".claude/settings.json";
const OWN_HOOK = { matcher: "Bash", hooks: [{ type: "command", command: "./mine.sh" }] };
const status = (repo) => repo.git("status", "--porcelain", "-uall", "--", ":!vault");

describe("init", () => {
  test("what it writes passes check, commits, names no path of this machine, and is written once", () => {
    const repo = repository();
    repo.kb("init");
    expect(repo.json("check").problems).toEqual([]);
    repo.commit();
    for (const path of [repo.root, process.execPath, process.cwd()])
      expect(repo.run("git", ["grep", "-lF", path]).output).toBe("");
    for (const file of readdirSync(repo.path("vault/templates")))
      expect(repo.read(`vault/templates/${file}`)).toContain(`type: ${file.slice(0, -3)}`);
    repo.kb("new", "arc", "From the template");
    expect(repo.json("check").problems).toEqual([]);
    repo.replace("CLAUDE.md", "The whole system", "All of it");
    repo.write({ ".claude/agents/nw-kb-reviewer.md": "Mine.\n", "vault/Vision.md": "Mine.\n" });
    expect(repo.json("init").written).toEqual([]);
  });

  test.each([
    [
      "at the repository's root",
      ".",
      { ".gitignore": "node_modules\n", "node_modules/x/Roadmap.md": "", "templates/a.html": "" },
    ],
    ["in a deeper folder", "docs/my vault", { "docs/my vault/notes/vision.md": "Ours.\n" }],
    [
      "with a schema of its own",
      "vault",
      { "vault/nw-kb.yaml": "types: { charter: { properties: { owner: { required: true } } } }\n" },
    ],
  ])("a vault %s gets what it lacks, and is sound", (_, vault, files) => {
    const repo = repository(files);
    repo.kb("init", "--vault", vault);
    for (const [path, text] of Object.entries(files)) expect(repo.read(path)).toBe(text);
    expect(repo.json("check").problems).toEqual([]);
    expect(repo.has(join(vault, "templates/arc.md"))).toBe(vault.startsWith("docs"));
    repo.commit();
    expect(repo.try(["doctor"])).toMatchObject(ended(0, /each refused a broken note/));
  });

  test("a new CLAUDE.md does not hide AGENTS.md, and a link between the two stays one", () => {
    const repo = project({ "AGENTS.md": "Use tabs.\n" });
    expect(repo.read("CLAUDE.md")).toMatch(/^@AGENTS\.md$/m);
    expect(repo.read("AGENTS.md")).toMatch(/^Use tabs[^]*nw-kb handoff/);

    const linked = repository({ "AGENTS.md": "Use tabs.\n" });
    symlinkSync("AGENTS.md", linked.path("CLAUDE.md"));
    linked.commit();
    linked.kb("init");
    expect(linked.read("CLAUDE.md").match(/nw-kb: begin/g)).toHaveLength(1);
    linked.kb("uninstall");
    expect(status(linked)).toBe("");
  });

  test("settings that cannot be read stop it before anything is written", () => {
    const repo = repository({ [SETTINGS]: '{\n"hooks": {,}}' });
    expect(repo.try(["init"])).toMatchObject(ended(2, /settings\.json: line 2/));
    expect(repo.git("status", "--porcelain", "-uall")).toBe(`?? ${SETTINGS}`);
  });

  test("so does a file in the place of a client's folder", () => {
    const repo = repository({ ".codex": "" });
    expect(repo.try(["init", "--client", "codex"])).toMatchObject(ended(2, /\.codex is a file/));
    expect(repo.has("AGENTS.md")).toBe(false);
  });

  test("it refuses a second vault, which the gate would not judge", () => {
    const repo = project();
    expect(repo.try(["init", "--vault", "docs/kb"])).toMatchObject(ended(2, /has its vault in vault/));
    expect(repo.has("docs")).toBe(false);
  });

  test("it tells of ignored files, and of a hook manager that will write over the gate", () => {
    const repo = repository({
      ".gitignore": ".claude\n",
      ".git/hooks/pre-commit": "#!/bin/sh\nlefthook run\n",
      "lefthook.toml": "",
    });
    chmodSync(repo.path(".git/hooks/pre-commit"), 0o755);
    expect(repo.kb("init")).toMatch(/! git ignores \.claude\/settings\.json.*\n! When lefthook/);
  });

  test("outside git it makes the vault, and says what is missing", () => {
    const folder = plainFolder();
    expect(folder.kb("init")).toContain("git init");
    expect(folder.has(SETTINGS)).toBe(true);
    expect(folder.json("check").problems).toEqual([]);
  });
});

describe("the installed hook command", () => {
  test("finds nw-kb with a bare PATH, also in a linked worktree, and puts it on the agent's", () => {
    const repo = project();
    const [PATH, CLAUDE_ENV_FILE] = [barePath(), join(repo.home, "env")];
    for (const folder of [repo, repo.worktree("kit's")])
      expect(session(folder).installed("SessionStart", { PATH, CLAUDE_ENV_FILE })).toMatchObject(
        ended(0, /nw-kb digest for/),
      );
    expect(
      repo.run("sh", ["-c", '. "$0"; nw-kb status', CLAUDE_ENV_FILE], { env: { PATH } }).stdout,
    ).toContain("No arcs");
  });

  test("works in a repository with a colon in its path, as do the server and the agent's shell", () => {
    const top = plainFolder();
    top.git("init", "-qb", "main", "shop:v2");
    const repo = folderAt(top.path("shop:v2"), top.home);
    repo.kb("init");
    repo.commit();
    const env = { PATH: barePath(), CLAUDE_ENV_FILE: join(repo.home, "env") };
    expect(session(repo).installed("SessionStart", env)).toMatchObject(ended(0, /nw-kb digest for/));
    expect(repo.run("bash", ["-c", '. "$0"; nw-kb status', env.CLAUDE_ENV_FILE]).stdout).toContain("No arcs");
    expect(repo.try(["doctor"], { env })).toMatchObject(ended(0, /answered a search/));
  });

  test("in a clone without nw-kb, says so once and fails no hook", () => {
    const repo = project();
    repo.git("clone", "-q", ".", "../clone");
    const clone = session(folderAt(repo.path("../clone"), repo.home));
    expect(clone.installed("SessionStart", { PATH: barePath() })).toMatchObject(ended(0, /nw-kb init/));
    expect(clone.installed("Stop", { PATH: barePath() })).toMatchObject({ code: 0, stdout: "" });
  });
});

describe("uninstall", () => {
  test.each([
    ["none", {}],
    ["empty ones", { [SETTINGS]: '{"hooks": {"Stop": []}}', ".mcp.json": "{}\n", "CLAUDE.md": "" }],
    [
      "as people save them",
      {
        [SETTINGS]: `\uFEFF${JSON.stringify({ hooks: { PostToolUse: [OWN_HOOK] }, model: "x" }, null, "\t").replaceAll("\n", "\r\n")}`,
        ".mcp.json": '{ "mcpServers": { "db": { "command": "db" } } }',
        "CLAUDE.md": "\uFEFF# Ours\r\n\r\nNo last line end",
        "AGENTS.md": "Theirs.\n\n\n",
      },
    ],
  ])("restores the user's files byte for byte: %s", (_, files) => {
    const repo = repository({ "README.md": "", ...files });
    repo.commit();
    const exclude = repo.read(".git/info/exclude");
    repo.kb("init");
    repo.kb("uninstall");
    expect(status(repo)).toBe("");
    expect(repo.has(".claude")).toBe(SETTINGS in files);
    expect(repo.read(".git/info/exclude")).toBe(exclude);
    expect(repo.has("vault/Home.md")).toBe(true);
  });

  test("keeps what the user has changed since", () => {
    const repo = project({ "CLAUDE.md": "Before.\n" });
    const settings = JSON.parse(repo.read(SETTINGS));
    settings.hooks.Stop.push(OWN_HOOK);
    repo.write({ [SETTINGS]: JSON.stringify(settings), "CLAUDE.md": `${repo.read("CLAUDE.md")}After.\n` });
    repo.replace(".claude/agents/nw-kb-reviewer.md", "You review", "You judge");
    expect(repo.kb("uninstall")).toContain("nw-kb-reviewer.md has edits of yours");
    expect(JSON.parse(repo.read(SETTINGS))).toEqual({ hooks: { Stop: [OWN_HOOK] } });
    expect(repo.read("CLAUDE.md")).toBe("Before.\nAfter.\n");
    expect(repo.read(".claude/agents/nw-kb-reviewer.md")).toContain("You judge");
  });

  test.each([
    '{\n  "mcpServers": {\n    // "old": {}\n  }\n}',
    '{\r\n  "mcpServers": { // None yet.\r\n  }\r\n}',
    '{\n  "mcpServers": {\n    "db": { "url": "http://db" } // Ours, for now.\n  }\n}',
    '{\n  "mcpServers": {\n    "db": {} /* a, b */,\n  },\n}',
  ])("in another clone too, it keeps the comments of %j", (text) => {
    const { add, remove } = serversFile(".mcp.json");
    expect(add(text)).not.toMatch(/^ *\} \/\//m);
    expect(remove(add(text))).toBe(text);
  });

  test("it does not join the lines on each side of its block", () => {
    const { add, remove } = commentedFile(".prettierignore", ["vault"]);
    expect(remove(`${add("dist")}build\n`)).toBe("dist\nbuild\n");
  });

  test("links stay links, even those that lead nowhere yet, and files keep their modes", () => {
    const repo = repository({
      ".prettierignore": "dist\n",
      "shared.json": "[]",
      "vault/.obsidian/app.json": "{}",
    });
    const links = { "CLAUDE.md": "AGENTS.md", "vault/.obsidian/community-plugins.json": "../../shared.json" };
    for (const [path, target] of Object.entries(links)) symlinkSync(target, repo.path(path));
    chmodSync(repo.path(".prettierignore"), 0o666);
    expect(repo.kb("init")).toContain("community-plugins.json is a link");
    expect(repo.read("CLAUDE.md")).toContain("nw-kb handoff");
    repo.kb("uninstall");
    for (const [path, target] of Object.entries(links)) expect(readlinkSync(repo.path(path))).toBe(target);
    expect(statSync(repo.path(".prettierignore")).mode & 0o777).toBe(0o666);
  });

  test("any settings come back as they were", () => {
    const hooks = fc.dictionary(fc.constantFrom("Stop", "SessionStart", "Other"), fc.constant([OWN_HOOK]), {
      minKeys: 1,
    });
    const settings = fc.record(
      { first: fc.jsonValue(), hooks, last: fc.string() },
      { requiredKeys: ["last"] },
    );
    fc.assert(
      fc.property(
        settings,
        fc.constantFrom("", "  ", "\t"),
        fc.constantFrom("\n", "\r\n"),
        (value, indent, eol) => {
          const text = JSON.stringify(value, null, indent).replaceAll("\n", eol);
          const installed = hookSettings.file.add(text);
          expect(JSON.parse(installed).hooks.Stop.at(-1).hooks[0].command).toContain("nw-kb hook");
          expect(hookSettings.file.remove(installed)).toBe(text);
        },
      ),
      { numRuns: 40 },
    );
  });
});

describe("doctor", () => {
  test("passes a sound project, leaves no trace, and counts what the hooks cost", () => {
    const repo = project();
    const { length } = session(repo).start();
    const objects = repo.git("count-objects");
    const { ok, checks, costs } = repo.json("doctor");
    expect(checks.filter(({ state }) => state !== "ok")).toEqual([]);
    expect({ ok, costs }).toMatchObject({ ok: true, costs: [{ event: "SessionStart", characters: length }] });
    expect([repo.git("status", "--porcelain"), repo.git("count-objects")]).toEqual(["", objects]);
  });

  test.each([
    ["gate", (repo) => repo.remove(".git/hooks/pre-merge-commit")],
    ["gate", (repo) => repo.replace(".git/hooks/pre-commit", "\n", "\nexit 0\n")],
    ["hooks", (repo) => repo.replace(SETTINGS, '"PreCompact"', '"Other"')],
    ["hooks", (repo) => repo.write({ ".claude/settings.local.json": '{"disableAllHooks": true}' })],
    ["mcp", (repo) => repo.replace(".mcp.json", "nw-kb mcp", "nw-kb mpc")],
    ["gate,hooks,mcp", (repo) => writeFileSync(repo.path(".git/nw-kb-bin/nw-kb"), "#!/bin/sh\nexit 1\n")],
  ])("finds what is broken, with its mend: %s", (names, spoil) => {
    const repo = project();
    spoil(repo);
    const { code, stdout } = repo.try(["doctor", "--json"]);
    const broken = JSON.parse(stdout).checks.filter(({ state, mend }) => state === "broken" && mend);
    expect([code, broken.map(({ name }) => name).join()]).toEqual([1, names]);
  });
});
