import type { IndexedWorkspace } from "../../store/workspace.ts";
import { type Answer, budgetOption, type Call, type CliCommand, nameOrStdin } from "../command.ts";

async function auditorsBrief(workspace: IndexedWorkspace, name: string, budget = 20_000): Promise<Answer> {
  const { findTyped } = await import("../../operations/find.ts");
  const { changesSinceAudit } = await import("../../workspace/audited.ts");
  const { auditBrief, auditBriefText } = await import("../../reports/audit-brief.ts");
  const scripture = await workspace.scripture({ typedOnly: true });
  const ledger = findTyped(scripture, name, "ledger");
  const { currentSteering } = await import("../../workspace/steering.ts");
  const changes = await changesSinceAudit(workspace.place, scripture, ledger);
  const { trustIn } = await import("../../operations/trust.ts");
  const trust = await trustIn(workspace, scripture, [ledger.path]);
  const steering = await currentSteering(workspace, scripture);
  const audit = auditBrief(scripture, ledger, changes, steering, trust(ledger.path));
  return { json: audit, text: () => auditBriefText(audit, budget) };
}

export function define(command: CliCommand): void {
  command
    .description("print the briefing that an agent gets when it starts, or one for an auditor")
    .addOption(budgetOption(" (default: 6000; 20000 for an audit)"))
    .option("--audit <ledger>", "print the brief for one round of review of this ledger's code", nameOrStdin)
    .examples("nw-kb digest --budget 2000", "nw-kb digest --audit ledger-auth")
    .answer(async (call: Call<{ budget?: number; audit?: string }>) => {
      const workspace = await call.workspace();
      const { budget, audit } = call.options;
      if (audit !== undefined) return auditorsBrief(workspace, audit, budget);
      const text = await (await import("../../hooks/digest.ts")).digestOf(workspace, budget);
      return { json: { agent: workspace.agent, text }, text };
    });
}
