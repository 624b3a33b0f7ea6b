// Finds, in a line of shell, a git command that would commit without the gate.
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { type Command, forEachChild, parse, type SyntaxNode } from "unbash";
import { findRepo, type Repo } from "../git/repo.ts";

/** What the commands of a line hand on to those after them. */
interface ShellState {
  folder: string;
  /** The folder before the last `cd`. */
  back?: string;
  /** A `git init` has run, so a folder that the line enters may be a repository that does not exist yet. */
  isMaking?: boolean;
  /** An exported variable that turns git's hooks off. */
  override?: string;
}

const WRAPPERS = /^(env|sudo|command|exec|time|timeout|nice|nohup|xargs|flock|stdbuf|setsid|npx)$/;
const SHELLS = /^(ba|z|da|k)?sh$/;
const OVERRIDING_VARIABLE =
  /^(GIT_CONFIG_(KEY_\d+|PARAMETERS)=.*core\.hookspath|(HUSKY|LEFTHOOK)=(0|false)$|SKIP=(.*,)?nw-kb(,|$)|SKIP_SIMPLE_GIT_HOOKS=1$)/i;
const HOOKS_PATH = /^(--config-env=)?core\.hookspath(=|$)/i;

/** Git's options that take the next word as their value: its own, then those of `commit` and `merge`. */
const GLOBAL_WITH_VALUE = /^(-[cC]|--(git-dir|work-tree|namespace|config-env))$/;
const WITH_VALUE =
  /^(-[^-mFCctSu]*[mFCct]|--(message|file|author|date|template|cleanup|fixup|squash|re(use|edit)-message|trailer))$/;

/** A folder that only the shell can work out is taken to be the current one. */
const enter = (folder: string, typed = "~"): string =>
  /[$`]/.test(typed) ? folder : resolve(folder, typed.replace(/^~(?=\/|$)/, homedir));

/** The option with which a commit or a merge skips its hooks. In a merge, `-n` means something else. */
function skippingOption(verb: string, args: readonly string[]): string | undefined {
  let found: string | undefined;
  for (let at = 0; at < args.length && args[at] !== "--"; at++) {
    const word = args[at] ?? "";
    if (word === "--dry-run") return undefined;
    if (word === "--verify") found = undefined;
    if (/^--no-veri(fy?)?$/.test(word)) found = "--no-verify";
    if (verb === "commit" && /^-[^-mFCctSu]*n/.test(word)) found = "-n";
    if (WITH_VALUE.test(word) && (verb === "commit" || word !== "--squash")) at++;
  }
  return found;
}

function setsHooksPath(args: readonly string[]): boolean {
  const at = args.findIndex((word) => HOOKS_PATH.test(word));
  const isReading = args.some((word) => /^(--)?(get|unset)/.test(word));
  return at >= 0 && !isReading && args.slice(at + 1).some((word) => !word.startsWith("-"));
}

function skipInGit(args: readonly string[], state: ShellState, repo: Repo): string | undefined {
  let { folder, override, back } = state;
  let at = 0;
  for (; args[at]?.startsWith("-"); at++) {
    const option = args[at] ?? "";
    const value = GLOBAL_WITH_VALUE.test(option) ? (args[++at] ?? "") : option;
    if (option === "-C") [back, folder] = [folder, enter(folder, value)];
    else if (HOOKS_PATH.test(value)) override = "core.hooksPath";
  }
  // Another repository, such as a test's, has no gate of this project's.
  if ((state.isMaking && back) || findRepo(folder)?.commonDir !== repo.commonDir) return undefined;
  const [verb = "", ...rest] = args.slice(at);
  if (verb === "config") return setsHooksPath(rest) ? "core.hooksPath" : undefined;
  return /^(commit|merge|pull)$/.test(verb) ? (skippingOption(verb, rest) ?? override) : undefined;
}

function skipInCommand(command: Command, state: ShellState, repo: Repo): string | undefined {
  const words = [...command.prefix, ...(command.name ? [command.name] : []), ...command.args].flatMap(
    (node) => {
      if (node.type === "Word") return node.value;
      return node.type === "Assignment" && node.value.type === "Word"
        ? `${node.name}=${node.value.value}`
        : [];
    },
  );
  const name = basename(command.name?.value ?? "");
  const isProgram = (word: string): boolean =>
    WRAPPERS.test(name) || (name === "nw-kb" && words.includes("lease"))
      ? basename(word) === "git" || SHELLS.test(basename(word))
      : word === command.name?.value;
  const start = words.findIndex(isProgram);
  const overrideIn = (some: readonly string[]): string | undefined =>
    some.find((word) => OVERRIDING_VARIABLE.test(word))?.replace(/^GIT_.*/s, "core.hooksPath") ??
    state.override;
  if (name === "export" || name === "unset") {
    const variable = state.override?.replace(/=.*/s, "");
    if (words.some((word) => word.replace(/=.*/s, "") === variable)) state.override = undefined;
    state.override = overrideIn(words);
  }
  if (start < 0) return undefined;

  const [program, args] = [basename(words[start] ?? ""), words.slice(start + 1)];
  const own = { ...state, override: overrideIn(words.slice(0, start)) };
  if (program === "popd" || (program === "cd" && args.at(-1) === "-"))
    [state.back, state.folder] = [undefined, state.back ?? state.folder];
  else if (program === "cd" || program === "pushd")
    [state.back, state.folder] = [state.folder, enter(state.folder, args.at(-1))];
  if (program === "git" && args[0] === "init") state.isMaking = true;
  if (program === "git") return skipInGit(args, own, repo);
  if (program === "eval") return skipIn(parse(args.join(" ")), own, repo);
  if (!SHELLS.test(program)) return undefined;
  const flag = args.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word));
  const input = command.redirects.find((redirect) => redirect.type === "HereDoc")?.body.text;
  return skipIn(parse((flag >= 0 ? args[flag + 1] : input) ?? ""), own, repo);
}

function skipIn(node: SyntaxNode, outer: ShellState, repo: Repo): string | undefined {
  const state = node.type === "Subshell" || node.type === "CommandExpansion" ? { ...outer } : outer;
  let found = node.type === "Command" ? skipInCommand(node, state, repo) : undefined;
  forEachChild(node, (child) => (found ??= skipIn(child, state, repo)));
  return found;
}

/** Why a line of shell, run in `folder`, must not run: it would skip this repository's gate. */
export function whySkipsGate(line: string, folder: string, repo: Repo): string | undefined {
  const means = skipIn(parse(line), { folder }, repo);
  return (
    means &&
    `nw-kb stopped this command, since ${means} would skip the commit gate. Nothing of it ran. Commit without that, and mend what the gate names. If the gate is wrong, ask the architect: nw-kb new question "QUESTION"`
  );
}
