import { budgetOption, type Call, type CliCommand, fromHere, nameOrStdin, noteName } from "../command.ts";

export function define(command: CliCommand): void {
  command
    .description("print a note or a section, with what it embeds, links to and is linked from")
    .argument("<id>", "ID, ID#HEADING or ID#^BLOCK; a path may stand in place of the id", nameOrStdin)
    .addOption(budgetOption())
    .examples("nw-kb show arc-sign-in", 'nw-kb show "ledger-auth#Invariants" --budget 2000')
    .answer(async (call: Call<{ readonly budget?: number }>, id: string) => {
      const { showAcrossLines } = await import("../../review/show.ts");
      const { showText, withinBudget } = await import("../../reports/show.ts");
      const workspace = await call.workspace();
      const { budget } = call.options;
      const shown = await showAcrossLines(workspace, noteName(workspace.place, id));
      return {
        json: withinBudget(shown, budget),
        text: () => showText(shown, budget, fromHere(workspace.place)),
      };
    });
}
