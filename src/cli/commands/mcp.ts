import type { Command } from "commander";
import { answer, examples } from "../command.ts";

export function define(command: Command): void {
  command
    .description("serve the notes and the crew to an MCP client, on standard input and output")
    .addHelpText("after", examples("nw-kb mcp", "nw-kb mcp --vault docs/vault"))
    .action(
      answer(async ({ place, options }) => {
        await (await import("../../mcp/server.ts")).serveMcp(place, options.vault);
        return undefined;
      }),
    );
}
