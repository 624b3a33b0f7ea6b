import type { BareScripture } from "../scripture/scripture.ts";
import { type CrewView, viewAcrossLines } from "../workspace/lines/view.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { otherLines } from "./members.ts";

/** The view, with the other clones that share the crew too. */
export const crewView = <Part extends BareScripture>(
  workspace: DiskWorkspace,
  reading: Promise<Part>,
): Promise<CrewView<Part>> => viewAcrossLines(workspace, reading, otherLines);
