// Which work other lines of work have taken. It needs no database, so the plugin asks it too.
import { DAY } from "../../scripture/dates.ts";
import { statusOf, valueOf, withStatus } from "../../scripture/properties.ts";
import type { Plan } from "../../scripture/query/states.ts";
import { isOpenTo, readyChunks } from "../../scripture/roadmap.ts";
import { fold } from "../../scripture/schema.ts";
import type { TypedNote } from "../../scripture/scripture.ts";
import { readCopy } from "../remote/copy.ts";
import { isFar, type LineOfWork, whereIs } from "./lines.ts";
import { type Base, compareVersions, readVersions } from "./versions.ts";
import type { CrewView } from "./view.ts";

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

/** No chunk is ready that another line of work has taken, or that the remote had a claim on at the last sync. */
export async function planIn({ place, scripture, lines }: CrewView): Promise<Plan> {
  const chunks = readyChunks(scripture);
  if (!place) return { scripture, ready: chunks };
  const taken = new Map(await takenElsewhere({ place, scripture }, lines, chunks));
  const copy = readCopy(place);
  const claims = copy?.document.claims.filter(({ machine }) => machine !== copy.machine) ?? [];
  const ready = chunks.filter(
    ({ id, path }) => !taken.has(path) && !claims.some(({ chunk }) => chunk === fold(id)),
  );
  return { scripture, ready };
}
