// Copilot CLI's files. It reads AGENTS.md, and the MCP servers in Claude Code's file.
import { upwards } from "../../system/disk.ts";
import type { ClientSetup } from "../client.ts";
import { jsonFile, serverIn, SERVERS, serversFile, sharedSkillFiles } from "../files.ts";
import { commandFor, HOOK_TIMEOUT, hookSettings } from "../hook-settings.ts";
import { addAt, readJsonText, removeAt, valueAt } from "../json.ts";
import { copilot, EVENTS, homeFolder, HOOKS_FILE } from "./client.ts";

const { file, hooks } = hookSettings(HOOKS_FILE, Object.keys(EVENTS), (event, ending) => ({
  type: "command",
  matcher: event === "PreToolUse" ? "Bash" : undefined,
  command: commandFor(copilot, event) + ending,
  timeoutSec: HOOK_TIMEOUT,
}));

export const setup: ClientSetup = {
  hooksFile: HOOKS_FILE,
  trustStep:
    "Start copilot here once, and have it remember that you trust the folder. Until then it runs no hook.",
  files: (_, texts) => [
    jsonFile({
      ...file,
      add: (text) => file.add(valueAt(text, ["version"]) === undefined ? addAt(text, ["version"], 1) : text),
      remove(text) {
        const rest = file.remove(text) || "{}\n";
        return valueAt(rest, ["hooks"]) === undefined ? removeAt(rest, ["version"]) : rest;
      },
    }),
    serversFile(SERVERS),
    ...sharedSkillFiles(texts),
  ],
  hooks,
  untrusted(root) {
    const trusted = [valueAt(readJsonText(homeFolder(), "config.json"), ["trustedFolders"])].flat();
    return [...upwards(root)].some((folder) => trusted.includes(folder))
      ? undefined
      : "it does not trust this folder.";
  },
  server: (root) => serverIn(root, SERVERS),
};
