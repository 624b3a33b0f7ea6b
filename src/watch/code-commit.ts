import { commitOf, gitValue } from "../git/git.ts";
import type { GitPlace } from "../workspace/place.ts";

/** The last commit that changed something outside the vault. In a vault at the root: something that is no note. */
export async function codeCommit({ repo, prefix }: GitPlace, from = "HEAD"): Promise<string | undefined> {
  const commit = await commitOf(repo.root, from);
  const notes = prefix ? `:(exclude,literal)${prefix}` : ":(exclude,glob)**/*.md";
  return commit && gitValue(repo.root, ["rev-list", "-1", commit, "--", ".", notes]);
}
