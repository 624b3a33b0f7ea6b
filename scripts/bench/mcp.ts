import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Subject } from "./subject.ts";

/** A running server, and a function that times one search on it. */
export async function connect({ root, env, words, bin }: Subject) {
  const client = new Client({ name: "bench", version: "1" });
  const transport = {
    command: process.execPath,
    args: [bin, "mcp"],
    cwd: root,
    env: { ...env, PATH: env.PATH ?? "" },
  };
  await client.connect(new StdioClientTransport(transport));
  return {
    async search(): Promise<number> {
      const start = performance.now();
      const { isError, content } = await client.callTool({ name: "search", arguments: { query: words } });
      if (isError) throw new Error(JSON.stringify(content));
      return performance.now() - start;
    },
    close: () => client.close(),
  };
}
