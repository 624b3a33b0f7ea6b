// A commit from the architect's own shell puts its acts on record. One from an agent's shell is marked as passing
// them on. Either takes one more property in the note, which the git hook adds before the commit is judged.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../errors.ts";
import { git, gitValue } from "../git/git.ts";
import { stagingEnv } from "../git/tree.ts";
import { setProperties } from "../notes/edit-properties.ts";
import { recordsFor, type Writer } from "../operations/records.ts";
import { stillThere } from "../operations/workspace.ts";
import { actsAtStake } from "../rules/act-unconfirmed.ts";
import type { Change } from "../rules/rule.ts";
import type { GitPlace } from "../workspace/place.ts";
import { vaultFiles } from "../workspace/vault-files.ts";

/** A staged file's blob id, and the one that takes its place. */
type Replacement = readonly [old: string | undefined, blob: string];

/** `git commit PATH` has two indexes: one for the commit, and one that it leaves. Both get the new blobs. */
async function restage({ repo }: GitPlace, blobs: ReadonlyMap<string, Replacement>): Promise<void> {
  const left = join(repo.gitDir, "index.lock");
  for (const env of [stagingEnv(), ...(existsSync(left) ? [{ GIT_INDEX_FILE: left }] : [])]) {
    const listing = await git(repo.root, ["--literal-pathspecs", "ls-files", "-sz", "--", ...blobs.keys()], {
      env,
    });
    const entries = [...listing.matchAll(/(\d+) (\w+) 0\t([^\0]*)\0/g)].map(
      ([, mode = "", staged, path = ""]) => {
        const [old, blob] = blobs.get(path) ?? [];
        return blob && staged === old ? `${mode} ${blob}\t${path}\0` : "";
      },
    );
    await git(repo.root, ["update-index", "-z", "--index-info"], { env, input: entries.join("") });
  }
}

/** Adds the records to git's index and to the working tree. Returns whether there were any. */
export async function recordStagedActs(place: GitPlace, change: Change, writer: Writer): Promise<boolean> {
  // What a merge or a cherry-pick brings was done by someone else.
  if (change.parents?.length || actsAtStake(change).length === 0) return false;
  const { after } = change;
  const records = recordsFor(change, {
    ...writer,
    userName: await gitValue(place.repo.root, ["config", "user.name"]),
  });
  const blobs = new Map<string, Replacement>();
  for (const [path, settings] of records) {
    const whole = place.prefix + path;
    const input = setProperties(after.text(path), settings);
    const blob = await git(place.repo.root, ["hash-object", "-w", "--stdin", `--path=${whole}`], { input });
    blobs.set(whole, [after.tree?.blob(whole), blob.trim()]);
    await vaultFiles(place)
      .update(path, (text) => setProperties(stillThere(path, text), settings))
      .catch((error: unknown) => {
        // The working copy was deleted or garbled after it was staged, which is no concern of this commit.
        if (!(error instanceof Failure)) throw error;
      });
  }
  if (blobs.size > 0) await restage(place, blobs);
  return blobs.size > 0;
}
