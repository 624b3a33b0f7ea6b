import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { version } from "../../package.json";
import { messageOf } from "../errors.ts";
import { maskSecrets } from "../notes/secrets.ts";
import { readIfPresent } from "../system/disk.ts";
import { findPlace, type Place } from "../workspace/place.ts";
import { CONFIG_FILE } from "../scripture/config/config.ts";
import type { NoteIndex } from "../store/index.ts";
import { openIndexedWorkspace, type IndexedWorkspace } from "../store/workspace.ts";
import { callerOf } from "../hooks/mcp-caller.ts";
import { TOOLS } from "./tools.ts";

/** Keeps the index open between calls, and looks at the disk again for each. Changed settings open it anew. */
function reusedWorkspace(): (place: Place) => Promise<IndexedWorkspace> {
  let kept: { settings: string; workspace: IndexedWorkspace; index: NoteIndex } | undefined;
  return async (place) => {
    const settings = JSON.stringify([place.vault, readIfPresent(`${place.vault}/${CONFIG_FILE}`)]);
    if (kept?.settings === settings) {
      kept.workspace.forget();
      await kept.index.refresh();
    } else {
      const workspace = await openIndexedWorkspace(place);
      const index = await workspace.index();
      kept?.index.close();
      kept = { settings, workspace, index };
    }
    return kept.workspace;
  };
}

/** Serves until standard input closes. With no vault it still starts, and each call says what is missing. */
export async function serveMcp(ownPlace: () => Promise<Place>, vault?: string): Promise<void> {
  const server = new McpServer(
    { name: "nw-kb", version },
    {
      instructions: "This project's decisions, ledgers, roadmap and exit criteria. Search before you design.",
    },
  );
  const workspaceAt = reusedWorkspace();
  async function workspaceFor(meta?: Record<string, unknown>): Promise<IndexedWorkspace> {
    const own = await ownPlace();
    const caller = callerOf(own, meta);
    return workspaceAt((caller && (await findPlace(caller, vault))) || own);
  }
  // One call at a time, since they share a workspace.
  let queue: Promise<unknown> = Promise.resolve();
  for (const [name, { description, input, writes, run }] of Object.entries(TOOLS)) {
    const annotations = { readOnlyHint: !writes, destructiveHint: false, openWorldHint: false };
    server.registerTool(
      name,
      { description, inputSchema: input, annotations },
      async (args: unknown, { _meta }) => {
        const result = queue
          .then(async () => ({ text: await run(await workspaceFor(_meta), args), isError: false }))
          .catch((error: unknown) => ({ text: messageOf(error), isError: true }));
        queue = result;
        const { text, isError } = await result;
        return { content: [{ type: "text" as const, text: maskSecrets(text) }], isError };
      },
    );
  }
  await server.connect(new StdioServerTransport());
}
