// What a line of work is, and the worktrees. branches.ts lists the other lines, and versions.ts reads their notes.
import { basename } from "node:path";
import { span } from "../../scripture/phrases.ts";
import { agentName, inGit, type Place, rootOf } from "../place.ts";
import { siblingsOf } from "../worktrees.ts";

/** A place where work may lie that has not been merged: a worktree with its uncommitted files, or a branch. */
export type LineOfWork = WorktreeLine | BranchLine;

export interface WorktreeLine {
  readonly name: string;
  readonly place: Place;
  /** Names its HEAD from any worktree of this repository. Missing for another clone, and outside git. */
  readonly tip?: string;
}

/** A branch with no worktree here, or the notes that a worktree on another machine has not landed. */
export interface BranchLine {
  readonly name: string;
  readonly place?: undefined;
  /** The branch's name without a remote's. */
  readonly branch?: string;
  readonly tip: string;
  /** The last commit that it shares with HEAD, where that is known already. */
  readonly fork?: string;
  /** When it last changed, as far as this clone knows. */
  readonly time: number;
  /** The only paths of the vault that it can have changed. Nothing else is read from it. */
  readonly touched: ReadonlySet<string>;
  /** Texts that take the place of the tip's, by path from the repository's root. */
  readonly texts?: ReadonlyMap<string, string>;
  /** It is the main branch, here or on a remote. */
  readonly isMain?: boolean;
  /** It has only its texts, and no commits of its own. */
  readonly isDraft?: boolean;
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

/** Whether a line is on another machine, so that this clone may not know its latest state. */
export const isFar = (line: LineOfWork): boolean => !line.place && line.name !== line.branch;

/** Where a line is, to follow a verb: "in ada", "on branch ada", "on branch origin/ada (as of 2 hours ago)". */
export function whereIs(line: LineOfWork): string {
  if (line.place) return `in ${line.name}`;
  const age = isFar(line) ? ` (as of ${span(Date.now() - line.time)} ago)` : "";
  return `${line.isDraft ? "with" : "on branch"} ${line.name}${age}`;
}
