import { type Status, statusReport } from "../reports/status.ts";
import { planIn } from "../workspace/lines/taken.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { claimedChunks } from "./chunks/claims.ts";
import { viewAcrossLines } from "../workspace/lines/view.ts";

/** The status, in which no chunk is ready that an agent has taken, here or, as of the last sync, on another machine. */
export async function statusInCrew(workspace: DiskWorkspace): Promise<Status> {
  const view = await viewAcrossLines(workspace, workspace.scripture({ typedOnly: true }));
  const [{ ready }, drifts] = await Promise.all([planIn(view), workspace.drifts()]);
  const { place, scripture } = view;
  const claimed = place && ready.length > 0 ? await claimedChunks(place, scripture, ready) : undefined;
  const free = ready.filter(({ path }) => !claimed?.has(path));
  return statusReport(scripture, { now: workspace.now(), drifts }, free);
}
