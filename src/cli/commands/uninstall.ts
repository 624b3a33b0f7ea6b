import type { CliCommand } from "../command.ts";

export function define(command: CliCommand): void {
  command
    .description("take out the gate, the plugin and the agents' files, and leave the notes")
    .examples("nw-kb uninstall")
    .answer(async ({ options, place }) => {
      const { uninstall } = await import("../../setup/uninstall.ts");
      return uninstall(options.vault, place);
    });
}
