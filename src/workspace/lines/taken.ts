// Which work other lines of work have taken. It needs no database, so the plugin asks it too.
import type { Row } from "../../reports/rows.ts";
import { DAY } from "../../scripture/dates.ts";
import { statusOf, valueOf, withStatus } from "../../scripture/properties.ts";
import { isOpenTo } from "../../scripture/roadmap.ts";
import { fold } from "../../scripture/schema.ts";
import type { BareScripture, TypedNote } from "../../scripture/scripture.ts";
import { findCrewPlace } from "../crew-place.ts";
import type { Place } from "../place.ts";
import { readCopy } from "../remote/copy.ts";
import { branchLines } from "./branches.ts";
import { isFar, type LineOfWork, otherWorktrees, whereIs } from "./lines.ts";
import { type Base, compareVersions, readVersions } from "./versions.ts";

export type Stage = "todo" | "doing" | "done";

/** Whether it is a fault to mend: a finding, or the criterion of a regression. */
export const isRepair = ({ type }: TypedNote): boolean => type === "finding" || type === "criterion";

/** The status of anything that can be claimed, in a chunk's terms. */
export function stageOf(note: TypedNote): Stage {
  if (isRepair(note)) return withStatus("fixed", "withdrawn", "met", "waived")(note) ? "done" : "todo";
  if (withStatus("done", "dropped")(note)) return "done";
  return statusOf(note) === (note.type === "arc" ? "planned" : "todo") ? "todo" : "doing";
}

/** A branch that was left half done must not keep its chunk for ever. One pushed in the last day is still at work. */
const isAtWork = (line: LineOfWork): boolean =>
  !!line.place || (isFar(line) && !line.isMain && line.time > Date.now() - DAY);

/** What other lines of work have done with these chunks: started them, finished them, or given them to another agent. */
export async function takenElsewhere(
  base: Base,
  lines: readonly LineOfWork[],
  chunks: readonly TypedNote[],
): Promise<[path: string, state: string][]> {
  const versions = await readVersions(
    base,
    lines,
    chunks.map(({ path }) => path),
  );
  // An arc that is under way here too is taken only once it has closed.
  const underWay = new Set(chunks.flatMap((note) => (stageOf(note) === "doing" ? note.path : [])));
  const taken = versions.filter(
    ({ line, path, note }) =>
      note &&
      (isAtWork(line) && !underWay.has(path)
        ? stageOf(note) !== "todo" || !isOpenTo(note, base.place.agent)
        : stageOf(note) === "done"),
  );
  return [...(await compareVersions(base, taken)).counting.values()].flatMap(({ line, path, note }) => {
    if (!note) return [];
    const state = stageOf(note) === "todo" ? `given to ${valueOf(note, "owner") ?? ""}` : statusOf(note);
    return [[path, `${state} ${whereIs(line)}`]];
  });
}

/** Those of these chunks that no other line of work has taken, and that the remote had no claim on at the last sync. */
export async function untaken(
  here: Place,
  scripture: BareScripture,
  chunks: readonly Row[],
): Promise<readonly Row[]> {
  const place = chunks.length > 0 && (await findCrewPlace(here));
  if (!place) return chunks;
  const lines = [...otherWorktrees(place), ...(await branchLines(place, scripture.config))];
  const notes = chunks.flatMap(({ path }) => scripture.typedAt(path) ?? []);
  const taken = new Map(await takenElsewhere({ place, scripture }, lines, notes));
  const copy = readCopy(place);
  const claims = copy?.document.claims.filter(({ machine }) => machine !== copy.machine) ?? [];
  return chunks.filter(({ id, path }) => !taken.has(path) && !claims.some(({ chunk }) => chunk === fold(id)));
}
