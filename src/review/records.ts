import { pathsOf, readLog } from "../git/history.ts";
import type { Repo } from "../git/repo.ts";
import { alarmsPassed, secretsNamed } from "../notes/secrets.ts";
import { lineFinder } from "../notes/source.ts";
import { edit, textEdits } from "../reports/review/edits.ts";
import type { UnattributedFlag } from "../reports/review/flags.ts";
import { refOf } from "../reports/review/refs.ts";
import { typedOnlyIn } from "../rules/judging/difference.ts";
import { isGarbled } from "../rules/judging/identity.ts";
import { isRecord, lossesOf } from "../rules/record-rewritten.ts";
import type { Change } from "../rules/rule.ts";
import { editedTexts } from "../rules/secret.ts";
import { brief } from "../scripture/phrases.ts";
import type { Loss } from "../scripture/rewriting.ts";

/** A revert nearly always undoes one of the last commits that wrote in a journal. */
const MOST_COMMITS = 50;

/** A diff of history, or uncommitted work, which has no subject. */
export interface ReviewedChange {
  readonly change: Change;
  readonly parents: readonly string[];
  readonly subject?: string;
}

/** Whether a diff undoes a commit that wrote in this file: its subject says so, or that commit's other files go back. */
async function isRevert(
  repo: Repo,
  { change, parents, subject }: ReviewedChange,
  path: string,
): Promise<boolean> {
  if (parents.length === 0) return false;
  const commits = await readLog(repo, [`-${MOST_COMMITS}`, "--full-diff", ...parents, "--", path]);
  return commits.some((commit) => {
    if (subject === `Revert "${commit.subject}"`) return true;
    const others = commit.files.filter((file) => file.path !== path);
    return (
      pathsOf(commit).every((one) => change.touched.has(one)) &&
      others.some((file) => change.after.tree?.blob(file.from ?? file.path) === file.old)
    );
  });
}

function told({ kind, said, says = "", line }: Loss): Pick<UnattributedFlag, "details" | "edits"> {
  if (kind === "code")
    return { details: [`The code block at line ${line} changed.`], edits: textEdits("code", said, says) };
  if (kind === "redacted") return { details: [`Words were redacted at line ${line}.`], edits: [] };
  return { details: [], edits: edit("text", brief(said, 600)) };
}

function* passedAlarms(change: Change): Iterable<UnattributedFlag> {
  for (const { path, old, text } of editedTexts(change)) {
    const details = alarmsPassed(old, text).map(
      (found) => `Line ${lineFinder(text)(found.start)} looks like ${secretsNamed([found])}.`,
    );
    if (details.length > 0) yield { kind: "secret", title: path, details, edits: [], decisions: [] };
  }
}

/** What the gate lets through and the architect should see: a journal's loss, a record's code or redaction, a passed alarm. */
export async function recordFlags(repo: Repo, diff: ReviewedChange): Promise<UnattributedFlag[]> {
  const { change } = diff;
  const { before, after } = change;
  if (!before) return [];
  const flags = [...passedAlarms(change)];
  for (const old of typedOnlyIn(before, after)) {
    if (!isRecord(old) || isGarbled(change, old)) continue;
    const isJournal = old.type === "journal";
    const losses = await lossesOf(change, old);
    const gone = { details: ["It was deleted, or lost its type."], edits: [] };
    const parts =
      losses?.filter(({ kind }) => isJournal || kind !== "text").map(told) ?? (isJournal ? [gone] : []);
    const [details, edits] = [parts.flatMap((part) => part.details), parts.flatMap((part) => part.edits)];
    if (details.length + edits.length === 0) continue;
    if (isJournal && (await isRevert(repo, diff, before.prefix + old.path))) continue;
    flags.push({ kind: "record", note: refOf(old), title: old.title, details, edits, decisions: [] });
  }
  return flags;
}
