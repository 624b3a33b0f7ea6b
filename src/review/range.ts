import { join } from "node:path";
import { reachable } from "../notes/group.ts";
import type { Period } from "../reports/review/model.ts";
import { readIfPresent } from "../system/disk.ts";
import { git, gitValue } from "../git/git.ts";
import type { Repo } from "../git/repo.ts";
import type { Mark } from "./mark.ts";

export interface CommitNode {
  readonly id: string;
  readonly parents: readonly string[];
  /** The committer's time, but never before a parent's: a commit cannot be back-dated past that. */
  readonly time: number;
}

/** The main branch was moved to a commit that does not descend from where it stood. */
export interface Rewrite {
  readonly from: string;
  readonly to: string;
  readonly time: number;
}

export interface Range {
  /** Parents first. */
  readonly commits: readonly CommitNode[];
  readonly merged: ReadonlySet<string>;
  readonly rewrites: readonly Rewrite[];
  /** These commits and all before them. */
  readonly reach: (tips: readonly (string | undefined)[]) => Set<string>;
  /** A shallow clone's history ends within the period. */
  readonly isCut: boolean;
}

/** All of history, parents first. `--since` would stop at the first back-dated commit. */
async function readGraph(repo: Repo, tips: readonly string[], now: number): Promise<Map<string, CommitNode>> {
  const flags = ["--timestamp", "--parents", "--date-order", "--reverse", "--ignore-missing", "--stdin"];
  const listing = await git(repo.root, ["rev-list", ...flags], { input: `${tips.join("\n")}\n` });
  const graph = new Map<string, CommitNode>();
  for (const line of listing.split("\n").slice(0, -1)) {
    const [seconds, id = "", ...parents] = line.split(" ");
    // A clock that ran ahead must not carry all later commits into every review.
    const earlier = parents.map((parent) => graph.get(parent)?.time ?? 0).filter((time) => time < now);
    graph.set(id, { id, parents, time: Math.min(now, Math.max(Number(seconds) * 1000, ...earlier)) });
  }
  return graph;
}

/** Each move of the checked-out branch, oldest first. Only this tells when a fast-forward brought old commits. */
async function readMoves(repo: Repo): Promise<Rewrite[]> {
  const branch = (await gitValue(repo.root, ["symbolic-ref", "--quiet", "HEAD"])) ?? "HEAD";
  const format = ["--date=unix", "--format=%H %gd"];
  const log = await git(repo.root, ["log", "--walk-reflogs", ...format, branch, "--"]).catch(() => "");
  const entries = [...log.matchAll(/^(\w+) .*@\{(\d+)\}$/gm)].reverse();
  return entries.slice(1).map(([, to = "", seconds], at) => {
    return { from: entries[at]?.[1] ?? "", to, time: Number(seconds) * 1000 };
  });
}

/**
 * The commits of a period: those made in it, and those that reached the main worktree in it. After a mark, all
 * that the marked review had not seen. `tips` start with the main worktree's, which `repo` is.
 */
export async function readRange(
  repo: Repo,
  tips: readonly string[],
  period: Period,
  now: number,
  mark?: Mark,
): Promise<Range> {
  const [graph, moves] = await Promise.all([
    readGraph(repo, [...tips, ...(mark?.tips ?? [])], now),
    readMoves(repo),
  ]);
  const reach: Range["reach"] = (from) =>
    reachable(
      from.filter((id) => id !== undefined),
      (id) => graph.get(id)?.parents ?? [],
    );
  const [head = ""] = tips;
  // Git's times have no milliseconds.
  const [from, to] = [period.from - (period.from % 1000), period.open ? Infinity : period.to];
  function mainAt(time: number): string | undefined {
    let node = graph.get(moves.find((move) => move.time >= time)?.from ?? head) ?? graph.get(head);
    while (node && node.time >= time) node = graph.get(node.parents[0] ?? "");
    return node?.id;
  }

  const [current, merged] = [reach(tips), reach([head])];
  const seen = mark && mark.tips.every((tip) => graph.has(tip)) ? reach(mark.tips) : undefined;
  const [old, arrived] = [reach([mainAt(from)]), reach([mainAt(to)])];
  const isNew = ({ id, time }: CommitNode): boolean =>
    seen ? !seen.has(id) : (time >= from && time < to) || (arrived.has(id) && !old.has(id));
  const commits = [...graph.values()].filter((node) => current.has(node.id) && isNew(node));

  const rewrites = moves.filter((move) => move.time >= from && move.time < to && !merged.has(move.from));
  const [marked] = mark?.tips ?? [];
  if (marked && seen && !merged.has(marked) && rewrites.length === 0)
    rewrites.push({ from: marked, to: head, time: now });
  const cut = new Set(readIfPresent(join(repo.commonDir, "shallow"))?.split("\n"));
  return {
    commits: commits.filter(({ id }) => !cut.has(id)),
    merged,
    rewrites: rewrites.filter((move) => !graph.get(move.to)?.parents.includes(move.from)),
    reach,
    isCut: commits.some(({ id }) => cut.has(id)),
  };
}
