// Lists the lines of work. versions.ts reads their notes.
import { basename } from "node:path";
import { commitOf, fields, git, mergeBase, PATHS_ONLY } from "../../git/git.ts";
import { agentName, type GitPlace, inGit, type Place, rootOf } from "../place.ts";
import { siblingsOf } from "../worktrees.ts";

/** A place where work may lie that has not been merged: a worktree with its uncommitted files, or a branch. */
export type LineOfWork = WorktreeLine | BranchLine;

export interface WorktreeLine {
  readonly name: string;
  readonly place: Place;
  /** Names its HEAD from any worktree of this repository. Missing for another clone, and outside git. */
  readonly tip?: string;
}

export interface BranchLine {
  readonly name: string;
  readonly place?: undefined;
  readonly tip: string;
  /** The only paths of the vault that it can have changed. Nothing else is read from it. */
  readonly touched: ReadonlySet<string>;
}

export function worktreeLine(place: Place): WorktreeLine {
  const { repo } = place;
  const tip =
    repo &&
    (repo.gitDir === repo.commonDir ? "main-worktree/HEAD" : `worktrees/${basename(repo.gitDir)}/HEAD`);
  return { name: agentName(basename(rootOf(place))), place, tip };
}

export const isMainWorktree = ({ tip }: LineOfWork): boolean => tip === "main-worktree/HEAD";

/** The other worktrees that have this vault, the main one first. Starts no process. */
export const otherWorktrees = (place: Place): WorktreeLine[] =>
  inGit(place) && place.configured ? siblingsOf(place).map(worktreeLine) : [];

/** The local branches that have commits which HEAD lacks. */
export async function unmergedBranches({ repo: { root }, prefix }: GitPlace): Promise<BranchLine[]> {
  const format = "--format=%(refname:lstrip=2)";
  const listing = await git(root, ["for-each-ref", "--no-merged=HEAD", format, "refs/heads"]).catch(
    // Git fails here before the first commit.
    async (error: unknown) => ((await commitOf(root, "HEAD")) ? Promise.reject(error as Error) : ""),
  );
  if (!listing) return [];
  const log = ["log", "--branches", "--not", "HEAD", "--full-history", "--format=", ...PATHS_ONLY];
  const paths = fields(await git(root, [...log, "--", `:(literal)${prefix || "."}`]));
  const touched = new Set(paths.map((path) => path.slice(prefix.length)));
  return listing
    .trim()
    .split("\n")
    .map((name) => ({ name, tip: `refs/heads/${name}`, touched }));
}

/** The last commit that a line shares with the HEAD of `place`, if git knows of one. */
export const forkOf = async ({ repo }: Place, { tip }: LineOfWork): Promise<string | undefined> =>
  repo && tip ? mergeBase(repo.root, "HEAD", tip).catch(() => undefined) : undefined;

/** Where a line is, to follow a verb: "in ada", "on branch ada". */
export const whereIs = ({ name, place }: LineOfWork): string => `${place ? "in" : "on branch"} ${name}`;
