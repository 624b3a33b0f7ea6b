// A set-up must outlive upgrades, hook managers, formatters and a kill.
import { chmodSync, mkdirSync, renameSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { check, getFileInfo } from "prettier";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { instructionsFile, wholeFile } from "../../src/clients/files.ts";
import { launcherText } from "../../src/gate/launcher.ts";
import { findRepo } from "../../src/git/repo.ts";
import { hookManagerFiles } from "../../src/setup/hook-managers.ts";
import { barePath } from "../support/hooks.ts";
import { ended, plainFolder, project, repository } from "../support/project.ts";

const ALL = "claude,codex,gemini,copilot,opencode";
const LAUNCHER = ".git/nw-kb-bin/nw-kb";
const OWN = "node_modules/nw-kb/dist/nw-kb.cjs";
const says = (word) => `console.log("${word}");\n`;

function script(repo, path, text) {
  repo.write({ [path]: `#!/bin/sh\n${text}\n` });
  chmodSync(repo.path(path), 0o755);
}

describe("the launcher", () => {
  test("follows the worktree's own nw-kb, then the main worktree's, then PATH, then the stored one", () => {
    const main = project({ ".gitignore": "node_modules\n", "src/a.js": "" });
    const ada = main.worktree("ada");
    const PATH = `${dirname(main.path(LAUNCHER))}:${main.path("../links")}:${main.path("../bin")}:${barePath()}`;
    const ran = (folder, cwd) =>
      folder.run(main.path(LAUNCHER), ["--version"], { cwd, env: { PATH } }).output;
    mkdirSync(main.path("../links"));
    symlinkSync(main.path(LAUNCHER), main.path("../links/nw-kb"));

    expect(ran(ada)).toMatch(/^\d+\.\d+/);
    script(main, "../bin/nw-kb", "echo on PATH");
    expect(ran(ada)).toBe("on PATH\n");
    ada.write({ [OWN]: says("ada's") });
    expect([ran(ada, "src"), ran(main)]).toEqual(["ada's\n", "on PATH\n"]);
    main.write({ [OWN]: says("main's") });
    expect([ran(ada), ran(main.worktree("bob"))]).toEqual(["ada's\n", "main's\n"]);
    expect(ran(repository({ [OWN]: says("a stranger's") }))).toBe("main's\n");
  });

  test("never stores a linked worktree's install, and follows one that is in a subfolder", () => {
    const main = project();
    const ada = main.worktree("ada");
    const stored = /^program=.*/m.exec(main.read(LAUNCHER))[0];
    const text = launcherText(findRepo(ada.root), ada.path(`web/node_modules/.pnpm/nw-kb@1/${OWN}`));
    expect(text).toContain(stored);
    main.write({ [LAUNCHER]: text, [`web/${OWN}`]: says("web's") });
    expect(main.run(main.path(LAUNCHER), []).output).toBe("web's\n");
  });
});

describe("init after an upgrade", () => {
  const SKILL = ".claude/skills/nw-kb-audit/SKILL.md";
  const older = (file) => file.add("");

  test("renews what was not edited, also in a clone and with other line ends, and names what it left", () => {
    const repo = repository({ "AGENTS.md": "Ours.\n" });
    repo.kb("init");
    const current = [SKILL, "AGENTS.md", ".claude/settings.json"].map(repo.read);
    // As 0.1.0 wrote it: with no stamp, no sight of the shell, and another test for the git directory.
    const settings = current[2]
      .replace("Bash|", "")
      .replace(/ # nw-kb:\w+/g, "")
      .replaceAll('-f \\"$g/HEAD', '-d \\"$g');
    repo.write({
      [SKILL]: older(wholeFile(SKILL, "An older skill.\n")).replaceAll("\n", "\r\n"),
      "AGENTS.md": instructionsFile("AGENTS.md", () => "An older contract.").add("Ours.\n"),
      ".claude/settings.json": settings,
      ".claude/agents/nw-kb-reviewer.md": older(wholeFile(SKILL, "Older.\n")).replace("Older", "Mine"),
    });
    repo.remove(".git/nw-kb");

    const { remarks } = repo.json("init");
    expect([SKILL, "AGENTS.md", ".claude/settings.json"].map(repo.read)).toEqual(
      current.with(0, current[0].replaceAll("\n", "\r\n")),
    );
    expect(remarks).toEqual([expect.stringMatching(/nw-kb-reviewer\.md has edits of yours.*not renewed/)]);
    repo.kb("uninstall");
    expect([repo.read("AGENTS.md"), repo.has(SKILL)]).toEqual(["Ours.\n", false]);
  });
});

test("what init writes is formatted, or kept from formatters and from git", async () => {
  const repo = repository();
  repo.kb("init", "--client", ALL);
  repo.commit();
  const ignorePath = repo.path(".prettierignore");
  const unformatted = [];
  for (const path of repo.git("ls-files", "-co").split("\n")) {
    const { ignored, inferredParser: parser } = await getFileInfo(repo.path(path), { ignorePath });
    if (!ignored && parser && !(await check(repo.read(path), { parser }))) unformatted.push(path);
  }
  expect(unformatted).toEqual([]);
  repo.write({ "vault/.obsidian/graph.json": '{"scale": 2}' });
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("an init that was killed is finished by the next, for the same clients, and leaves nothing to commit", () => {
  const repo = repository();
  script(repo, ".git/hooks/pre-commit", "");
  repo.write({ ".git/hooks/pre-commit": "#!/usr/bin/env node\nconsole.log('Mine ran.');\n" });
  repo.kb("init", "--client", "gemini");
  const whole = repo.git("ls-files", "-o", "--exclude-standard");
  for (const path of [".gemini", ".git/hooks/pre-commit", "vault/arcs/.gitkeep"]) repo.remove(path);
  renameSync(repo.path("vault/templates/chunk.md"), repo.path("vault/templates/.77.nw-kb.tmp"));
  repo.write({ ".78.nw-kb.tmp": "Half", "vault/arcs/.79.nw-kb.tmp": "" });

  repo.kb("init");
  expect(repo.git("ls-files", "-o", "--exclude-standard")).toBe(whole);
  expect(repo.tryCommit()).toMatchObject(ended(0, /Mine ran/));
});

describe("hook managers", () => {
  const PRE_COMMIT =
    "repos:\n-   repo: local\n    hooks:\n    -   id: fmt\n        entry: fmt # ours\nci: {}";
  const SETTINGS = [
    ["lefthook.yml", "pre-commit:\n  parallel: true\n  commands:\n    fmt:\n      run: fmt"],
    [".pre-commit-config.yaml", PRE_COMMIT],
    [
      ".pre-commit-config.yaml",
      "repos:\r\n  - repo: meta\r\n    hooks:\r\n      - id: identity\r\n\r\n# End\r\n",
    ],
    ["package.json", '{\n\t"simple-git-hooks": { "pre-commit": "exec fmt # ours" }\n}'],
    [".simple-git-hooks.json", '{ "pre-commit": "fmt", "pre-push": "test" }\n'],
  ];

  test.each(SETTINGS)("the gate goes into %s once, and comes out again", (path, text) => {
    const file = hookManagerFiles(plainFolder({ [path]: text }).root).find((one) => one.path === path);
    const added = file.add(text);
    expect(JSON.stringify(parse(added))).toMatch(/--git-hook|nw-kb\.sh/);
    expect([file.add(added), file.remove(added)]).toEqual([added, text]);
  });

  /** Each hook is the part of what the manager writes that matters here. Its job breaks a note, and stages it. */
  const JOB = 'echo "[[Nowhere]]" > vault/Late.md && git add vault';
  test.each([
    [
      "lefthook.yml",
      "colors: false\n",
      (repo) => {
        const { rc } = parse(repo.read("lefthook.yml"));
        return `[ -f ${rc} ] && . ${rc}\ncall_lefthook() { ${JOB}; }\ncall_lefthook`;
      },
    ],
    [
      ".simple-git-hooks.json",
      JSON.stringify({ "pre-commit": JOB }),
      (repo) => JSON.parse(repo.read(".simple-git-hooks.json"))["pre-commit"],
    ],
    [
      ".pre-commit-config.yaml",
      PRE_COMMIT,
      (repo) => {
        const { entry } = parse(repo.read(".pre-commit-config.yaml")).repos.at(-1).hooks[0];
        return `# --config=.pre-commit-config.yaml\n${JOB} && ${entry}`;
      },
    ],
  ])(
    "once the hook is written anew from %s, the gate runs last, and is not called missing",
    (path, text, hook) => {
      const repo = project({ [path]: text });
      script(repo, ".git/hooks/pre-commit", hook(repo));
      expect(repo.json("init")).toMatchObject({ written: [], remarks: [] });
      expect(repo.json("doctor").checks.find(({ name }) => name === "gate")).toMatchObject({ state: "ok" });
      expect(repo.kb("digest")).not.toMatch(/gate/i);
      expect(repo.has("vault/Late.md")).toBe(false);
      repo.write({ "a.txt": "" });
      expect(repo.tryCommit()).toMatchObject(ended(1, /Late\.md.*Nowhere/));
    },
  );
});
