import type { Command } from "commander";
import { answer, examples } from "../command.ts";

export function define(command: Command): void {
  command
    .description("try the gate, the agent hooks and the MCP server, and say how to mend what fails")
    .addHelpText("after", examples("nw-kb doctor"))
    .action(
      answer(async (call) => {
        const { diagnose, diagnosisText } = await import("../../setup/doctor/doctor.ts");
        const diagnosis = await diagnose(await call.place());
        const ok = diagnosis.checks.every(({ state }) => state !== "broken");
        return { json: { ok, ...diagnosis }, text: () => diagnosisText(diagnosis), exit: ok ? 0 : 1 };
      }),
    );
}
