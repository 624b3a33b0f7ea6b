import { type Status, statusReport } from "../reports/status.ts";
import { findCrewPlace } from "../workspace/crew-place.ts";
import { untaken } from "../workspace/lines/taken.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { claimedChunks } from "./chunks/claims.ts";

/** The status, in which no chunk is ready that an agent has taken, here or, as of the last sync, on another machine. */
export async function statusInCrew(workspace: DiskWorkspace): Promise<Status> {
  const { failureOf } = workspace;
  const scripture = await workspace.scripture({ typedOnly: true });
  const status = statusReport(scripture, {
    now: workspace.now(),
    drifts: await workspace.drifts(),
    failureOf,
  });
  const ready = await untaken(workspace.place, scripture, status.ready);
  const place = ready.length > 0 && (await findCrewPlace(workspace.place));
  const claimed = place ? await claimedChunks(place, scripture, ready) : undefined;
  return { ...status, ready: ready.filter(({ path }) => !claimed?.has(path)) };
}
