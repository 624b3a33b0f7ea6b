import { CLIENT_NAMES, clientNamed } from "../../clients/all.ts";
import type { Call, CliCommand } from "../command.ts";

export function define(command: CliCommand): void {
  command
    .description("set up the vault, the commit gate and the agents' files, or bring them up to date")
    .option(
      "--client <names>",
      `the agent clients to set up, in addition to any that already are: ${CLIENT_NAMES} (default: claude)`,
      (names, earlier?: string[]) => [...(earlier ?? []), ...names.split(",")],
    )
    .examples("nw-kb init", "nw-kb init --client claude,codex", "nw-kb init --vault docs/vault")
    .answer(async ({ options }: Call<{ client?: string[] }>) => {
      const { init } = await import("../../setup/init.ts");
      return init(options.vault, options.client?.map(clientNamed));
    });
}
