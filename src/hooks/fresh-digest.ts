import { crewBriefing } from "../crew/briefing.ts";
import { workspaceDigest, digestSearches } from "../workspace/digest.ts";
import { ageChangesAt } from "../reports/digest/handoff.ts";
import { handoffOf } from "../scripture/journal.ts";
import type { IndexedWorkspace } from "../store/workspace.ts";

/** The digest, with the crew and the searches that nw-kb.yaml names, and the time until which the clock leaves it true. */
export async function freshDigest(
  workspace: IndexedWorkspace,
  budget: number,
): Promise<{ text: string; until: number }> {
  const now = workspace.now();
  const searches = await digestSearches(workspace.config, async (query, limit) => {
    const { search } = await import("../store/search/search.ts");
    return search(await workspace.index(), query, { limit });
  });
  const text = await workspaceDigest(workspace, budget, searches, crewBriefing(workspace));
  return {
    text,
    until: ageChangesAt(handoffOf(await workspace.scripture({ typedOnly: true }), workspace.agent), now),
  };
}
