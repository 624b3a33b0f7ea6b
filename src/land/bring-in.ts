// Brings the main branch into the agent's own, in the agent's worktree.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../errors.ts";
import { commitOf, git, mergeBase, requireCommit } from "../git/git.ts";
import { lastSquashed } from "../git/landed.ts";
import { uncommitted } from "../git/tree.ts";
import { conflictedPaths, type Unfinished, unfinishedIn } from "../git/unfinished.ts";
import { isConflicted, settled } from "../operations/record-run.ts";
import { readerOf } from "../operations/trial.ts";
import { some } from "../scripture/phrases.ts";
import { statusOf } from "../scripture/properties.ts";
import { typedNote, type TypedNote } from "../scripture/scripture.ts";
import { readIfPresent } from "../system/disk.ts";
import { requireGit } from "../workspace/place.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { type GitStep, MERGE } from "./git-step.ts";

/** The notes that `done`, `next` and `verify` write, often just after the commit. */
const RECORDS = ["journal", "handoff", "chunk", "criterion"];

/** Only commits land, and the reruns must see nothing else. Gives the records that are all that is uncommitted. */
export async function requireCommitted(workspace: DiskWorkspace): Promise<string[]> {
  workspace.forget();
  const [status, scripture] = await Promise.all([
    workspace.status(),
    workspace.scripture({ typedOnly: true, noCode: true }),
  ]);
  const { prefix } = scripture;
  const loose = status ? uncommitted(status) : [];
  const others = loose.filter(
    (path) =>
      !path.startsWith(prefix) || !RECORDS.includes(scripture.typedAt(path.slice(prefix.length))?.type ?? ""),
  );
  if (others.length === 0) return loose;
  // Git leaves a submodule behind when it brings main in, and to commit it so would undo main's update.
  const { root } = requireGit(workspace.place).repo;
  const submodules = others.filter((path) => existsSync(join(root, path, ".git")));
  if (submodules.length > 0) {
    throw new Refusal(
      `The submodule ${some(submodules)} is not at the commit that this branch records. If you moved it, commit that, and otherwise run \`git submodule update\`. Then: nw-kb land`,
    );
  }
  throw new Refusal(
    `Not committed: ${some(others, 8)}. Commit that, stash it or have git ignore it, then: nw-kb land`,
  );
}

async function commit(root: string, step: GitStep, paths: readonly string[], subject: string): Promise<void> {
  if (paths.length === 0) return;
  const complaint =
    (await step(root, "--literal-pathspecs", "add", "--", ...paths)) ??
    (await step(root, "commit", "-qm", subject));
  if (complaint)
    throw new Refusal(`${some(paths)} could not be committed:\n${complaint}\nMend that, then: nw-kb land`);
}

export async function commitRecords(workspace: DiskWorkspace, step: GitStep): Promise<void> {
  const { root } = requireGit(workspace.place).repo;
  await commit(root, step, await requireCommitted(workspace), `Record the work of ${workspace.agent}`);
}

/** Commits what the reruns wrote in these criteria. False if they wrote nothing. */
export async function commitProofs(
  workspace: DiskWorkspace,
  step: GitStep,
  criteria: readonly TypedNote[],
): Promise<boolean> {
  const { repo, prefix } = requireGit(workspace.place);
  workspace.forget();
  const status = criteria.length > 0 ? await workspace.status() : undefined;
  const loose = status ? uncommitted(status) : [];
  const paths = criteria.map(({ path }) => prefix + path).filter((path) => loose.includes(path));
  await commit(repo.root, step, paths, "Renew the proofs that passed again on the merged code");
  return paths.length > 0;
}

/** Two runs of one criterion conflict in their results. A pass is kept, since the criterion is then run again. */
async function settleRuns(workspace: DiskWorkspace, path: string, isRebase: boolean): Promise<boolean> {
  const { repo, prefix } = requireGit(workspace.place);
  const text =
    (path.startsWith(prefix) && path.endsWith(".md") && readIfPresent(join(repo.root, path))) || "";
  const [inVault, read] = [path.slice(prefix.length), readerOf(workspace)];
  const noteOf = (version: string): TypedNote | undefined =>
    typedNote(workspace.config, read(inVault, version));
  const criterion = noteOf(text);
  if (criterion?.type !== "criterion" || !isConflicted(criterion)) return false;
  // The agent's own run comes first. In a rebase, git calls that side theirs.
  const sides = (isRebase ? (["theirs", "ours"] as const) : (["ours", "theirs"] as const)).flatMap(
    (side) => settled(criterion, text, side) ?? [],
  );
  const result = sides.find((side) => statusOf(noteOf(side) ?? criterion) === "met") ?? sides[0];
  if (result === undefined) return false;
  await workspace.update(inVault, () => result);
  await git(repo.root, ["--literal-pathspecs", "add", "--", path]);
  return true;
}

const conflictText = ({ command = "merge" }: Unfinished, paths: readonly string[]): string =>
  `The ${command} stopped at a conflict in ${some(paths, 8)}. Resolve it, keeping the work of both sides, \`git add\` it, then: nw-kb land\nTo go back instead: git ${command} --abort`;

/** The files that had a conflict, and were staged with git's markers still in them. */
async function stagedUnresolved(root: string): Promise<string[]> {
  const paths = await conflictedPaths(root, "--resolve-undo");
  const diff = ["--literal-pathspecs", "diff-index", "--cached", "-U0", "HEAD", "--"];
  const patches = await Promise.all(paths.map((path) => git(root, [...diff, path])));
  return paths.filter((_, at) => /^\+<{7} HEAD/m.test(patches[at] ?? ""));
}

/** Carries on a rebase or a merge that has stopped. `complaint` is what git said when it did. */
export async function carryOn(workspace: DiskWorkspace, step: GitStep, complaint?: string): Promise<void> {
  const { repo } = requireGit(workspace.place);
  for (let stopped = await unfinishedIn(repo); stopped; stopped = await unfinishedIn(repo)) {
    const { command, conflicts } = stopped;
    if (command !== "rebase" && command !== "merge")
      throw new Refusal(
        `${command ? `A git ${command} is under way` : `${some(conflicts)} has a conflict`}. Finish that, then: nw-kb land`,
      );
    const left = await stagedUnresolved(repo.root);
    for (const path of conflicts)
      if (!(await settleRuns(workspace, path, command === "rebase"))) left.push(path);
    if (left.length > 0) throw new Refusal(conflictText(stopped, left));
    // A rebase that was cut off has stopped at no commit, and to continue it could skip one.
    const isCutOff = command === "rebase" && !(await commitOf(repo.root, "REBASE_HEAD"));
    if (isCutOff || (complaint && conflicts.length === 0)) {
      const cause = complaint ? `:\n${complaint}` : " halfway.";
      const way = isCutOff ? "Run `git rebase --abort`" : "Mend that and stage it";
      throw new Refusal(`The ${command} stopped${cause}\n${way}, then: nw-kb land`);
    }
    complaint = await step(repo.root, command, "--continue");
  }
  if (complaint) throw new Refusal(`${complaint}\nMend that, then: nw-kb land`);
}

const REBASE = ["-c", "rebase.updateRefs=false", "rebase", "-q", "--merge", "--no-autosquash"];

/**
 * A commit with the files of `main`, which also descends from the work that it has squashed. A merge of `main` itself
 * would start from before that work, and so conflict with later changes to it, or undo them.
 */
const withParent = async (root: string, main: string, squashed: string, subject: string): Promise<string> =>
  (await git(root, ["commit-tree", `${main}^{tree}`, "-p", main, "-p", squashed, "-m", subject])).trim();

/** Leaves HEAD on a commit that holds `main`, or refuses with the conflict left to resolve. */
export async function bringIn(
  workspace: DiskWorkspace,
  step: GitStep,
  branch: string,
  main: string,
): Promise<void> {
  const { root } = requireGit(workspace.place).repo;
  const base = await mergeBase(root, "HEAD", main);
  if (base === main) return;
  if (!base)
    throw new Refusal(
      `This branch and ${branch} share no history. In a shallow clone: git fetch --unshallow`,
    );
  // A rebase would drop the branch's merges, and with them the conflicts that were resolved there.
  const hasMerges = (await git(root, ["rev-list", "-1", "--merges", `${main}..HEAD`])) !== "";
  const tip = await requireCommit(root, "HEAD");
  if (workspace.config.land.method === "merge" || hasMerges) {
    const squashed = await lastSquashed(root, base, tip, main);
    const other = squashed
      ? await withParent(root, main, squashed, `Record what ${branch} has squashed`)
      : main;
    const complaint = await step(root, ...MERGE, "--ff", "-m", `Merge branch '${branch}'`, other);
    return complaint ? carryOn(workspace, step, complaint) : undefined;
  }
  let complaint = await step(root, ...REBASE, main);
  // Commits that a pull request has squashed conflict with their own result, so they are left out.
  const squashed = complaint && (await lastSquashed(root, base, tip, main));
  if (squashed && !(await step(root, "rebase", "--abort")))
    complaint = await step(root, ...REBASE, "--onto", main, squashed);
  if (complaint) await carryOn(workspace, step, complaint);
}
