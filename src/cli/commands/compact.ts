import { requireGit } from "../../workspace/place.ts";
import type { CliCommand } from "../command.ts";

export function define(command: CliCommand): void {
  command
    .description("have the watch compact this agent's context when its turn ends; write the handoff first")
    .examples('nw-kb handoff --now "Reset is half done." --next "Its tests." && nw-kb compact')
    .answer(async (call) => {
      const workspace = await call.workspace();
      const { askToCompact } = await import("../../watch/compact.ts");
      const tmux = await askToCompact(workspace, requireGit(workspace.place));
      return {
        json: { agent: workspace.agent, requested: true, tmux },
        text: tmux
          ? "End your turn now. The context is then compacted, and you are woken with the digest and your handoff."
          : "This client is not in tmux, so only the architect can type /compact. If they are here, end your turn: they are then asked to. If not, work on: your handoff comes back after the client's own compaction.",
      };
    });
}
