import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { commitOf, git } from "../git/git.ts";
import type { Repo } from "../git/repo.ts";
import { stagedDiff } from "../git/tree.ts";
import { judge } from "../rules/judging/judge.ts";
import type { Change, Problem } from "../rules/rule.ts";
import { checkedIds } from "../scripture/ledgers.ts";
import { fold } from "../scripture/schema.ts";
import { changeOf, type TreeReader } from "../workspace/tree-reader.ts";
import { isAmending, messageSoFar } from "./commit-command.ts";
import { readLog } from "../git/history.ts";
import { readIfPresent, writeIfPossible } from "../system/disk.ts";
import { AWAITS_MESSAGE, hasGate, hooksFolder, isExecutable, MESSAGE_HOOK } from "../workspace/gate-hooks.ts";
import { replaysFile } from "../workspace/paths.ts";
import { type GitPlace } from "../workspace/place.ts";

// Evidence beyond git's index that excuses a problem, such as a cherry-pick, an amend or a trailer.
// This is loaded only when there is a problem.

/** Whether, of the commits that `revisions` select, some wrote each of these problems' notes just as it is now. */
async function areWrittenIn(
  repo: Repo,
  revisions: readonly string[],
  { after }: Change,
  problems: readonly Problem[],
  notOn?: string,
): Promise<boolean> {
  const paths = [...new Set(problems.map(({ path }) => after.prefix + path))];
  const commits = await readLog(repo, [...revisions, "--full-history", "--", ...paths]);
  const files = commits.flatMap(({ parents, files }) => (notOn && parents[0] === notOn ? [] : files));
  return paths.every((path) => files.some(({ blob }) => blob && blob === after.tree?.blob(path)));
}

/** Whether the notes come from commits of another branch. `git cherry-pick -n` leaves no other trace. */
export const isPicked = (repo: Repo, change: Change, problems: readonly Problem[]): Promise<boolean> =>
  areWrittenIn(repo, ["--branches", "--remotes", "--not", "HEAD"], change, problems);

/** Remembers that a squash or a pick is being committed on HEAD, since its branch may be gone before the review. */
export async function rememberReplay(place: GitPlace): Promise<void> {
  const [file, head = ""] = [replaysFile(place), await commitOf(place.repo.root, "HEAD")];
  writeIfPossible(file, `${readIfPresent(file) ?? ""}${head}\n`);
}

/**
 * Whether a commit is surely an ordinary one: the reflog says that `git commit` made it here, and neither the gate
 * nor another commit tells of a squash or a pick. An earlier try on the same parent is no such commit.
 */
export async function isOrdinary(
  place: GitPlace,
  { id, parent }: { id: string; parent: string },
  change: Change,
  problems: readonly Problem[],
): Promise<boolean> {
  const { repo } = place;
  if (readIfPresent(replaysFile(place))?.includes(parent)) return false;
  const made = await git(repo.root, [
    "log",
    "--walk-reflogs",
    "--all",
    "--grep-reflog=^commit: ",
    "--format=%H",
  ]);
  return (
    made.includes(id) &&
    !(await areWrittenIn(repo, ["--all", "--reflog", "--not", id], change, problems, parent))
  );
}

const isRewrite = ({ rule }: Problem): boolean => rule === "record-rewritten";

/** An amend replaces HEAD, so what only HEAD put on record may still be corrected. */
async function withoutAmended(treeReader: TreeReader, problems: Problem[]): Promise<Problem[]> {
  const { repo } = treeReader.place;
  if (!problems.some(isRewrite) || !isAmending()) return problems;
  const parent = await commitOf(repo.root, "HEAD^");
  const whole = parent && (await changeOf(treeReader, await stagedDiff(repo, parent), "replay"));
  const standing = whole ? (await judge(whole)).filter(isRewrite) : [];
  return problems.filter((one) => !isRewrite(one) || standing.some(({ path }) => path === one.path));
}

const isStale = ({ rule }: Problem): boolean => rule === "ledger-stale";

/** Without the stale ledgers that a commit's message says were checked. */
function withoutChecked({ after }: Change, problems: Problem[], message: string): Problem[] {
  const trailers = message.match(/ledger-checked[:=].*/gi) ?? [];
  const words = trailers.flatMap((line) => line.split(/[\s,:=[\]]+/));
  const ids = new Set(checkedIds(words, after.withId).map(fold));
  return problems.filter((one) => !isStale(one) || !ids.has(fold(after.typedAt(one.path)?.id ?? one.path)));
}

/** Where the message has yet to be written, stale ledgers are left to the hook that git runs after that. */
async function withoutCheckedSoFar(repo: Repo, change: Change, problems: Problem[]): Promise<Problem[]> {
  if (!problems.some(isStale)) return problems;
  const { text, isToCome } = await messageSoFar(repo);
  const hook = isToCome && join(await hooksFolder(repo), MESSAGE_HOOK);
  // An editor that was left with no message has not taken the mark away.
  const mark = join(repo.gitDir, AWAITS_MESSAGE);
  rmSync(mark, { force: true });
  if (!hook || !hasGate(hook) || !isExecutable(hook)) return withoutChecked(change, problems, text);
  writeFileSync(mark, "");
  return problems.filter((one) => !isStale(one));
}

/** The problems that are left once the `git commit` command itself is taken into account. */
export async function unexcused(
  treeReader: TreeReader,
  change: Change,
  problems: Problem[],
): Promise<Problem[]> {
  const { NW_KB_MESSAGE: file } = process.env;
  if (file) return withoutChecked(change, problems.filter(isStale), readIfPresent(file) ?? "");
  const left = await withoutCheckedSoFar(treeReader.place.repo, change, problems);
  return withoutAmended(treeReader, left);
}
