import { Failure } from "../errors.ts";
import { setProperties } from "../notes/edit-properties.ts";
import { stampOf } from "../scripture/dates.ts";
import { statusOf, valueOf } from "../scripture/properties.ts";
import { canonical, canonicalValue } from "../scripture/schema.ts";
import { typedNote, type TypedNote, type TypedScripture } from "../scripture/scripture.ts";
import { assign, updatesFor } from "./assignments.ts";
import { readerOf } from "./trial.ts";
import type { Workspace } from "./workspace.ts";

/** Our side, then the base's if git shows it, then theirs. */
const CONFLICT = /^<{7}.*\r?\n([^]*?)(?:^\|{7}.*\r?\n[^]*?)?^={7}\r?\n([^]*?)^>{7}.*\r?\n/gm;

export const isConflicted = ({ note }: TypedNote): boolean =>
  note.faults.some(({ kind }) => kind === "merge-marker");

/** Whether a line of frontmatter holds a result of `verify`. A waiver does not, since a person decided it. */
function isResult({ schema: { properties } }: TypedNote, line: string): boolean {
  const [, typed = "", value = ""] = /^([\w-]+): *["']?([^"']*)/.exec(line) ?? [];
  const key = canonical(properties, typed);
  if (key === "status") return !!properties.status && canonicalValue(properties.status, value) !== "waived";
  return key === "proof" || key === "verified";
}

/** The criterion's text with our side of each conflict. None if a conflict reaches beyond the results of runs. */
export function settled(criterion: TypedNote, text: string): string | undefined {
  if (!isConflicted(criterion)) return text;
  const resultless = (side: string): string =>
    (side.match(/.+/g) ?? []).filter((line) => !isResult(criterion, line)).join("\n");
  // Git joins conflicts that lie close together, so both sides may hold the same lines in between.
  const ours = text.replace(CONFLICT, (whole, our: string, their: string) =>
    resultless(our) === resultless(their) ? our : whole,
  );
  return /^(<{7}|>{7})( |$)/m.test(ours) ? undefined : ours;
}

/** Writes how a run ended: with a proof it is met, and without one it failed. The same result changes nothing. */
export async function recordRun(
  workspace: Workspace,
  scripture: TypedScripture,
  { path }: TypedNote,
  proof: string | undefined,
): Promise<void> {
  const read = await readerOf(workspace);
  const now = workspace.now();
  await workspace.update(path, (current = "") => {
    const criterion = typedNote(scripture.config, read(path, current));
    const text = criterion && settled(criterion, current);
    if (!criterion || text === undefined) throw new Failure(`${path} was moved or changed just now.`);
    const status = proof ? "met" : "failed";
    if (statusOf(criterion) === status && valueOf(criterion, "proof") === proof) return text;
    // After a failure `verified` stays: it tells a regression from a criterion that never passed.
    const values = assign({ status, verified: proof && stampOf(now), proof: proof ?? "" });
    return setProperties(text, updatesFor(scripture, read(path, text), values, now));
  });
}
