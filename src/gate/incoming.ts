import { join } from "node:path";
import { readIfPresent } from "../system/disk.ts";
import { commitOf, git, mergeBase } from "../git/git.ts";
import { isRebasing, type Repo } from "../git/repo.ts";
import { stagedDiff } from "../git/tree.ts";

/** A commit that is merged or replayed, and the commit that its work started from. */
export interface Parent {
  readonly tip: string;
  readonly base?: string;
  /** It will be a parent, so all of its work counts as taken in. */
  readonly merged?: boolean;
}

/** The commits that git is in the middle of merging, squashing, picking or rebasing. */
export async function incoming({ root, gitDir }: Repo): Promise<Parent[]> {
  const ids = (file: string, pattern = /^[0-9a-f]{40,}/gm): string[] =>
    readIfPresent(join(gitDir, file))?.match(pattern) ?? [];
  const replayed = ["CHERRY_PICK_HEAD", ...(isRebasing({ gitDir }) ? ["REBASE_HEAD"] : [])];
  const picked = (await Promise.all(replayed.map((ref) => commitOf(root, ref)))).flatMap((id) => id ?? []);
  // In pre-merge-commit MERGE_HEAD is not written yet, and the environment names the other side.
  const named = Object.keys(process.env).flatMap((name) => /^GITHEAD_([0-9a-f]{40,})$/.exec(name)?.[1] ?? []);
  const squashed = ids("SQUASH_MSG", /(?<=^commit )[0-9a-f]{40,}/gm).slice(0, 1);
  // MERGE_HEAD is a file in every ref format, since it may list several commits. `rev-parse` gives only the first.
  const merged = new Set([...ids("MERGE_HEAD"), ...named]);
  return Promise.all([
    ...picked.map(async (tip) => ({ tip, base: await commitOf(root, `${tip}^`) })),
    ...[...merged, ...squashed].map(async (tip) => ({
      tip,
      base: await mergeBase(root, "HEAD", tip),
      merged: merged.has(tip),
    })),
  ]);
}

/** Whether the index holds just what several commits made that `git reset --soft` has taken back: a squash by hand. */
export async function isSquashedByReset(repo: Repo): Promise<boolean> {
  const [head, tip] = await Promise.all([commitOf(repo.root, "HEAD"), commitOf(repo.root, "ORIG_HEAD")]);
  if (!head || !tip) return false;
  const taken = Number(await git(repo.root, ["rev-list", "--count", `${head}..${tip}`]));
  return taken > 1 && (await stagedDiff(repo, tip)).touched.size === 0;
}
