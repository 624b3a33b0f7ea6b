// A claimed chunk whose note says todo was either given back, which ends the claim, or put back for a while by git.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { git } from "../../git/git.ts";
import { commitsMadeIn } from "../../git/history.ts";
import { isRebasing } from "../../git/repo.ts";
import { conflictsIn } from "../../notes/source.ts";
import type { Config } from "../../scripture/config/config.ts";
import { readIfPresent, statOf } from "../../system/disk.ts";
import { stageOf } from "./taken.ts";
import { propertiesOnly, textIn } from "./versions.ts";
import { lastWriteFile } from "../paths.ts";
import type { Place } from "../place.ts";

/** Whether a file is not as git wrote it, or was committed in this worktree after a time. */
async function wasEdited({ vault }: Place, path: string, since: number): Promise<boolean> {
  const ask = (...args: string[]) => git(vault, ["--literal-pathspecs", ...args, "--", path]);
  const [changed, untracked, last] = await Promise.all([
    // Unlike `diff`, this also lists a file that was saved with the very text that HEAD has.
    ask("diff-index", "--name-only", "HEAD"),
    ask("ls-files", "--others"),
    ask("log", "-1", "--format=%H %at"),
  ]);
  if (changed || untracked) return true;
  const [commit = "", seconds] = last.split(" ");
  return Number(seconds) * 1000 > since && (await commitsMadeIn(vault)).includes(commit);
}

/** Whether someone has set a chunk back to todo since it was claimed, with nw-kb or with an editor. */
export async function wasGivenBack(
  place: Place,
  config: Config,
  path: string,
  claimed: number,
): Promise<boolean> {
  const isTodo = (text?: string): boolean => {
    const note = propertiesOnly(config, path, text);
    return note !== undefined && stageOf(note) === "todo";
  };
  const { repo, vault } = place;
  const text = textIn(vault, path) ?? "";
  if (!repo || !isTodo(text) || conflictsIn(text).length > 0) return false;
  if (isTodo(readIfPresent(lastWriteFile(place, path)))) return true;
  if (isRebasing(repo) || existsSync(join(repo.gitDir, "index.lock"))) return false;
  // A stash may have been popped while git was asked.
  return (await wasEdited(place, path, claimed).catch(() => false)) && textIn(vault, path) === text;
}

/** Whether a worktree has claimed a chunk and not given it back, as far as its files tell without the crew's database. */
export async function holdsClaim(place: Place, config: Config, path: string): Promise<boolean> {
  const record = statOf(lastWriteFile(place, path));
  // The record is empty until the claim has been written in the note.
  return !!record?.size && !(await wasGivenBack(place, config, path, record.mtimeMs));
}
