// Finds the branches that hold work which has not landed. However many there are, it takes a handful of calls to git.
import { DAY } from "../scripture/dates.ts";
import { existsSync } from "node:fs";
import { reachable } from "../notes/group.ts";
import { git, gitValue } from "./git.ts";
import { withoutLanded } from "./landed.ts";
import { type Edits, RAW, readRaw } from "./tree.ts";

export interface Branch {
  /** As git abbreviates it: `ada`, or `origin/ada`. */
  readonly name: string;
  /** Without the remote's name. */
  readonly branch: string;
  readonly tip: string;
  /** Of its last commit, in milliseconds since 1970. */
  readonly time: number;
  readonly hasWorktree: boolean;
}

export interface UnmergedBranch extends Branch {
  /** The last commit that it shares with HEAD. */
  readonly fork: string;
  /** The files that it has changed and not landed, from the repository's root. */
  readonly files: readonly string[];
}

/** A branch whose last commit is this much older than the newest of any branch is taken to be abandoned. */
const ABANDONED_AFTER = 30 * DAY;

/** The local branches, then the remote-tracking ones, less the abandoned. `main` is never abandoned. */
export async function livingBranches(root: string, main: string | undefined): Promise<Branch[]> {
  const format = "--format=%(refname)%00%(objectname)%00%(committerdate:unix)%00%(symref)%00%(worktreepath)";
  const listing = await git(root, ["for-each-ref", format, "refs/heads", "refs/remotes"]);
  const all = listing.split("\n").flatMap((entry) => {
    const [ref = "", tip = "", seconds, symref, worktree] = entry.split("\0");
    const name = ref.replace(/^refs\/\w+\//, "");
    const branch = ref.startsWith("refs/heads/") ? name : name.slice(name.indexOf("/") + 1);
    const hasWorktree = !!worktree && existsSync(worktree);
    return seconds && !symref ? { name, branch, tip, time: Number(seconds) * 1000, hasWorktree } : [];
  });
  const newest = Math.min(
    Date.now(),
    all.reduce((latest, { time }) => Math.max(latest, time), 0),
  );
  return all.filter(({ branch, time }) => branch === main || time > newest - ABANDONED_AFTER);
}

interface Node {
  readonly parents: readonly string[];
  /** The author's time and the subject, which a rebase keeps. */
  readonly label: string;
}

async function commitsBeyond(
  root: string,
  head: string,
  tips: readonly string[],
): Promise<Map<string, Node>> {
  const input = `${[...tips, `^${head}`].join("\n")}\n`;
  const log = await git(root, ["log", "--stdin", "--format=%H %P%x00%at %s"], { input });
  return new Map(
    log.split("\n").flatMap((entry) => {
      const [ids = "", label = ""] = entry.split("\0");
      const [id, ...parents] = ids.trim().split(" ");
      return id ? [[id, { parents, label }] as const] : [];
    }),
  );
}

/** What each commit changes, against the one that is given with it. */
async function editsOf(root: string, pairs: readonly (readonly [string, string])[]): Promise<Edits[]> {
  if (pairs.length === 0) return [];
  const input = pairs.map((pair) => `${pair.join(" ")}\n`).join("");
  const output = await git(root, ["diff-tree", "--stdin", "--always", "-r", "--format=%x01", ...RAW], {
    input,
  });
  return output.split("\x01").slice(1).map(readRaw);
}

/**
 * Of these branches, those with work that `head` lacks, that no worktree shows, that no other branch holds too, and
 * that has not reached `main`, here or on a remote. The main branch is itself listed where it is ahead of `head`.
 */
export async function unmergedAmong(
  root: string,
  head: string,
  main: string | undefined,
  branches: readonly Branch[],
): Promise<UnmergedBranch[]> {
  const isMain = ({ branch }: Branch): boolean => branch === main;
  if (!branches.some((one) => one.tip !== head && (isMain(one) || !one.hasWorktree))) return [];
  const graph = await commitsBeyond(
    root,
    head,
    branches.map(({ tip }) => tip),
  );
  /** The commits that `head` lacks, from these back to any of `ends`, and the commits at which that stops. */
  function walk(tips: readonly string[], ends?: ReadonlySet<string>) {
    const nodeOf = (id: string): Node | undefined => (ends?.has(id) ? undefined : graph.get(id));
    const seen = [...reachable(tips, (id) => nodeOf(id)?.parents ?? [])];
    return { inside: new Set(seen.filter(nodeOf)), edge: seen.filter((id) => !nodeOf(id)) };
  }
  const mainTips = branches.filter(isMain).map(({ tip }) => tip);
  const onMain = walk(mainTips).inside;
  const parents = new Set([...graph.values()].flatMap((node) => node.parents));
  const labelsOf = ({ tip }: Branch): string[] =>
    [...walk([tip], onMain).inside].map((id) => graph.get(id)?.label ?? "");
  /** What was pushed of a branch that has been rebased here since. */
  const isOldCopy = (one: Branch): boolean => {
    const local = one.name !== one.branch && branches.find(({ name }) => name === one.branch);
    const labels = local && local.time >= one.time && new Set(labelsOf(local));
    return !!labels && labelsOf(one).every((label) => labels.has(label));
  };
  const taken = new Set(branches.filter((one) => one.hasWorktree && !isMain(one)).map(({ tip }) => tip));
  const isWanted = (one: Branch): boolean =>
    isMain(one) || !(taken.has(one.tip) || onMain.has(one.tip) || parents.has(one.tip) || isOldCopy(one));

  const found = [];
  const listed = new Set<string>();
  for (const branch of branches) {
    const { tip } = branch;
    if (!graph.has(tip) || listed.has(tip) || !isWanted(branch)) continue;
    listed.add(tip);
    const lastOf = async (edge: string[], others: string[]): Promise<string | undefined> =>
      edge.length > 1 ? gitValue(root, ["merge-base", tip, ...others]) : edge[0];
    const own = walk([tip], isMain(branch) ? undefined : onMain);
    const fork = await lastOf(walk([tip]).edge, [head]);
    const start = isMain(branch) || onMain.size === 0 ? fork : await lastOf(own.edge, [head, ...mainTips]);
    // A branch such as gh-pages shares no history.
    if (!fork || !start) continue;
    const since = [...own.inside].reduce(
      (first, id) => Math.min(first, parseInt(graph.get(id)?.label ?? "")),
      Infinity,
    );
    found.push({ branch, tip, fork, start, since, commits: [...own.inside] });
  }
  const edits = await editsOf(
    root,
    found.map(({ tip, start }) => [tip, start]),
  );
  const works = found.map((work, at) => ({ ...work, edits: edits[at] ?? new Map<string, string>() }));
  const unlanded = await withoutLanded(
    root,
    [head, ...mainTips],
    works.filter(({ branch }) => !isMain(branch)),
  );
  return [...works.filter(({ branch }) => isMain(branch)), ...unlanded].map(
    ({ branch, fork, edits: left }) => ({
      ...branch,
      fork,
      files: [...left.keys()],
    }),
  );
}
