// OpenCode's one file: a plugin, which calls the hook and adds the MCP server. It reads AGENTS.md.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent } from "../../system/disk.ts";
import { shipped } from "../../system/package.ts";
import type { ClientSetup } from "../client.ts";
import { MCP_SERVER, sharedSkillFiles, wholeFile } from "../files.ts";
import { commandFor } from "../hook-settings.ts";
import { EVENTS, opencode } from "./client.ts";

const PLUGIN = ".opencode/plugins/nw-kb.js";

const COMMANDS = {
  start: commandFor(opencode, "SessionStart"),
  hook: commandFor(opencode, ""),
  server: [MCP_SERVER.command, ...MCP_SERVER.args],
};

const pluginText = (): string =>
  readFileSync(shipped("src/clients/opencode/plugin.js"), "utf8").replace(
    "const COMMANDS = {};",
    () => `const COMMANDS = ${JSON.stringify(COMMANDS, null, 2)};`,
  );

/** The commands as the project's copy of the plugin has them. */
function commandsIn(root: string): Partial<typeof COMMANDS> {
  const json = /^const COMMANDS = (\{[^]*?^\});/m.exec(readIfPresent(join(root, PLUGIN)) ?? "")?.[1];
  return JSON.parse(json ?? "{}") as Partial<typeof COMMANDS>;
}

export const setup: ClientSetup = {
  hooksFile: PLUGIN,
  files: (_, texts) => [wholeFile(PLUGIN, pluginText()), ...sharedSkillFiles(texts)],
  hooks(root) {
    const { start, hook } = commandsIn(root);
    return start && hook
      ? {
          events: Object.keys(EVENTS).filter((event) => event !== "SessionEnd").length,
          commands: [start, hook],
        }
      : { fault: `${PLUGIN} does not call nw-kb.` };
  },
  server(root) {
    const [command, ...args] = commandsIn(root).server ?? [];
    return { file: PLUGIN, entry: { command, args } };
  },
};
