import { type Status, statusReport } from "../reports/status.ts";
import { findCrewPlace } from "../workspace/crew-place.ts";
import { branchLines } from "../workspace/lines/branches.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { takenAmong } from "./chunks/offer.ts";
import { otherLines } from "./members.ts";

/** The status, in which no chunk is ready that an agent has taken, here or, as of the last sync, on another machine. */
export async function statusInCrew(workspace: DiskWorkspace): Promise<Status> {
  const { config, failureOf } = workspace;
  const scripture = await workspace.scripture({ typedOnly: true });
  const status = statusReport(scripture, {
    now: workspace.now(),
    drifts: await workspace.drifts(),
    failureOf,
  });
  const place = status.ready.length > 0 && (await findCrewPlace(workspace.place));
  if (!place) return status;
  const ready = status.ready.flatMap(({ path }) => scripture.typedAt(path) ?? []);
  const lines = [...otherLines(place), ...(await branchLines(place, config))];
  const taken = await takenAmong(place, scripture, ready, lines);
  return { ...status, ready: status.ready.filter(({ path }) => !taken.has(path)) };
}
