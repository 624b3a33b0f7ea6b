import type { CliCommand } from "../command.ts";
import { columns } from "../output.ts";

export function define(command: CliCommand): void {
  command
    .description("list the agents, what each is working on, and when it was last seen")
    .examples("nw-kb crew")
    .answer(async (call) => {
      const { currentRoster } = await import("../../watch/roster.ts");
      const { agentsPanel, panelText } = await import("../../crew/board.ts");
      const { agents } = await currentRoster(await call.workspace());
      return { json: { agents }, text: () => panelText(agentsPanel(agents, columns())) };
    });
}
