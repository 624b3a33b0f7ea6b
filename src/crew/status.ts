import { type Status, statusReport } from "../reports/status.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { takenAmong } from "./chunks/offer.ts";
import { crewView } from "./view.ts";

/** The status, in which no chunk is ready that an agent has taken, here or, as of the last sync, on another machine. */
export async function statusInCrew(workspace: DiskWorkspace): Promise<Status> {
  const { place, scripture, lines } = await crewView(workspace, workspace.scripture({ typedOnly: true }));
  const status = statusReport(scripture, { now: workspace.now(), drifts: await workspace.drifts() });
  if (!place) return status;
  const ready = status.ready.flatMap(({ path }) => scripture.typedAt(path) ?? []);
  const taken = await takenAmong(place, scripture, ready, lines);
  return { ...status, ready: status.ready.filter(({ path }) => !taken.has(path)) };
}
