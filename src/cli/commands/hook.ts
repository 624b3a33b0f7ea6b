import { Argument } from "commander";
import { CLIENT_NAMES } from "../../clients/all.ts";
import type { Call, CliCommand } from "../command.ts";

export function define(command: CliCommand): void {
  command
    .description("answer the agent hook whose JSON is on standard input; always exits 0")
    .addArgument(new Argument("[input]", "standard input, which is read anyway").choices(["-"]))
    .option("--client <name>", `whose shape to answer in: ${CLIENT_NAMES} (default: claude)`)
    .examples("nw-kb hook < payload.json", "nw-kb hook --client codex < payload.json")
    .answer(async ({ options }: Call<{ client?: string }>) => {
      await (await import("../hook.ts")).runHook(options.client, options.vault);
      return undefined;
    });
}
