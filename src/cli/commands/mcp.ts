import type { CliCommand } from "../command.ts";

export function define(command: CliCommand): void {
  command
    .description("serve the notes and the crew to an MCP client, on standard input and output")
    .examples("nw-kb mcp", "nw-kb mcp --vault docs/vault")
    .answer(async ({ place, options }): Promise<undefined> => {
      await (await import("../../mcp/server.ts")).serveMcp(place, options.vault);
    });
}
