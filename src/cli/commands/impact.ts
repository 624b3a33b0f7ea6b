import { requireGit } from "../../workspace/place.ts";
import { budgetOption, type Call, type CliCommand, nameOrStdin, rootToHere } from "../command.ts";

export function define(command: CliCommand): void {
  command
    .description("show the ledgers, notes, criteria and audits that a change of code affects")
    .argument(
      "[rev]",
      "all work since the merge base with this revision, or a range (default: what is uncommitted, else the latest work)",
      nameOrStdin,
    )
    .addOption(budgetOption())
    .examples("nw-kb impact", "nw-kb impact main", "nw-kb impact v1.2..v1.3")
    .answer(async (call: Call<{ budget?: number }>, revision?: string) => {
      const workspace = await call.workspace();
      const place = requireGit(workspace.place);
      const { diffSince } = await import("../../git/history.ts");
      const { openCode } = await import("../../workspace/code.ts");
      const { impactText } = await import("../../reports/impact.ts");
      const operation = await import("../../operations/impact.ts");
      const { latestWork } = await import("../../workspace/present.ts");
      const latest = revision === undefined ? await latestWork(workspace) : undefined;
      const step = await diffSince(place.repo, await workspace.diff(), revision ?? latest);
      const lead = latest ? `No code is uncommitted, so this is the work since ${latest}.\n` : "";
      const { budget } = call.options;
      const impact = await operation.impact(workspace, [...step.touched].sort(), openCode(place, step, {}));
      return {
        json: impact,
        text: () => lead + impactText(impact, budget && budget - lead.length, rootToHere(workspace.place)),
      };
    });
}
