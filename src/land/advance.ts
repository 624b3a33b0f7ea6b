// Moves the main branch forward to a commit that has been proven. It is the one step of a landing that others see.
import { lstatSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Refusal } from "../errors.ts";
import { commitOf, fields, git, PATHS_ONLY } from "../git/git.ts";
import { currentBranch } from "../git/history.ts";
import type { Repo } from "../git/repo.ts";
import { gitStatus, uncommitted } from "../git/tree.ts";
import { unfinishedIn } from "../git/unfinished.ts";
import { some } from "../scripture/phrases.ts";
import { readIfPresent, writeAtomically } from "../system/disk.ts";
import { type Worktree, worktreesOf } from "../workspace/worktrees.ts";
import { type GitStep, MERGE } from "./git-step.ts";

export interface Advance {
  readonly branch: string;
  /** The commit on which the branch stood when the landing began. */
  readonly from: string;
  readonly to: string;
}

async function checkoutOf(repo: Repo, branch: string): Promise<Worktree | undefined> {
  for (const worktree of worktreesOf(repo)) {
    const rebased = ["rebase-merge", "rebase-apply"].map((folder) =>
      readIfPresent(join(worktree.gitDir, folder, "head-name")),
    );
    if (rebased.includes(`refs/heads/${branch}\n`) || (await currentBranch(worktree.root)) === branch)
      return worktree;
  }
  return undefined;
}

/** A file's uncommitted text with the landing's change merged in. Undefined if they conflict, or it is not text. */
async function withBothEdits(root: string, path: string, { from, to }: Advance): Promise<string | undefined> {
  const textAt = (commit: string): Promise<string | undefined> =>
    git(root, ["cat-file", "--filters", `${commit}:${path}`]).catch(() => undefined);
  const [base = "", landed] = await Promise.all([textAt(from), textAt(to)]);
  if (landed === undefined || !lstatSync(join(root, path), { throwIfNoEntry: false })?.isFile())
    return undefined;
  const texts = { edited: readFileSync(join(root, path), "utf8"), base, landed };
  if (Object.values(texts).some((text) => text.includes("\uFFFD"))) return undefined;
  const folder = mkdtempSync(join(tmpdir(), "nw-kb-land-"));
  try {
    for (const [name, text] of Object.entries(texts)) writeFileSync(join(folder, name), text);
    return await git(folder, ["merge-file", "-p", ...Object.keys(texts)]).catch(() => undefined);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/**
 * Git moves a checkout past a file with uncommitted edits only if its index has the new version already. So the edits
 * are merged with that version first. They stay uncommitted, and are never put in a stash. Gives the way to undo that.
 */
async function keepEdits(checkout: Worktree, advance: Advance): Promise<(() => Promise<void>) | undefined> {
  const { root } = checkout;
  const ask = async (...args: string[]): Promise<string[]> => fields(await git(root, args));
  const [status, landing, stagedAgainstOld, stagedAgainstNew] = await Promise.all([
    gitStatus(checkout),
    ask("diff", ...PATHS_ONLY, advance.from, advance.to),
    ask("diff", "--cached", ...PATHS_ONLY, advance.from),
    ask("diff", "--cached", ...PATHS_ONLY, advance.to),
  ]);
  const both = uncommitted(status).filter(
    (path) => landing.includes(path) && stagedAgainstNew.includes(path),
  );
  const merged = new Map<string, string>();
  for (const path of both.filter((one) => !stagedAgainstOld.includes(one))) {
    const text = await withBothEdits(root, path, advance);
    if (text !== undefined) merged.set(path, text);
  }
  const clashing = both.filter((path) => !merged.has(path));
  if (clashing.length > 0) {
    throw new Refusal(
      `${advance.branch} is checked out in ${root}, with uncommitted edits to ${some(clashing, 8)} that conflict with yours. They are someone else's: leave them. Ask for them to be committed (nw-kb send ${checkout.name} "TEXT"), work on, and later: nw-kb land`,
    );
  }
  if (both.length === 0) return undefined;
  const input = await git(root, ["--literal-pathspecs", "ls-tree", "-z", advance.to, "--", ...both]);
  await git(root, ["update-index", "-z", "--index-info"], { input });
  const edited = new Map(both.map((path) => [path, readFileSync(join(root, path), "utf8")]));
  for (const [path, text] of merged) writeAtomically(join(root, path), text);
  return async () => {
    for (const [path, text] of edited)
      if (readIfPresent(join(root, path)) === merged.get(path)) writeAtomically(join(root, path), text);
    await git(root, ["--literal-pathspecs", "reset", "-q", "--", ...both]);
  };
}

/** False if the branch has moved meanwhile, so that the landing must begin again. */
export async function advanceMain(repo: Repo, step: GitStep, advance: Advance): Promise<boolean> {
  const { branch, from, to } = advance;
  const ref = `refs/heads/${branch}`;
  const hasMoved = async (): Promise<boolean> => (await commitOf(repo.root, ref)) !== from;
  if (await hasMoved()) return false;
  const checkout = await checkoutOf(repo, branch);
  const stopped = checkout && (await unfinishedIn(checkout));
  if (stopped) {
    throw new Refusal(
      `${branch} is in the middle of a ${stopped.command ?? "conflict"} in ${checkout.root}. Once that is over: nw-kb land`,
    );
  }
  const undo = checkout && (await keepEdits(checkout, advance));
  const complaint = await (checkout
    ? step(checkout.root, ...MERGE, "--ff-only", "--no-autostash", "--no-overwrite-ignore", to)
    : step(repo.root, "update-ref", "-m", "nw-kb land", ref, to, from));
  if (!complaint || (await hasMoved())) return !complaint;
  await undo?.();
  const where = checkout ? ` in ${checkout.root}` : "";
  throw new Refusal(`${branch} could not be moved${where}:\n${complaint}\nOnce that is mended: nw-kb land`);
}
