import { isMarkdown } from "../../notes/note.ts";
import { problemList } from "../../ui/dashboard/problems.ts";
import type { ViewName } from "../host.ts";
import { redraw } from "../redraw.ts";
import type { LiveVault, VaultState } from "../vault/live.ts";
import { LiveView } from "./view.ts";
import { problemCount } from "../../reports/problems.ts";
import { isError } from "../../rules/rule.ts";
import { capital } from "../../ui/dashboard/rows.ts";
import { el, fill } from "../../ui/dom.ts";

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
