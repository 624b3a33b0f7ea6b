import { Refusal } from "../errors.ts";
import { isRebasing } from "../git/repo.ts";
import { lookUp } from "../operations/find.ts";
import type { Workspace } from "../operations/workspace.ts";
import { crewPlaceOf, knownCrewPlace } from "../workspace/crew-place.ts";
import type { NoteCache } from "../workspace/note-cache.ts";
import { vaultFiles } from "../workspace/vault-files.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { readAllWork } from "./all-work.ts";
import { workspaceOnBranch } from "./branches.ts";
import { refresh } from "./machines.ts";

/** Where to write to a note: the line of work whose version of it the review shows. */
export async function workspaceHolding(
  workspace: DiskWorkspace,
  noteCache: NoteCache,
  id: string,
): Promise<Workspace & Pick<DiskWorkspace, "place">> {
  let work = await readAllWork(workspace, noteCache, { name: id });
  // The architect may have heard of a question from an alert, before any review brought it here.
  if (!lookUp(work.present.scripture, id) && knownCrewPlace(workspace.place)?.remote) {
    await refresh(workspace.place);
    work = await readAllWork(workspace, noteCache, { name: id });
  }
  const { lines, loaded, present } = work;
  const source = present.holding(lookUp(present.scripture, id) ?? "");
  const branch = loaded.find((line) => line.change.after === source);
  if (branch) return workspaceOnBranch(workspace, await crewPlaceOf(workspace.place), branch, id);
  const { place, name, change } = lines.find((line) => line.change.after === source) ?? lines[0];
  if (place.repo && isRebasing(place.repo)) {
    throw new Refusal(
      `${id} lies in the worktree ${name}, which is in the middle of a rebase: aborting that would lose what you write. Try again once it is over.`,
    );
  }
  const holding =
    place === workspace.place
      ? workspace
      : {
          ...workspace,
          ...vaultFiles(place),
          place,
          scripture: () => Promise.resolve(change.after),
          pending: () => Promise.resolve(change),
        };
  // The agent that waits for it may be on another machine.
  return {
    ...holding,
    async update(path, edit) {
      await holding.update(path, edit);
      await refresh(place);
    },
  };
}
