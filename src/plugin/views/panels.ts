import { noteContext } from "../../reports/note-context.ts";
import { notePanel, problemList } from "../../ui/dashboard/panels.ts";
import { capital, emptyState } from "../../ui/blocks.ts";
import type { ViewName } from "../host.ts";
import { redraw } from "../redraw.ts";
import type { LiveVault, VaultState } from "../vault/live.ts";
import { LiveView } from "./view.ts";
import { isMarkdown } from "../../notes/note.ts";
import { problemCount } from "../../reports/problems.ts";
import { isError } from "../../rules/rule.ts";
import { el, fill } from "../../ui/dom.ts";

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

export class ProblemsView extends LiveView {
  protected viewName(): ViewName {
    return "problems";
  }

  protected draw({ problems, scripture }: VaultState): void {
    const notes = scripture.notes.filter(({ path }) => isMarkdown(path)).length;
    redraw(this.contentEl, [problems, notes], () => problemList(problems, notes, this.host.open));
  }
}

function summaryOf(vaultState: LiveVault["vaultState"], countWarnings: boolean): [hue: string, text: string] {
  if (vaultState === undefined) return ["grey", "Reading…"];
  if (typeof vaultState === "string") return ["red", "Vault not checked"];
  const counted = vaultState.problems.filter((problem) => countWarnings || isError(problem));
  if (counted.length === 0) return ["green", countWarnings ? "No problems" : "No errors"];
  return [counted.some(isError) ? "red" : "orange", capital(problemCount(counted))];
}

export function drawStatus(
  item: HTMLElement,
  vaultState: LiveVault["vaultState"],
  countWarnings: boolean,
): void {
  const [hue, text] = summaryOf(vaultState, countWarnings);
  fill(item, el("span", `nw-dot nw-${hue}`), text);
}
