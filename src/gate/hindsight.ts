import { hindsightsOf, lostInMerge } from "../rules/judging/hindsight.ts";
import { problemsOf } from "../rules/judging/judge.ts";
import type { Change, Problem } from "../rules/rule.ts";
import { commitOf, gitValue } from "../git/git.ts";
import type { Parent } from "./incoming.ts";
import { type TreeReader, changeOf } from "../workspace/tree-reader.ts";
import { stagedDiff, diffBetween } from "../git/tree.ts";

/** From any commit to what is about to be committed. */
const spanFrom = async (treeReader: TreeReader, commit: string): Promise<Change> =>
  changeOf(treeReader, await stagedDiff(treeReader.place.repo, commit), "replay");

/** What a commit in the making completes that an earlier one began. Few commits give cause to read history. */
async function judgeSecondSteps(treeReader: TreeReader, change: Change): Promise<Problem[]> {
  const { root } = treeReader.place.repo;
  const problems: Problem[] = [];
  for (const { rule, note, words, judge } of hindsightsOf(change)) {
    const path = `:(literal)${change.before?.prefix ?? ""}${note.path}`;
    // A key's line changes with its value, while a list's line may change and still hold the same id.
    const search = words.endsWith(":") ? `-G^${words}` : `-S${words}`;
    const log = ["log", "-1", "--follow", "--format=%H", search, "HEAD", "--", path];
    const began = await gitValue(root, log);
    const from = began && (await commitOf(root, `${began}^`));
    if (from) problems.push(...problemsOf(change, rule, judge(await spanFrom(treeReader, from))));
  }
  return problems;
}

/** What a merge in the making drops of the goalposts that `tip` has. */
async function judgeOtherSide(
  treeReader: TreeReader,
  change: Change,
  tip: string,
  base: string,
): Promise<Problem[]> {
  const { repo, prefix } = treeReader.place;
  const [step, made] = await Promise.all([stagedDiff(repo, tip), diffBetween(repo, base, tip)]);
  // Nearly always the merge holds each note that the other side wrote just as it was written.
  if (![...made.touched].some((path) => path.startsWith(prefix) && step.touched.has(path))) return [];
  const theirs = await changeOf(treeReader, step, "replay");
  const ours = await changeOf(
    treeReader,
    await diffBetween(repo, base, "HEAD"),
    "replay",
    change.after.config,
  );
  return problemsOf(change, "goalpost-moved", lostInMerge(change, theirs, ours));
}

/** The problems of a commit in the making that a comparison with HEAD cannot show. */
export async function judgeInHindsight(
  treeReader: TreeReader,
  change: Change,
  parents: readonly Parent[],
): Promise<Problem[]> {
  if (!change.before) return [];
  if (parents.length === 0) return judgeSecondSteps(treeReader, change);
  const sides = parents.flatMap(({ tip, base, merged }) =>
    merged && base ? judgeOtherSide(treeReader, change, tip, base) : [],
  );
  return (await Promise.all(sides)).flat();
}
