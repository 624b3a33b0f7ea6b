import { crewBriefing } from "../crew/briefing.ts";
import type { IndexedWorkspace } from "../store/workspace.ts";
import { digestSearches, workspaceDigest } from "../workspace/digest.ts";

/** The digest, with the crew and the searches that nw-kb.yaml names. */
export async function digestOf(
  workspace: IndexedWorkspace,
  budget = workspace.config.digest.budget,
): Promise<string> {
  const searches = digestSearches(workspace.config, async (query, limit) => {
    const { search } = await import("../store/search/search.ts");
    return search(await workspace.index(), query, { limit });
  });
  return workspaceDigest(workspace, budget, searches, crewBriefing(workspace));
}
