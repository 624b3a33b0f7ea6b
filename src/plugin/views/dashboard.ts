import { problemCount } from "../../reports/problems.ts";
import { dashboard } from "../../ui/dashboard/dashboard.ts";
import type { Folds } from "../../ui/dom.ts";
import type { ViewName } from "../host.ts";
import { redraw } from "../redraw.ts";
import type { VaultState } from "../vault/live.ts";
import { LiveView } from "./view.ts";

export class DashboardView extends LiveView {
  private readonly folds: Folds = new Map();

  protected viewName(): ViewName {
    return "dashboard";
  }

  protected draw({ configured, project, status, problems, withoutGit }: VaultState): void {
    const others = (this.host.live.repository?.agents().length ?? 1) - 1;
    const shown = { project, status, others, withoutGit, problems: problems[0] && problemCount(problems) };
    if (configured) redraw(this.contentEl, shown, () => dashboard(shown, this.host, this.folds));
    else this.drawSetup();
  }
}
