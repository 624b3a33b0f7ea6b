import { resolve } from "node:path";
import { expect, test } from "vitest";
import { findRepo } from "../../src/git/repo.ts";
import { whySkipsGate } from "../../src/hooks/skipped-gate.ts";
import { project, repository } from "../support/project.ts";

const SKIPPING = [
  "git commit --no-verify -m x",
  "git add -A && git commit -anm x",
  "git commit -m x -n",
  "git commit --no-veri",
  'git commit "--no-verify"',
  "npm test\ngit -C src commit \\\n  -n",
  "/usr/bin/git merge --no-verify main",
  "git -c core.hooksPath=/dev/null commit -m x",
  "git -c CORE.HOOKSPATH= commit",
  "git --config-env=core.hooksPath=X commit",
  "git config core.hooksPath /dev/null",
  "git config set --local core.hooksPath ''",
  "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=x git commit",
  "export HUSKY=0; git commit -m x",
  "SKIP=lint,nw-kb git commit -m x",
  "cd /tmp && ls; cd - && git commit -n",
  "pushd /tmp; git init; popd; git commit -n",
  "env A=1 timeout 5 git commit -n",
  "nw-kb lease run merge -- sh -c 'git commit -n'",
  "bash -lc 'cd src && git commit -n'",
  "bash <<EOF\ngit commit -n\nEOF",
  'echo "$(git commit -n)"',
  "(cd /tmp && ls); git commit -n",
  'cd "$(git rev-parse --show-toplevel)" && if true; then git commit -n; fi',
];

const HONEST = [
  'git commit -m "Never use --no-verify or -n"',
  "git commit -m --no-verify",
  "git commit -am -n",
  "git commit -mnew",
  "git commit -uno",
  "git commit --message -n -- -n",
  "git commit -F - <<'EOF'\ngit commit --no-verify is denied\nEOF",
  "git commit -m \"$(cat <<'EOF'\nIt's so: git commit -n\nEOF\n)\"",
  "git commit -m x # --no-verify",
  "git commit -m x && git log -n 1",
  "git commit -n --dry-run",
  "git commit --no-verbose",
  "git merge -n main",
  "git push -n",
  "git config core.hooksPath",
  "git config --get core.hooksPath 2>/dev/null",
  "git -c core.hooksPath=/dev/null status",
  "echo git commit -n",
  "grep -rn 'git commit --no-verify' .",
  'nw-kb log "git commit -n was denied"',
  "cd /nowhere/else && git commit -n",
  "git -C ../other commit -n",
  "cd $(mktemp -d) && git init && git commit -nm x",
  "git init -q sample && git -C sample commit -nm x",
  "export HUSKY=0; npm ci; unset HUSKY; git commit -m x",
  "git commit -m 'never closed",
];

test("a command that skips the gate is told from one that only mentions it", () => {
  const { root } = repository();
  const isDenied = (line) => whySkipsGate(line, root, findRepo(resolve(root))) !== undefined;
  expect(SKIPPING.filter((line) => !isDenied(line))).toEqual([]);
  expect(HONEST.filter(isDenied)).toEqual([]);
});

test("the client is told to deny the call, and why", () => {
  const repo = project();
  const before = (command) => {
    const payload = {
      hook_event_name: "PreToolUse",
      cwd: repo.root,
      tool_name: "Bash",
      tool_input: { command },
    };
    return repo.try(["hook"], { input: JSON.stringify(payload) }).stdout;
  };
  expect(JSON.parse(before("git commit -nm x")).hookSpecificOutput).toEqual({
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining("-n would skip the commit gate"),
  });
  expect(before('git commit -m "not -n"')).toBe("");

  const settings = repo.read(".claude/settings.json");
  expect("Bash").toMatch(new RegExp(JSON.parse(settings).hooks.PreToolUse[0].matcher));
});
