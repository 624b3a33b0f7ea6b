import { commitOf, gitValue } from "../git/git.ts";
import type { Repo } from "../git/repo.ts";
import { stagedDiff } from "../git/tree.ts";
import { judge } from "../rules/judging/judge.ts";
import type { Change, Problem } from "../rules/rule.ts";
import { fold } from "../scripture/schema.ts";
import { changeOf, type TreeReader } from "../workspace/tree-reader.ts";
import { isAmending, messageSoFar } from "./commit-command.ts";

// Honest commits that git's index alone would not show to be honest. This is loaded only when there is a problem.

/** Whether each note is just as a commit of another branch wrote it. `git cherry-pick -n` leaves no other trace. */
export async function isPicked(
  repo: Repo,
  { after }: Change,
  problems: readonly Problem[],
): Promise<boolean> {
  for (const path of new Set(problems.map((problem) => after.prefix + problem.path))) {
    const blob = after.tree?.blob(path);
    const elsewhere = ["--branches", "--remotes", "--not", "HEAD", "--", `:(literal)${path}`];
    if (
      !blob ||
      !(await gitValue(repo.root, ["log", "-1", "--format=%H", `--find-object=${blob}`, ...elsewhere]))
    )
      return false;
  }
  return true;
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

/** Without the stale ledgers that the commit's own message says were checked. */
async function withoutChecked(repo: Repo, { after }: Change, problems: Problem[]): Promise<Problem[]> {
  if (!problems.some(({ rule }) => rule === "ledger-stale")) return problems;
  const trailers = (await messageSoFar(repo)).match(/ledger-checked[:=].*/gi) ?? [];
  const ids = new Set(trailers.flatMap((line) => line.split(/[\s,:=[\]]+/)).map(fold));
  return problems.filter(
    ({ rule, path }) => rule !== "ledger-stale" || !ids.has(fold(after.typedAt(path)?.id ?? path)),
  );
}

/** The problems that are left once the `git commit` command itself is taken into account. */
export async function unexcused(
  treeReader: TreeReader,
  change: Change,
  problems: Problem[],
): Promise<Problem[]> {
  const left = await withoutChecked(treeReader.place.repo, change, problems);
  return withoutAmended(treeReader, left);
}
