import { noteContext } from "../../reports/note-context.ts";
import { notePanel } from "../../ui/dashboard/note-panel.ts";
import { emptyState } from "../../ui/dashboard/rows.ts";
import type { ViewName } from "../host.ts";
import { redraw } from "../redraw.ts";
import type { VaultState } from "../vault/live.ts";
import { LiveView } from "./view.ts";

export class NoteView extends LiveView {
  protected viewName(): ViewName {
    return "note";
  }

  override onOpen(): Promise<void> {
    this.registerEvent(this.app.workspace.on("file-open", () => this.update()));
    return super.onOpen();
  }

  protected draw({ scripture, problems, drifts }: VaultState): void {
    const path = this.app.workspace.getActiveFile()?.path;
    const note = scripture.typedAt(path ?? "");
    const context = note && noteContext(scripture, note, drifts);
    // The panel tells of a stale ledger in its own way.
    const own = problems.filter(
      (one) => one.path === path && !(context?.drift && one.rule === "ledger-stale"),
    );
    redraw(this.contentEl, [path, context, own], () =>
      path === undefined
        ? emptyState(
            "No note is open",
            "Open one to see its state, its relations both ways, and its problems.",
          )
        : notePanel(context, own, this.host.open),
    );
  }
}
