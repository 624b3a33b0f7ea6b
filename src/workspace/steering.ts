import { readerOf } from "../operations/trial.ts";
import { rulesOnlyIn, type Steering, steeringOf } from "../reports/steering.ts";
import { type BareScripture, withNotes } from "../scripture/scripture.ts";
import { isMainWorktree, otherWorktrees } from "./lines/lines.ts";
import { compareVersions, pathsOfType, readVersions } from "./lines/versions.ts";
import type { DiskWorkspace } from "./workspace.ts";

/** The steering as the main worktree has it too, since the architect edits there, and may not commit for hours. */
export async function currentSteering(
  workspace: DiskWorkspace,
  scripture: BareScripture,
): Promise<Steering[]> {
  const base = { place: workspace.place, scripture };
  const lines = otherWorktrees(base.place).filter(isMainWorktree);
  const versions = await readVersions(base, lines, pathsOfType(base, lines, "charter"));
  const { changed, counting } = await compareVersions(
    base,
    versions.filter(({ note }) => note?.type === "charter"),
  );
  const own = steeringOf(scripture);
  if (changed.length === 0) return own;
  const read = readerOf(workspace);
  const texts = new Map(changed.map(({ path, text }) => [path, text]));
  const theirs = steeringOf(
    withNotes(
      scripture,
      changed.map(({ path, text }) => read(path, text)),
      texts,
    ),
  );
  // Where this worktree has changed a charter later still, the rules of both hold.
  return counting.size === changed.length ? theirs : [...theirs, ...rulesOnlyIn(own, theirs)];
}
