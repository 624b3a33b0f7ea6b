import type { BareScripture } from "../../scripture/scripture.ts";
import { type CrewPlace, findCrewPlace } from "../crew-place.ts";
import type { DiskWorkspace } from "../workspace.ts";
import { branchLines } from "./branches.ts";
import { otherLines } from "./clones.ts";
import type { BranchLine, LineOfWork } from "./lines.ts";
import { acrossLines } from "./versions.ts";

/** The vault as one member of a crew sees it. */
export interface CrewView<Part extends BareScripture = BareScripture> {
  /** Missing where there can be no crew. */
  readonly place?: CrewPlace;
  /** This worktree's notes, with the questions and the answers of every line of work. */
  readonly scripture: Part;
  readonly branches: readonly BranchLine[];
  /** The other worktrees and clones, and then the branches. */
  readonly lines: readonly LineOfWork[];
}

/** A question holds up work, and its answer frees that, in whichever line of work it is written. */
export async function viewAcrossLines<Part extends BareScripture>(
  workspace: DiskWorkspace,
  reading: Promise<Part>,
): Promise<CrewView<Part>> {
  const finding = findCrewPlace(workspace.place);
  const [place, branches, own] = await Promise.all([
    finding,
    finding.then((found) => (found ? branchLines(found, workspace.config) : [])),
    reading,
  ]);
  const lines = [...(place ? otherLines(place) : []), ...branches];
  const scripture = await acrossLines({ place: place ?? workspace.place, scripture: own }, lines, "question");
  return { place, scripture, branches, lines };
}
