import { workspaceDigest, digestSearches } from "../../workspace/digest.ts";
import type { NoteCache } from "../../workspace/note-cache.ts";
import { readAllWork } from "../../review/all-work.ts";
import { type DiskWorkspace, openDiskWorkspace, type WorkingNotes } from "../../workspace/workspace.ts";
import { noteRow } from "../../reports/note-context.ts";
import { matching, queryIn } from "./matching.ts";
import type { Pace } from "./pace.ts";

/** An agent's digest, from its own worktree's notes and history. */
export async function digestFor(
  here: DiskWorkspace,
  noteCache: NoteCache,
  agent: string,
  budget: number,
  pace: Pace,
): Promise<string> {
  const { lines } = await readAllWork(here, noteCache);
  const { place, change } = lines.find(({ name }) => name === agent) ?? lines[0];
  const { after } = change;
  const workingNotes: WorkingNotes = {
    ...noteCache,
    refresh: () => Promise.resolve(),
    files: () => [...after.files],
    notes: () => [...after.notes],
    typedNotes: () => workingNotes.notes(),
  };
  const workspace = openDiskWorkspace(
    { ...place, agent },
    after.config,
    () => Promise.resolve(workingNotes),
    here.parser,
  );
  // There is no index here to rank with, so these are matched as a code block's are.
  const searches = await digestSearches(after.config, async (query, limit) => {
    const inputs = { scripture: after, drifts: await workspace.drifts(), now: workspace.now() };
    const found = await matching(inputs, queryIn(after, query), pace);
    return { results: found.slice(0, limit).map((note) => noteRow(after, note)) };
  });
  return workspaceDigest(workspace, budget, searches);
}
