import { Failure } from "../errors.ts";
import { setProperties } from "../notes/edit-properties.ts";
import { timestampOf } from "../scripture/dates.ts";
import { valuesOf } from "../scripture/properties.ts";
import { canonical, canonicalValue } from "../scripture/schema.ts";
import { typedNote, type TypedNote, type TypedScripture } from "../scripture/scripture.ts";
import { assign, type Assignment, updatesFor } from "./assignments.ts";
import { readerOf } from "./trial.ts";
import type { Workspace } from "./workspace.ts";
import { type Verdict, verdictValues } from "../scripture/verdict.ts";

/** Our side, then the base's if git shows it, then theirs. */
const CONFLICT = /^<{7}.*\r?\n([^]*?)(?:^\|{7}.*\r?\n[^]*?)?^={7}\r?\n([^]*?)^>{7}.*\r?\n/gm;

export const isConflicted = ({ note }: TypedNote): boolean =>
  note.faults.some(({ kind }) => kind === "merge-marker");

/** Whether a property is one that only a run decides. A waiver is someone's decision. */
function isResult({ schema: { properties } }: TypedNote, text: string): boolean {
  const [, typed = "", value = ""] = /^([\w-]+): *["']?([^"'\r\n]*)/.exec(text) ?? [];
  const key = canonical(properties, typed);
  if (key === "status") return !!properties.status && canonicalValue(properties.status, value) !== "waived";
  return /^(proof(-\w+)?|verified)$/.test(key ?? "");
}

/** The criterion's text with one side of each conflict. None if a conflict reaches beyond the results of runs. */
export function settled(
  criterion: TypedNote,
  text: string,
  side: "ours" | "theirs" = "ours",
): string | undefined {
  if (!isConflicted(criterion)) return text;
  // A property goes on over the indented lines, and the items of a list, below it.
  const resultless = (side: string): string =>
    (side.match(/.+(?:\r?\n(?: |- ).*)*/g) ?? []).filter((part) => !isResult(criterion, part)).join("\n");
  const [ours, theirs] = [text.replace(CONFLICT, "$1"), text.replace(CONFLICT, "$2")];
  return resultless(ours) === resultless(theirs) && !/^(<{7}|>{7})( |$)/m.test(ours)
    ? { ours, theirs }[side]
    : undefined;
}

export interface RunResult {
  readonly status: "met" | "failed" | "open";
  readonly proof?: string;
  readonly verdict: Verdict;
}

/** Writes how a run ended. The same result changes nothing. */
export async function recordRun(
  workspace: Workspace,
  scripture: TypedScripture,
  { path }: TypedNote,
  { status, proof, verdict }: RunResult,
): Promise<void> {
  const read = readerOf(workspace);
  const now = workspace.now();
  await workspace.update(path, (current = "") => {
    const conflicted = typedNote(scripture.config, read(path, current));
    const text = conflicted && settled(conflicted, current);
    const criterion = text === undefined ? undefined : typedNote(scripture.config, read(path, text));
    if (!criterion || text === undefined) throw new Failure(`${path} was moved or changed just now.`);
    const wanted = { status: [status], proof: proof ? [proof] : [], ...verdictValues(verdict) };
    if (Object.entries(wanted).every(([key, values]) => valuesOf(criterion, key).join() === values.join()))
      return text;
    // After a failure `verified` stays: it tells a regression from a criterion that never passed.
    const values = Object.entries({
      status: [status],
      ...(proof && { verified: [timestampOf(now)] }),
      ...(wanted as object),
    });
    return setProperties(text, updatesFor(scripture, criterion.note, replacing(values), now));
  });
}

/** Assignments that give each property these values, with no item parted at a comma. */
const replacing = (values: Iterable<readonly [string, readonly string[]]>): Assignment[] =>
  [...values].flatMap(([key, items]) => assign({ [key]: ["", ...items] }));
