import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { BIN } from "./project.ts";

/** Starts the MCP server in a folder, for as long as the test runs. */
export async function connect(repo) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [BIN, "mcp"],
      cwd: repo.root,
      env: repo.env,
    }),
  );
  onTestFinished(() => client.close());
  async function call(name, args = {}) {
    const { isError, content } = await client.callTool({ name, arguments: args });
    return (isError ? "ERROR " : "") + content[0].text;
  }
  return { client, call };
}
