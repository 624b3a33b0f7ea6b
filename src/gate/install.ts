import { existsSync, lstatSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { Failure } from "../errors.ts";
import { readIfPresent, realPath, TEMPORARY, writeAtomically } from "../system/disk.ts";
import {
  AWAITS_MESSAGE,
  GATE_BLOCK,
  GATE_COMMAND,
  gateOnlyFolder,
  gitHooks,
  hasGate,
  HOOKS,
  hooksFolder,
  huskyScript,
  isExecutable,
  launcherOf,
  managerRunsGate,
  MESSAGE_HOOK,
} from "../workspace/gate-hooks.ts";
import type { GitPlace } from "../workspace/place.ts";
import type { Repo } from "../git/repo.ts";
import { worktreesOf } from "../workspace/worktrees.ts";
import { launcherText } from "./launcher.ts";

/**
 * Names no path of this machine, since a hook may be committed, or shared by repositories that have no vault.
 * The gate must judge the index as the rest of the hook leaves it, and that rest may `exec` or `exit`. So the block
 * stands first, and starts the hook `again` to run only the rest. When `doctor` fires it, the rest does not run.
 */
export const gateBlock = (again: string): string => `# nw-kb: begin
if [ "\${NW_KB_REST_OF-}" != "$0" ]; then
  [ -n "\${NW_KB_DOCTOR-}" ] || NW_KB_REST_OF="$0" ${again} "$@" || exit
  nw_kb="$(git rev-parse --git-common-dir)/nw-kb-bin/nw-kb"
  if [ -x "$nw_kb" ]; then
    "$nw_kb" check --staged --git-hook || exit
  elif git --no-literal-pathspecs ls-files --error-unmatch ':(glob)**/nw-kb.yaml' >/dev/null 2>&1; then
    command -v nw-kb >/dev/null || { echo "This commit needs nw-kb. Install it and run: nw-kb init" >&2; exit 1; }
    nw-kb check --staged --git-hook || exit
  fi
  exit 0
fi
unset NW_KB_REST_OF
# nw-kb: end
`;

/**
 * Husky's shims are not committed, so a new worktree has no hooks at all. `git worktree add` runs this hook of the
 * worktree that it was typed in, which leaves the gate there until husky takes over.
 */
const SPREAD = `# nw-kb: begin
nw_kb_hooks="$(git rev-parse --git-path hooks)" nw_kb_spare="$(git rev-parse --git-common-dir)/nw-kb-bin/hooks"
if [ ! -e "$nw_kb_hooks" ] && [ -d "$nw_kb_spare" ]; then mkdir -p "$nw_kb_hooks" && cp -R "$nw_kb_spare/." "$nw_kb_hooks"; fi
# nw-kb: end
`;
/** Judges the ledgers that only the message could clear. */
const AFTER_MESSAGE = `# nw-kb: begin
if rm "$(git rev-parse --git-path ${AWAITS_MESSAGE})" 2>/dev/null; then
  NW_KB_MESSAGE="$1" "$(git rev-parse --git-common-dir)/nw-kb-bin/nw-kb" check --staged --git-hook || exit
fi
# nw-kb: end
`;
const CHECKOUT = "post-checkout";
const SHEBANG = "#!/bin/sh\n";

/** A hook that cannot take lines of shell is kept under this ending, and run before the gate. */
const KEPT = ".before-nw-kb";
const CHAIN = `if [ -x "$0${KEPT}" ]; then exec "$0${KEPT}" "$@"; fi\n`;

/** What a killed writer may leave. Version 0.1.0 ignored only the name itself. */
const LEFT_OVER = new RegExp(`^\\*?\\${TEMPORARY}\\r?\\n`, "m");
const excludeFile = (repo: Repo): string => join(repo.commonDir, "info", "exclude");

/** Keeps what a killed writer leaves out of every commit. Returns the files that it wrote. */
export function ignoreTemporaryFiles(repo: Repo): string[] {
  const excluded = readIfPresent(excludeFile(repo)) ?? "";
  if (excluded.includes(`*${TEMPORARY}`)) return [];
  writeAtomically(realPath(excludeFile(repo)), `*${TEMPORARY}\n${excluded.replace(LEFT_OVER, "")}`);
  return [excludeFile(repo)];
}

/** Husky runs its scripts with `sh -e`, and they need not be executable. */
const blockFor = (hook: string, runByHusky = false): string =>
  ({ [CHECKOUT]: SPREAD, [MESSAGE_HOOK]: AFTER_MESSAGE })[basename(hook)] ??
  gateBlock(runByHusky ? 'sh -e "$0"' : '"$0"');

/** The text of a hook with nw-kb's block in it. */
function withGate(file: string, runByHusky: boolean): string {
  const block = blockFor(file, runByHusky);
  const entry = lstatSync(file, { throwIfNoEntry: false });
  // An init that was killed may have set the user's hook aside already.
  if (!entry) return SHEBANG + block + (lstatSync(file + KEPT, { throwIfNoEntry: false }) ? CHAIN : "");
  const old = readIfPresent(file) ?? "";
  if (GATE_BLOCK.test(old)) return old.replace(GATE_BLOCK, () => block);
  const shebang = /^#!.*\n/.exec(old)?.[0] ?? "";
  const isShell = runByHusky || (/\b(ba|da|z|k)?sh\b/.test(shebang) && isExecutable(file));
  if (entry.isFile() && isShell && !old.includes("\uFFFD"))
    return shebang + block + old.slice(shebang.length);
  if (existsSync(file + KEPT))
    throw new Failure(`Both ${file} and ${file + KEPT} exist. Remove one, and run init again.`);
  renameSync(file, file + KEPT);
  return SHEBANG + block + CHAIN;
}

/** Puts the gate in git's hooks, beside whatever they do already. Returns the files that it wrote. */
export async function installGitHooks({ repo }: GitPlace): Promise<string[]> {
  const written = ignoreTemporaryFiles(repo);
  const write = (file: string, text: string, mode?: number): void => {
    if (readIfPresent(file) === text && (mode === undefined || isExecutable(file))) return;
    // A hook keeps the mode that its owner gave it.
    writeAtomically(realPath(file), text, { mode: isExecutable(file) ? undefined : mode });
    written.push(file);
  };
  write(launcherOf(repo), launcherText(repo), 0o755);

  const folder = await hooksFolder(repo);
  if (lstatSync(folder, { throwIfNoEntry: false })?.isCharacterDevice()) {
    throw new Failure(
      `core.hooksPath is ${folder}, which turns all hooks off. Unset it, and run init again.`,
    );
  }
  const isHusky = huskyScript(join(folder, CHECKOUT)) !== undefined;
  const spare = gateOnlyFolder(repo);
  if (isHusky) write(join(spare, ".gitignore"), "*\n");
  for (const name of [...HOOKS, isHusky ? CHECKOUT : MESSAGE_HOOK]) {
    const hook = join(folder, name);
    write(join(spare, name), SHEBANG + blockFor(name), 0o755);
    if (managerRunsGate(repo, hook) && isExecutable(hook)) {
      // With nw-kb's own block as well, each commit would be judged twice.
      write(hook, (readIfPresent(hook) ?? "").replace(GATE_BLOCK, ""));
      continue;
    }
    const script = huskyScript(hook);
    if (script) write(script, withGate(script, true), existsSync(script) ? undefined : 0o755);
    if (script && existsSync(hook) && !hasGate(hook)) continue;
    // Until husky has run in a worktree there are no shims, so the gate stands in for them, out of git's sight.
    if (script && !existsSync(join(folder, ".gitignore"))) write(join(folder, ".gitignore"), "*\n");
    write(hook, withGate(hook, false), 0o755);
  }
  return written;
}

/** The program that generated one of git's hooks, and writes them anew from its own settings. */
export async function hookManager(repo: Repo): Promise<string | undefined> {
  const texts = (await gitHooks(repo)).map(({ file }) => readIfPresent(file) ?? "");
  return /lefthook|pre-commit\.com|simple[-_]git[-_]hooks/i
    .exec(texts.join())?.[0]
    .toLowerCase()
    .replace(".com", "")
    .replaceAll("_", "-");
}

/** Takes the gate out, and leaves each hook as it was before. Returns the files that it changed. */
export async function removeGitHooks(repo: Repo): Promise<string[]> {
  const folder = await hooksFolder(repo);
  const hooksIn = (at: string): string[] => [...HOOKS, CHECKOUT, MESSAGE_HOOK].map((name) => join(at, name));
  const scripts = hooksIn(folder).flatMap((hook) => huskyScript(hook) ?? []);
  // In other worktrees the gate may stand in for husky's shims.
  const others =
    scripts.length > 0 ? worktreesOf(repo).map(({ root }) => resolve(root, relative(repo.root, folder))) : [];
  // core.hooksPath may have been set since init.
  const folders = new Set([folder, ...others, join(repo.commonDir, "hooks")]);
  // pre-commit and lefthook keep a hook that they replace, under these endings.
  const files = [...[...folders].flatMap(hooksIn), ...scripts]
    .flatMap((file) => [file, `${file}.legacy`, `${file}.old`])
    .filter((file) => hasGate(file) || readIfPresent(file)?.includes(GATE_COMMAND));
  for (const file of files) {
    // simple-git-hooks has copied its settings into the hook.
    const rest = (readIfPresent(file) ?? "").replace(GATE_BLOCK, "").replace(GATE_COMMAND, "true");
    if (rest === SHEBANG + CHAIN && lstatSync(file + KEPT, { throwIfNoEntry: false }))
      renameSync(file + KEPT, file);
    else if (rest === SHEBANG || rest === SHEBANG + CHAIN) rmSync(file);
    else writeAtomically(realPath(file), rest);
  }
  const excluded = readIfPresent(excludeFile(repo));
  if (excluded && LEFT_OVER.test(excluded))
    writeAtomically(realPath(excludeFile(repo)), excluded.replace(LEFT_OVER, ""));
  rmSync(dirname(launcherOf(repo)), { recursive: true, force: true });
  return files;
}
