import { Argument, type Command } from "commander";
import { answer, examples } from "../command.ts";

export function define(command: Command): void {
  command
    .description("answer the agent hook whose JSON is on standard input; always exits 0")
    .addArgument(new Argument("[input]", "standard input, which is read anyway").choices(["-"]))
    .addHelpText("after", examples("nw-kb hook < payload.json"))
    .action(
      answer(async ({ options }) => {
        await (await import("../hook.ts")).runHook(options.vault);
        return undefined;
      }),
    );
}
