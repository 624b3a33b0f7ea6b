import { existsSync } from "node:fs";
import { join } from "node:path";
import type { CitedWords } from "../code/cited-words.ts";
import { codeFactsOf } from "../code/facts.ts";
import { fromRepository, openSourceReader } from "../code/files.ts";
import type { PastRemovals, RemovalsByCommit } from "../code/past.ts";
import type { Answers } from "../code/search.ts";
import { ignoredByGit } from "../git/git.ts";
import type { TreeDiff } from "../git/tree.ts";
import { once } from "../notes/remember.ts";
import type { CodeFacts } from "../scripture/citations.ts";
import { openCache } from "./cache.ts";
import type { GitPlace } from "./place.ts";
import type { FileChange } from "../git/history.ts";
import type { TypedScripture } from "../scripture/scripture.ts";
import { type CodeEdit, symbolsOwnedIn, WHOLE_FILE } from "../scripture/staleness.ts";

/** The commits that a diff ends with, as arguments of `git log`: all that came before it, and those that it spans. */
export interface Commits {
  readonly ever?: readonly string[];
  readonly change?: readonly string[];
}

async function readPast(place: GitPlace, range: readonly string[], patient: boolean): Promise<PastRemovals> {
  const { pastRemovals } = await import("../code/past.ts");
  return pastRemovals(place.repo, range, openCache<RemovalsByCommit>(place, "removals", null), patient);
}

/** What the code says of a diff in a repository. Leave `commits` out only if the notes are those of its end. */
export function openCode(place: GitPlace, diff: TreeDiff, commits?: Commits): CodeFacts {
  const { root } = place.repo;
  const removalsOf = (range: readonly string[] | undefined, patient: boolean) =>
    once(async () => (range ? (await readPast(place, range, patient)).removals : []));
  const { ever, change } = commits ?? {};
  const past = { ever: removalsOf(ever, false), change: removalsOf(change, true) };
  return codeFactsOf({
    diff,
    reader: openSourceReader(fromRepository(root)),
    answers: openCache<Answers>(place, "code-search", null),
    citedWords: commits ? undefined : openCache<CitedWords>(place, "cited-words", null),
    past: (scope) => past[scope](),
    ignored: async (paths) =>
      (
        await ignoredByGit(
          root,
          paths.map((path) => `${path}/`),
        )
      ).map((path) => path.slice(0, -1)),
  });
}

async function readWholePast(place: GitPlace, head: string): Promise<string | undefined> {
  const { limit } = await readPast(place, [head], true);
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
  const readHistory = async () => (head ? readWholePast(place, head) : undefined);
  return { ...openCode(place, diff, { ever: head ? [head] : undefined }), readHistory } satisfies WorkingCode;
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
