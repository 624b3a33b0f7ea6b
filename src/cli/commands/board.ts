import type { CliCommand } from "../command.ts";
import { columns, isTerminal } from "../output.ts";

export function define(command: CliCommand): void {
  command
    .description("show the agents, open questions, leases and awaited replies, in a live view")
    .addHelpText("after", "\nKeys: ↑ ↓ choose an agent, p pauses or resumes its watch, q quits.")
    .examples("nw-kb board")
    .answer(async (call) => {
      const { currentRoster, toggleWatch } = await import("../../watch/roster.ts");
      const workspace = await call.workspace();
      if (!call.options.json && isTerminal(0) && isTerminal(1) && process.env.TERM !== "dumb") {
        const { showLiveBoard } = await import("../live-board.ts");
        await showLiveBoard({
          look: () => currentRoster(workspace),
          toggle: toggleWatch,
        });
      }
      const { panelsOf, panelText } = await import("../../crew/board.ts");
      const roster = await currentRoster(workspace);
      return { json: roster, text: () => panelsOf(roster, columns()).map(panelText).join("\n\n") };
    });
}
