import { git } from "../git/git.ts";
import type { Repo } from "../git/repo.ts";
import { type Removal, removalsOf } from "./removals.ts";

/** What each commit took from the code, by its id. A commit never changes, so an entry is never out of date. */
export type RemovalsByCommit = Record<string, readonly Removal[]>;

export interface PastRemovals {
  /** The newest first. */
  readonly removals: readonly Removal[];
  /** Why some of history was not read. */
  readonly limit?: "partial" | "long";
}

const MOST_COMMITS = 10_000;

/** Commits that are read at a time. A command that is not `patient` reads one such page, and the next one goes on. */
const PAGE = 250;

/** While one page's patches are looked through, git makes the next ones. */
const PAGES_AT_ONCE = 3;

/** The commits of a range that are looked at, the newest first. */
export async function commitsIn(repo: Repo, range: readonly string[]): Promise<string[]> {
  const which = ["--no-merges", "--min-parents=1", `--max-count=${MOST_COMMITS}`, ...range, "--"];
  return (await git(repo.root, ["rev-list", ...which])).split("\n").slice(0, -1);
}

export async function pastRemovals(
  repo: Repo,
  ids: readonly string[],
  cache: { read(): RemovalsByCommit | undefined; write(known: RemovalsByCommit): void },
  patient: boolean,
): Promise<PastRemovals> {
  const known = cache.read() ?? {};
  const unread = ids.filter((id) => !known[id]).slice(0, patient ? undefined : PAGE);
  let limit: PastRemovals["limit"] = ids.length === MOST_COMMITS ? "long" : undefined;
  let next = 0;
  async function readPages(): Promise<void> {
    while (next < unread.length && limit !== "partial") {
      const page = await removalsOf(repo, unread.slice(next, (next += PAGE)));
      if (page) Object.assign(known, Object.fromEntries(page));
      else limit = "partial";
    }
  }
  await Promise.all(Array.from({ length: PAGES_AT_ONCE }, readPages));
  // Other branches' commits are kept too, until there are many.
  if (unread.length > 0) {
    const kept = Object.keys(known).length > 2 * MOST_COMMITS ? ids : Object.keys(known);
    cache.write(Object.fromEntries(kept.flatMap((id) => (known[id] ? [[id, known[id]]] : []))));
  }
  return { removals: ids.flatMap((id) => known[id] ?? []), limit };
}
