// Where the gate stands in git's hooks. `gate/install.ts` puts it there.
import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { readIfPresent } from "../system/disk.ts";
import { git } from "../git/git.ts";
import type { Repo } from "../git/repo.ts";

export const HOOKS = ["pre-commit", "pre-merge-commit"];
/** Git runs this hook once the message is written. It acts only if the gate has left this file in the git directory. */
export const [MESSAGE_HOOK, AWAITS_MESSAGE] = ["commit-msg", "NW_KB_AWAITS_MESSAGE"];
export const GATE_BLOCK = /^# nw-kb: begin\r?\n[^]*?^# nw-kb: end\r?\n/m;

/** The script through which hooks find nw-kb, whatever their PATH. It lies outside nw-kb/, where the index may be deleted. */
export const launcherOf = (repo: Repo): string => join(repo.commonDir, "nw-kb-bin", "nw-kb");

/** Hooks that run the gate and nothing else, for where the repository's own hooks are missing or turned off. */
export const gateOnlyFolder = (repo: Repo): string => join(dirname(launcherOf(repo)), "hooks");

/** The repository's own. A client may set another for its agent's shell, through these variables. */
export async function hooksFolder(repo: Repo): Promise<string> {
  const overrides = Object.entries(process.env).filter(
    ([name, value]) => name.startsWith("GIT_CONFIG_") && /core\.hookspath/i.test(value ?? ""),
  );
  const env = Object.fromEntries(
    overrides.map(([name, value = ""]) => [name, value.replace(/core\.hookspath/gi, "nw-kb.unused")]),
  );
  const path = await git(repo.root, ["rev-parse", "--git-path", "hooks"], { env });
  return resolve(repo.root, path.replace(/\n$/, ""));
}

/** Husky points git at a folder of generated shims, each of which runs the script of its name one folder up. */
export const huskyScript = (hook: string): string | undefined =>
  basename(dirname(hook)) === "_" ? join(dirname(hook), "..", basename(hook)) : undefined;

export const hasGate = (file: string | undefined): boolean =>
  file !== undefined && GATE_BLOCK.test(readIfPresent(file) ?? "");

export const isExecutable = (file: string): boolean =>
  ((statSync(file, { throwIfNoEntry: false })?.mode ?? 0) & 0o100) !== 0;

/** The gate as one command, for the settings of a hook manager. It finds the launcher, else nw-kb on PATH. */
export const GATE_COMMAND =
  '{ k="$(git rev-parse --git-common-dir)/nw-kb-bin/nw-kb"; [ -x "$k" ] || k=nw-kb; "$k" check --staged --git-hook; }';

export const LEFTHOOK_RC = ".lefthook/nw-kb.sh";
export const PRE_COMMIT_CONFIG = ".pre-commit-config.yaml";

/** Whether this `rc` file of lefthook's is the gate's, or a file of the project's own that reads the gate's. */
export const readsGateRc = (root: string, rc: string | undefined): boolean =>
  rc !== undefined &&
  existsSync(join(root, LEFTHOOK_RC)) &&
  (rc.endsWith(LEFTHOOK_RC) || (readIfPresent(resolve(root, rc))?.includes(LEFTHOOK_RC) ?? false));

/** Whether a hook manager wrote this hook, and its settings have it run the gate. */
export function managerRunsGate({ root }: Repo, file: string): boolean {
  const hook = readIfPresent(file) ?? "";
  const isPreCommits = hook.includes(`--config=${PRE_COMMIT_CONFIG}`);
  return (
    hook.includes(GATE_COMMAND) ||
    (hook.includes("call_lefthook") && readsGateRc(root, /^\[ -f (\S+) \] && \. /m.exec(hook)?.[1])) ||
    (isPreCommits && (readIfPresent(join(root, PRE_COMMIT_CONFIG)) ?? "").includes(GATE_COMMAND))
  );
}

/** The hooks that git runs in this worktree, and whether each would have a commit judged. */
export async function gitHooks(repo: Repo): Promise<{ file: string; gated: boolean }[]> {
  const folder = await hooksFolder(repo);
  return HOOKS.map((name) => join(folder, name)).map((file) => ({
    file,
    gated: isExecutable(file) && (hasGate(file) || hasGate(huskyScript(file)) || managerRunsGate(repo, file)),
  }));
}
