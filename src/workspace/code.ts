import { existsSync } from "node:fs";
import { join } from "node:path";
import type { CitedWords } from "../code/cited-words.ts";
import { codeFactsOf } from "../code/facts.ts";
import { fromRepository, openSourceReader } from "../code/files.ts";
import { commitsIn, pastRemovals, type PastRemovals, type RemovalsByCommit } from "../code/past.ts";
import type { Answers } from "../code/search.ts";
import { gitValue, ignoredByGit } from "../git/git.ts";
import type { Repo } from "../git/repo.ts";
import type { TreeDiff } from "../git/tree.ts";
import { once } from "../notes/remember.ts";
import type { CodeFacts } from "../scripture/citations.ts";
import { cached, openCache } from "./cache.ts";
import type { GitPlace } from "./place.ts";
import { mainRootOf } from "./worktrees.ts";
import { type FileChange, headHistory } from "../git/history.ts";
import type { TypedScripture } from "../scripture/scripture.ts";
import { type CodeEdit, symbolsOwnedIn, WHOLE_FILE } from "../scripture/staleness.ts";

/** What the commits that a diff ends with took from the code: all that came before it, and those that it spans. */
export type PastReaders = Partial<Record<"ever" | "change", () => Promise<PastRemovals>>>;

const readPast = (place: GitPlace, ids: readonly string[], patient: boolean): Promise<PastRemovals> =>
  pastRemovals(place.repo, ids, openCache<RemovalsByCommit>(place, "removals", null), patient);

/** The past of a diff that spans these commits, given as arguments of `git log`. */
export const spanning = (place: GitPlace, range: readonly string[]): PastReaders => ({
  change: once(async () => readPast(place, await commitsIn(place.repo, range), true)),
});

/** The last part of each remote's address, and the name of the main worktree's folder. */
async function repositoryNames(repo: Repo): Promise<string[]> {
  const remotes = await gitValue(repo.root, ["config", "--get-regexp", String.raw`^remote\..*\.url$`]);
  return [mainRootOf(repo), ...(remotes?.split("\n") ?? [])].map((address) =>
    address
      .replace(/(?:\/?\.git)?\/*$/, "")
      .replace(/.*[/:\\]/, "")
      .toLowerCase(),
  );
}

/** What the code says of a diff in a repository. Leave `past` out only if the notes are those of its end. */
export function openCode(place: GitPlace, diff: TreeDiff, past?: PastReaders): CodeFacts {
  const { root } = place.repo;
  return codeFactsOf({
    diff,
    reader: openSourceReader(fromRepository(root)),
    answers: openCache<Answers>(place, "code-search", null),
    ownNames: once(() => repositoryNames(place.repo)),
    citedWords: past ? undefined : openCache<CitedWords>(place, "cited-words", null),
    past: async (scope) => (await past?.[scope]?.())?.removals ?? [],
    ignored: async (paths) =>
      (
        await ignoredByGit(
          root,
          paths.map((path) => `${path}/`),
        )
      ).map((path) => path.slice(0, -1)),
  });
}

function limitText(place: GitPlace, { limit }: PastRemovals): string | undefined {
  const missed = "so citations that became false earlier are not found.";
  if (limit === "partial")
    return `This partial clone lacks the content of old commits, ${missed} Use a full clone.`;
  if (existsSync(join(place.repo.commonDir, "shallow")))
    return `This is a shallow clone, ${missed} Run: git fetch --unshallow`;
  return limit && `Only the newest 10,000 commits were read, ${missed}`;
}

export interface WorkingCode extends CodeFacts {
  /** Reads all of history, where other callers read a page of it. Returns what limits it, as a sentence. */
  readonly readHistory: () => Promise<string | undefined>;
}

/** What the code says of the working tree. Without `known`, the repository is one that may be anyone's. */
export async function openWorkingCode(place: GitPlace, known?: { head?: string; diff: TreeDiff }) {
  const found = known ?? (await (await import("../git/untrusted.ts")).untrustedDiff(place.repo));
  if (!found) return undefined;
  const { head, diff } = found;
  const commits = once(async () => {
    const key = [head, (await headHistory(place.repo)).overrides];
    return head
      ? cached(openCache<string[]>(place, "commits", key), () => commitsIn(place.repo, [head]))
      : [];
  });
  const read = async (patient: boolean) => readPast(place, await commits(), patient);
  let past: Promise<PastRemovals> | undefined;
  return {
    ...openCode(place, diff, { ever: () => (past ??= read(false)) }),
    readHistory: async () => limitText(place, await (past = read(true))),
  } satisfies WorkingCode;
}

const EDITS_KEPT = 5000;

/** What each of these committed changes did to its file's code. */
export async function committedEdits(
  place: GitPlace,
  scripture: TypedScripture,
  changes: readonly FileChange[],
): Promise<(CodeEdit | undefined)[]> {
  const ownedIn = (path: string): string[] => symbolsOwnedIn(scripture, path);
  const keyOf = ({ path, old, blob }: FileChange): string => [old, blob, path, ...ownedIn(path)].join(" ");
  const cache = openCache<[string, CodeEdit | null][]>(place, "code-edits", null);
  const isEdit = ({ old, blob }: FileChange): boolean => !!old && !!blob;
  const known = new Map(changes.some(isEdit) ? cache.read() : []);
  const unread = changes.filter((change) => isEdit(change) && !known.has(keyOf(change)));
  if (unread.length > 0) {
    const { codeEdits } = await import("../code/edits.ts");
    const edits = await codeEdits(openSourceReader(fromRepository(place.repo.root)), unread, ownedIn);
    unread.forEach((change, at) => known.set(keyOf(change), edits[at] ?? null));
    cache.write([...known].slice(-EDITS_KEPT));
  }
  return changes.map((change) => (isEdit(change) ? (known.get(keyOf(change)) ?? undefined) : WHOLE_FILE));
}
