import type { Assignment } from "../../operations/assignments.ts";
import { set } from "../../operations/set.ts";
import type { Written } from "../../operations/trial.ts";
import { inGit } from "../../workspace/place.ts";
import type { DiskWorkspace } from "../../workspace/workspace.ts";

/** `set`, where putting a chunk back to todo also ends its claim. A file that was merely reset does not. */
export async function setInCrew(
  workspace: DiskWorkspace,
  name: string,
  assignments: readonly Assignment[],
): Promise<Written> {
  const written = await set(workspace, name, assignments);
  if (
    inGit(workspace.place) &&
    assignments.some(({ key, value }) => /^status=todo$/i.test(`${key}=${value}`))
  ) {
    const { dropClaimsHere } = await import("./claims.ts");
    await dropClaimsHere(workspace.place, written.id);
  }
  return written;
}
