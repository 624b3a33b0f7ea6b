import type { CliCommand } from "../command.ts";

export function define(command: CliCommand): void {
  command
    .description("test the gate, the agent hooks and the MCP server, and say how to fix what fails")
    .examples("nw-kb doctor")
    .answer(async (call) => {
      const { diagnose, diagnosisText } = await import("../../setup/doctor/doctor.ts");
      const diagnosis = await diagnose(await call.place());
      const ok = diagnosis.checks.every(({ state }) => state !== "broken");
      return { json: { ok, ...diagnosis }, text: () => diagnosisText(diagnosis), exit: ok ? 0 : 1 };
    });
}
