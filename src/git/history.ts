import { join } from "node:path";
import { readIfPresent } from "../system/disk.ts";
import { forkPoint, git, type GitOptions, gitValue, mergeBase, requireCommit } from "./git.ts";
import type { Repo } from "./repo.ts";
import { applyEdits, diffBetween, type GitStatus, type TreeDiff, uncommitted, workingDiff } from "./tree.ts";

export interface FileChange {
  readonly path: string;
  /** The path before a rename. */
  readonly from?: string;
  /** Blob ids. Missing where the file is added, or deleted. */
  readonly old?: string;
  readonly blob?: string;
}

export interface Commit {
  readonly id: string;
  readonly parents: readonly string[];
  /** The committer's time, in milliseconds. */
  readonly time: number;
  readonly author: string;
  readonly subject: string;
  /** The ids that its `Ledger-checked` lines name. */
  readonly checked: readonly string[];
  /** Empty for a merge. */
  readonly files: readonly FileChange[];
}

const blobId = (id: string | undefined): string | undefined => (/^0*$/.test(id ?? "") ? undefined : id);

function readCommit(record: string): Commit {
  const [header = "", ...rest] = record.split("\0");
  const [id = "", parents = "", time, author = "", subject = "", ...body] = header.split("\n");
  const files: FileChange[] = [];
  for (let at = 0; at + 1 < rest.length; at += 2) {
    const [, , old, blob, status = ""] = (rest[at] ?? "").split(" ");
    const from = status.startsWith("R") ? rest[++at] : undefined;
    files.push({ path: rest[at + 1] ?? "", from, old: blobId(old), blob: blobId(blob) });
  }
  const checked = body.flatMap((line) => /^ledger-checked:(.*)/i.exec(line)?.[1]?.match(/[^\s,[\]]+/g) ?? []);
  return {
    id,
    parents: parents.split(" ").filter(Boolean),
    time: Number(time) * 1000,
    author,
    subject,
    checked,
    files,
  };
}

/** `git log` with these arguments, each commit with its files. */
export async function readLog(
  repo: Repo,
  args: readonly string[],
  input?: string,
  env?: GitOptions["env"],
): Promise<Commit[]> {
  const format = ["--format=%x00%x01%H%n%P%n%ct%n%an%n%s%n%b", "--no-color", "--no-follow"];
  const diff = ["--raw", "-z", "--root", "-M", "--no-abbrev", "--no-relative"];
  const output = await git(repo.root, ["--literal-pathspecs", "log", ...format, ...diff, ...args], {
    input,
    env,
  });
  return output.split("\0\x01").slice(1).map(readCommit);
}

export const pathsOf = ({ files }: Commit): string[] =>
  files.flatMap(({ path, from }) => (from ? [from, path] : path));

/**
 * What is uncommitted, with what was committed in this worktree since a time. With no time to go by, a clean
 * working tree stands for its last commit. A commit that holds `journal` was told of there, so it counts only if
 * nothing else has happened.
 */
export async function changedSince(
  repo: Repo,
  status: GitStatus,
  time?: number,
  journal = "",
): Promise<string[]> {
  const loose = uncommitted(status);
  if (!status.head || (time === undefined && loose.length > 0)) return loose;
  const range = time === undefined ? ["-1"] : ["-20", `--max-age=${Math.floor(time / 1000)}`];
  const [commits, own] = await Promise.all([
    readLog(repo, ["--first-parent", "--no-merges", "--min-parents=1", ...range, status.head, "--"]),
    // A rebase puts the commits of other agents on this branch too.
    commitsMadeIn(repo.root),
  ]);
  const changes = commits.filter(({ id }) => own.includes(id)).map(pathsOf);
  const untold = [...loose, ...changes.filter((paths) => !paths.includes(journal)).flat()];
  return [...new Set(untold.length > 0 ? untold : changes.flat())];
}

/** What a range changes, or what differs in the working tree since the merge base with a revision. */
export async function diffSince(
  repo: Repo,
  known: TreeDiff | undefined,
  revision?: string,
): Promise<TreeDiff> {
  const working = known ?? (await workingDiff(repo));
  if (revision === undefined) return working;
  const [from = "", dots, to] = revision.split(/(\.{2,3})/);
  if (dots) {
    const [start = "", end = ""] = await Promise.all(
      [from, to].map((one) => requireCommit(repo.root, one || "HEAD")),
    );
    return diffBetween(repo, (await mergeBase(repo.root, start, end)) ?? start, end);
  }
  const committed = await diffBetween(repo, await forkPoint(repo.root, revision), "HEAD");
  const paths = [...committed.touched, ...working.touched];
  return applyEdits(committed.from, new Map(paths.map((path) => [path, working.to.blob(path)])));
}

export interface HeadHistory {
  /** Undefined before the first commit. */
  readonly head?: string;
  /**
   * A commit's id fixes its history, except for these: where a shallow clone is cut, grafts and replacements. They
   * belong in the key of every cache that is filled from history.
   */
  readonly overrides: readonly unknown[];
}

export async function headHistory({ root, commonDir }: Repo): Promise<HeadHistory> {
  const replaced = "--glob=refs/replace/*";
  const args = ["rev-parse", "--revs-only", "HEAD^{commit}", replaced, "--symbolic-full-name", replaced];
  const [head, ...replacements] = (await git(root, args)).split("\n");
  const files = ["shallow", "info/grafts"].map((name) => readIfPresent(join(commonDir, name)));
  return { head: head || undefined, overrides: [...files, ...replacements] };
}

/** The branch that a worktree is on. Undefined on a detached HEAD. */
export const currentBranch = (root: string): Promise<string | undefined> =>
  gitValue(root, ["branch", "--show-current"]);

const MADE_A_COMMIT =
  /^(\w+) (?:commit|cherry-pick|revert|[^:\n]*\((?:pick|reword|squash|fixup|continue)\)|.*: Merge made)/gm;

/** The commits that were made in a worktree, as far as its reflog tells. */
export async function commitsMadeIn(root: string): Promise<string[]> {
  const log = await git(root, ["log", "--walk-reflogs", "--format=%H %gs", "--ignore-missing", "HEAD", "--"]);
  return [...log.matchAll(MADE_A_COMMIT)].map(([, id = ""]) => id);
}
