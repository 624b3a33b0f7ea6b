// What other worktrees and branches have done to the roadmap that this worktree does not show yet.
import { basename } from "node:path";
import { groupBy } from "../../notes/group.ts";
import { isMarkdown } from "../../notes/note.ts";
import type { Seat } from "../../workspace/crew-seat.ts";
import { commitOf, fields, git, mergeBase, PATHS_ONLY, readBlobs } from "../../git/git.ts";
import { findRepo, type Repo } from "../../git/repo.ts";
import { worktreesOf } from "../../workspace/worktrees.ts";
import { statusOf, valueOf } from "../../scripture/properties.ts";
import { isFinished, isOpenTo } from "../../scripture/roadmap.ts";
import type { Scripture, TypedNote } from "../../scripture/scripture.ts";
import { copiesOf, folderOf, headOf, withCopies } from "../copies.ts";

interface Sighting {
  readonly note: TypedNote;
  readonly where: string;
  /** What its worktree or branch stands on. Missing in another clone. */
  readonly tip?: string;
}

/** What matters of a chunk here: its status and its owner. */
const stanceOf = (note?: TypedNote): string =>
  note ? `${statusOf(note)} ${valueOf(note, "owner") ?? ""}` : "";

/** Notes as revisions hold them. A pair is a revision and a path in the vault. */
async function notesAt(seat: Seat, { config }: Scripture, pairs: readonly (readonly [string, string])[]) {
  const nameOf = ([revision, path]: readonly [string, string]): string => `${revision}:${seat.prefix}${path}`;
  const blobs = await readBlobs(seat.repo.root, pairs.map(nameOf));
  return pairs.map((pair) => headOf(config, pair[1], blobs.get(nameOf(pair))?.toString() ?? ""));
}

async function inWorktrees(seat: Seat, own: Scripture, vaults: readonly string[], paths: readonly string[]) {
  const copies = copiesOf(own, vaults, paths).filter(
    ({ note }) => statusOf(note) !== "todo" || !isOpenTo(note, seat.agent),
  );
  const places = [...groupBy(copies, ({ vault }) => vault)].map(async ([vault, held]) => {
    const repo = findRepo(vault);
    const tip = repo?.commonDir === seat.repo.commonDir ? await commitOf(repo.root, "HEAD") : undefined;
    return held.map(({ note }): Sighting => ({ note, tip, where: `in ${basename(repo?.root ?? vault)}` }));
  });
  return (await Promise.all(places)).flat();
}

/** None before the first commit. */
export const unmergedBranches = ({ root }: Repo): Promise<string[]> =>
  git(root, ["for-each-ref", "--no-merged=HEAD", "--format=%(refname)", "refs/heads"]).then(
    (listing) => listing.split("\n").filter(Boolean),
    async (error: unknown) => ((await commitOf(root, "HEAD")) ? Promise.reject(error as Error) : []),
  );

/** Only finished work counts here: a branch that was left half done must not keep its chunk for ever. */
async function onBranches(
  seat: Seat,
  own: Scripture,
  branches: readonly string[],
  paths: readonly string[],
): Promise<Sighting[]> {
  const { root } = seat.repo;
  if (branches.length === 0) return [];
  const log = ["log", "--branches", "--not", "HEAD", "--full-history", "--format=", ...PATHS_ONLY];
  const touched = new Set(fields(await git(root, [...log, "--", `:(literal)${seat.prefix || "."}`])));
  const pairs = paths
    .filter((path) => touched.has(seat.prefix + path))
    .flatMap((path) => branches.map((branch) => [branch, path] as const));
  return (await notesAt(seat, own, pairs)).flatMap((note, at) => {
    const tip = pairs[at]?.[0] ?? "";
    return note && isFinished(note)
      ? { note, tip, where: `on branch ${tip.replace("refs/heads/", "")}` }
      : [];
  });
}

/** By path, the chunks that were started, finished or assigned elsewhere, each with where. */
export async function takenElsewhere(
  seat: Seat,
  own: Scripture,
  { vaults, branches }: { readonly vaults: readonly string[]; readonly branches: readonly string[] },
  chunks: readonly TypedNote[],
): Promise<Map<string, string>> {
  const { root } = seat.repo;
  const paths = chunks.map(({ path }) => path);
  if (paths.length === 0) return new Map();
  const seen = (
    await Promise.all([inWorktrees(seat, own, vaults, paths), onBranches(seat, own, branches, paths)])
  ).flat();
  const head = seen.length > 0 ? await commitOf(root, "HEAD") : undefined;
  if (!head) return new Map();
  const tips = [...new Set(seen.flatMap(({ tip }) => tip ?? []))];
  const forks = new Map(
    await Promise.all(tips.map(async (tip) => [tip, await mergeBase(root, head, tip)] as const)),
  );
  const before = await notesAt(
    seat,
    own,
    seen.map(({ tip, note }) => [forks.get(tip ?? "") ?? head, note.path]),
  );
  // A worktree that merely lags behind still shows a chunk as done after it was reopened here.
  const news = seen.filter(({ note }, at) => stanceOf(note) !== stanceOf(before[at]));
  const describe = ({ note, where }: Sighting): string =>
    statusOf(note) === "todo"
      ? `given to ${valueOf(note, "owner") ?? ""} ${where}`
      : `${statusOf(note)} ${where}`;
  return new Map(news.toReversed().map((sighting) => [sighting.note.path, describe(sighting)]));
}

/** The roadmap as it would be here after taking in the main worktree's branch, if that would change it. */
export async function caughtUp(seat: Seat, own: Scripture) {
  const { root, commonDir } = seat.repo;
  const main = worktreesOf(seat.repo).find(({ gitDir }) => gitDir === commonDir);
  const branch = main?.root === root ? undefined : main?.branch;
  if (!branch) return undefined;
  const tip = `refs/heads/${branch}`;
  const fork = await mergeBase(root, "HEAD", tip).catch(() => undefined);
  if (!fork) return undefined;
  const folders = ["arc", "chunk"].map((type) => `:(literal)${seat.prefix + folderOf(own, type) || "."}`);
  const paths = fields(await git(root, ["diff", ...PATHS_ONLY, fork, tip, "--", ...folders]))
    .filter(isMarkdown)
    .map((path) => path.slice(seat.prefix.length));
  const isStartedHere = ({ path }: TypedNote): boolean => {
    const here = own.typedAt(path);
    return here?.type === "chunk" && statusOf(here) !== "todo";
  };
  const notes = (
    await notesAt(
      seat,
      own,
      paths.map((path) => [tip, path]),
    )
  ).flatMap((note) => (note && (isFinished(note) || !isStartedHere(note)) ? note : []));
  return notes.length > 0 ? { branch, scripture: withCopies(own, notes) } : undefined;
}
