import { statSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { Failure } from "../errors.ts";
import { HOMEBREW_FOLDERS, setGitPath } from "../git/git.ts";

/**
 * An app that is started from the macOS Dock lacks the shell's PATH, so git would not find helpers such as git-lfs.
 * `chosen` is the setting: git itself, or its folder.
 */
export function extendGitPath(chosen: string): void {
  const found = chosen === "" ? undefined : statSync(chosen, { throwIfNoEntry: false });
  if (chosen !== "" && !found)
    throw new Failure(`the plugin's setting for git names ${chosen}, which does not exist`);
  const own = found ? [found.isDirectory() ? chosen : dirname(chosen)] : [];
  setGitPath([...own, process.env.PATH, ...HOMEBREW_FOLDERS].filter(Boolean).join(delimiter));
}
