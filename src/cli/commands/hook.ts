import { Argument } from "commander";
import { CLIENT_NAMES } from "../../clients/all.ts";
import type { Call, CliCommand } from "../command.ts";

export function define(command: CliCommand): void {
  command
    .description("answer an agent's hook, given its JSON on standard input; the exit code is always 0")
    .addArgument(
      new Argument("[input]", "may be given, but standard input is read without it too").choices(["-"]),
    )
    .option("--client <name>", `the client that is calling: ${CLIENT_NAMES} (default: claude)`)
    .examples("nw-kb hook < payload.json", "nw-kb hook --client codex < payload.json")
    .answer(async ({ options }: Call<{ client?: string }>) => {
      await (await import("../hook.ts")).runHook(options.client, options.vault);
      return undefined;
    });
}
