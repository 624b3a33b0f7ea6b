// Starting an arc claims it, so that two agents do not both start it and cut it into chunks.
import { Refusal } from "../../errors.ts";
import type { Assignment } from "../../operations/assignments.ts";
import { lookUp } from "../../operations/find.ts";
import { set, setAll } from "../../operations/set.ts";
import type { WriteResult } from "../../operations/trial.ts";
import { statusOf } from "../../scripture/properties.ts";
import { canonical, canonicalValue } from "../../scripture/schema.ts";
import type { TypedNote } from "../../scripture/scripture.ts";
import { inGit } from "../../workspace/place.ts";
import type { DiskWorkspace } from "../../workspace/workspace.ts";
import { joinCrew } from "../state.ts";
import { claimAndWrite } from "./claims.ts";
import { takenAmong } from "./offer.ts";

function isStart({ schema: { properties } }: TypedNote, { key, operator, value }: Assignment): boolean {
  const status = canonical(properties, key) === "status" && operator === "=" ? properties.status : undefined;
  return status !== undefined && canonicalValue(status, value) === "active";
}

/** As `set`. Where it starts an arc, it is refused if another agent has started that arc. */
export async function setClaiming(
  workspace: DiskWorkspace,
  name: string,
  assignments: readonly Assignment[],
): Promise<WriteResult> {
  const { place } = workspace;
  const write = (): Promise<WriteResult> => set(workspace, name, assignments);
  const scripture = await workspace.scripture();
  const arc = scripture.typedAt(lookUp(scripture, name) ?? "");
  if (arc?.type !== "arc" || statusOf(arc) !== "planned" || !assignments.some((one) => isStart(arc, one)))
    return write();
  if (!inGit(place) || !place.configured) return write();
  const crew = await joinCrew(place);
  const takenBy = async (): Promise<string | undefined> =>
    (await takenAmong(crew, scripture, [arc])).get(arc.path);
  const won = (await takenBy()) ? undefined : await claimAndWrite(crew, workspace.config, [arc], write);
  if (won) return won.written;
  throw new Refusal(
    `${arc.id} has been started already: it is ${(await takenBy()) ?? "another agent's"}. For other work: nw-kb next`,
  );
}

/** As `setAll`. Arcs are started one by one, since each is a claim of its own. */
export async function setAllClaiming(
  workspace: DiskWorkspace,
  names: readonly string[],
  assignments: readonly Assignment[],
): Promise<WriteResult[]> {
  const scripture = await workspace.scripture();
  const notes = names.flatMap((name) => scripture.typedAt(lookUp(scripture, name) ?? "") ?? []);
  if (!notes.some((note) => note.type === "arc" && assignments.some((one) => isStart(note, one))))
    return setAll(workspace, names, assignments);
  const written: WriteResult[] = [];
  for (const name of names) written.push(await setClaiming(workspace, name, assignments));
  return written;
}
