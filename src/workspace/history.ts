import { commitOf, git, gitValue, mergeBase } from "../git/git.ts";
import { diffBetween, editsSinceFork } from "../git/tree.ts";
import type { Change, History, MergedSide } from "../rules/rule.ts";
import { changeOf, type TreeReader } from "./tree-reader.ts";

/** A merge: its first parent, and one of its others. */
export interface Merge {
  readonly ours: string;
  readonly theirs: string;
}

/** The merges that HEAD has and a commit lacks. */
export async function mergesSince(root: string, commit: string): Promise<Merge[]> {
  const listing = await git(root, ["rev-list", "--merges", "--parents", `${commit}..HEAD`, "--"]);
  return listing.split("\n").flatMap((line) => {
    const [, ours = "", ...others] = line.split(" ");
    return others.map((theirs) => ({ ours, theirs }));
  });
}

/** The history of a change that starts from the commit `start` and takes in these merges. Git is asked only on demand. */
export function openHistory(treeReader: TreeReader, start: string, merges: readonly Merge[] = []): History {
  const { repo } = treeReader.place;

  async function spanFrom(commit: string, { after, touched }: Change): Promise<Change> {
    const lead = await changeOf(treeReader, await diffBetween(repo, commit, start), "replay", after.config);
    return { ...lead, after, touched: new Set([...lead.touched, ...touched]) };
  }

  return {
    async fromBefore(change, note, words) {
      const path = `:(literal)${change.before?.prefix ?? ""}${note.path}`;
      // A key's line changes with its value, while a list's line may change and still hold the same id.
      const search = words.endsWith(":") ? `-G^${words}` : `-S${words}`;
      const log = ["log", "-1", "--follow", "--format=%H", search, start, "--", path];
      const began = await gitValue(repo.root, log);
      const from = began && (await commitOf(repo.root, `${began}^`));
      return from ? spanFrom(from, change) : undefined;
    },
    async mergedSides(change) {
      const { prefix, tree, config } = change.after;
      const sides: MergedSide[] = [];
      for (const { ours, theirs } of merges) {
        const made = await editsSinceFork(repo, ours, theirs);
        // Nearly always the result holds each note that the other side wrote just as it was written.
        const isAltered = [...made].some(
          ([path, blob]) => path.startsWith(prefix) && blob !== tree?.blob(path),
        );
        const base = isAltered && (await mergeBase(repo.root, ours, theirs));
        if (!base) continue;
        sides.push({
          theirs: await spanFrom(theirs, change),
          ours: await changeOf(treeReader, await diffBetween(repo, base, ours), "replay", config),
        });
      }
      return sides;
    },
  };
}
