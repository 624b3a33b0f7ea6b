import { budgetOption, type Call, type CliCommand, namesOrStdin } from "../command.ts";

export function define(command: CliCommand): void {
  command
    .description("show how far each arc has got, and what is waiting for someone")
    .argument("[arcs...]", "only these arcs, with every criterion and its failure in full", namesOrStdin)
    .addOption(budgetOption())
    .examples("nw-kb status", "nw-kb status arc-sign-in")
    .answer(async (call: Call<{ budget?: number }>, names: string[]) => {
      const workspace = await call.workspace();
      const scripture = await workspace.scripture({ typedOnly: true });
      const { arcRow } = await import("../../reports/status.ts");
      const { arcsText, statusText } = await import("../../reports/status-text.ts");
      if (names.length > 0) {
        const { findTyped } = await import("../../operations/find.ts");
        const named = names.map((name) => findTyped(scripture, name, "arc"));
        const arcs = named.map((arc) => arcRow(scripture, arc));
        return { json: { arcs }, text: () => arcsText(arcs, call.options.budget) };
      }
      const status = await (await import("../../crew/status.ts")).statusInCrew(workspace);
      return { json: status, text: () => statusText(status, call.options.budget) };
    });
}
