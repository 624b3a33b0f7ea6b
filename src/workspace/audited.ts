import type { ChangesSinceAudit } from "../reports/audit-brief.ts";
import { auditsOf } from "../scripture/ledgers.ts";
import { coveredFiles, hasCurrentProof, hasOwnProof } from "../scripture/proof.ts";
import { type TypedNote, type TypedScripture } from "../scripture/scripture.ts";
import { commitOf, git } from "../git/git.ts";
import { inGit, type Place } from "./place.ts";
import { coveredBlobs, differing } from "./run-records.ts";
import { treeAt } from "../git/tree.ts";

/** How far before its own commit an audit's code is looked for. */
const MOST_TRIED = 20;
/** No budget holds the diffs of more files than this. */
const MOST_DIFFED = 200;

/**
 * How a ledger's code differs from what its last audit saw. An audit is often committed with or after the fixes of
 * its findings, so its proof tells which commit it saw.
 */
export async function changesSinceAudit(
  place: Place,
  scripture: TypedScripture,
  ledger: TypedNote,
): Promise<ChangesSinceAudit | undefined> {
  const [audit] = auditsOf(scripture, ledger);
  if (!audit) return undefined;
  if (scripture.tree && hasCurrentProof(scripture, audit)) return { files: [], exact: true };
  if (!inGit(place) || !(await commitOf(place.repo.root, "HEAD")))
    return { files: coveredFiles(scripture, ledger), exact: false };
  const commits = async (...args: string[]): Promise<string[]> =>
    (await git(place.vault, ["--literal-pathspecs", "log", "--format=%H", ...args])).match(/^\w+$/gm) ?? [];
  const filed = (await commits("-1", "--follow", "--diff-filter=A", "--", audit.path))[0];
  const earlier = await commits("--first-parent", `-${MOST_TRIED}`, filed ?? "HEAD", "--");
  const changesFrom = async (since: string | undefined): Promise<ChangesSinceAudit> => {
    const then = { ...scripture, tree: await treeAt(place.repo, since) };
    const files = differing(coveredBlobs(then, ledger), coveredBlobs(scripture, ledger));
    return { files, since, exact: hasCurrentProof(then, audit) };
  };
  const withDiff = async (changes: ChangesSinceAudit): Promise<ChangesSinceAudit> => {
    const { since, files } = changes;
    if (!since || files.length === 0) return changes;
    const args = [
      "--literal-pathspecs",
      "diff",
      "--no-color",
      "--no-ext-diff",
      "--no-prefix",
      "--no-relative",
      since,
    ];
    return { ...changes, diff: await git(place.repo.root, [...args, "--", ...files.slice(0, MOST_DIFFED)]) };
  };
  for (const commit of hasOwnProof(scripture, audit) ? earlier : []) {
    const changes = await changesFrom(commit);
    if (changes.exact) return withDiff(changes);
  }
  return withDiff(await changesFrom(earlier[filed ? 1 : 0]));
}
