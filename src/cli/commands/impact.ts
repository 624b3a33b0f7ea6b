import { requireGit } from "../../workspace/place.ts";
import { budgetOption, type Call, type CliCommand, nameOrStdin, rootToHere } from "../command.ts";

export function define(command: CliCommand): void {
  command
    .description("show what a diff touches: ledgers, their dependants, decisions, criteria and audits due")
    .argument(
      "[rev]",
      "all work since the merge base with this revision, or a range (default: what is uncommitted)",
      nameOrStdin,
    )
    .addOption(budgetOption())
    .examples("nw-kb impact", "nw-kb impact main", "nw-kb impact v1.2..v1.3")
    .answer(async (call: Call<{ budget?: number }>, revision?: string) => {
      const workspace = await call.workspace();
      const { repo } = requireGit(workspace.place);
      const { pathsChanged } = await import("../../git/history.ts");
      const { impactReport, impactText } = await import("../../reports/impact.ts");
      const [scripture, paths] = await Promise.all([
        workspace.scripture({ typedOnly: true }),
        workspace.status().then((status) => pathsChanged(repo, status, revision)),
      ]);
      const impact = impactReport(scripture, paths);
      return {
        json: impact,
        text: () => impactText(impact, call.options.budget, rootToHere(workspace.place)),
      };
    });
}
