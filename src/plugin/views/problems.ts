import { isMarkdown } from "../../notes/note.ts";
import { problemList } from "../../ui/dashboard/problems.ts";
import type { ViewName } from "../host.ts";
import { redraw } from "../redraw.ts";
import type { VaultState } from "../vault/live.ts";
import { LiveView } from "./view.ts";

export class ProblemsView extends LiveView {
  protected viewName(): ViewName {
    return "problems";
  }

  protected draw({ problems, scripture }: VaultState): void {
    const notes = scripture.notes.filter(({ path }) => isMarkdown(path)).length;
    redraw(this.contentEl, [problems, notes], () => problemList(problems, notes, this.host.open));
  }
}
