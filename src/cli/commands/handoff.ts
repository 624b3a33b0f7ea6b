import { handoffReport } from "../../reports/handoff.ts";
import type { HandoffParts } from "../../scripture/journal.ts";
import { type Call, type CliCommand, textOrStdin, wrote } from "../command.ts";

export function define(command: CliCommand): void {
  command
    .description("write what your next context must know; with no option, show it")
    .option("--now <text>", "where the work stands; - reads standard input")
    .option("--next <text>", "what to do next")
    .option("--keep <text>", "what must not be forgotten, such as running processes or promises")
    .examples(
      'nw-kb handoff --now "Lockout passes; reset is half done." --next "Finish src/auth/reset.ts."',
      "nw-kb handoff",
    )
    .answer(async (call: Call<HandoffParts>) => {
      const { now, next, keep } = call.options;
      const workspace = await call.workspace();
      if ((now ?? next ?? keep) === undefined) {
        return handoffReport(await workspace.scripture({ typedOnly: true, noCode: true }), workspace.agent);
      }
      const { handOff } = await import("../../operations/handoff.ts");
      const parts = { now: textOrStdin(now), next: textOrStdin(next), keep: textOrStdin(keep) };
      return wrote(workspace.place, await handOff(workspace, parts), "Handed off in");
    });
}
