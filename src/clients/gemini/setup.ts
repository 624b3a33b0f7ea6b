// Gemini CLI's files: one for its hooks and MCP servers, and GEMINI.md, since it does not read AGENTS.md.
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { upwards } from "../../system/disk.ts";
import type { ClientSetup } from "../client.ts";
import { contractPointer, instructionsFile, serverIn, serversFile, sharedSkillFiles } from "../files.ts";
import { commandFor, HOOK_TIMEOUT, hookSettings } from "../hook-settings.ts";
import { readJsonText, valueAt } from "../json.ts";
import { fieldsOf } from "../payload.ts";
import { EVENTS, gemini, SHELL_TOOL } from "./client.ts";

const SETTINGS = ".gemini/settings.json";

const settings = hookSettings(SETTINGS, Object.keys(EVENTS), (event, ending) => ({
  matcher: event === "BeforeTool" ? `^${SHELL_TOOL}$` : undefined,
  hooks: [
    {
      type: "command",
      name: "nw-kb",
      command: commandFor(gemini, event) + ending,
      timeout: HOOK_TIMEOUT * 1000,
    },
  ],
}));
const servers = serversFile(SETTINGS);

/** The rule for the nearest folder counts. */
function isTrusted(root: string): boolean {
  const home = join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini");
  const own = readJsonText(home, "settings.json");
  if (valueAt(own, ["security", "folderTrust", "enabled"]) === false) return true;
  const rules = Object.entries(fieldsOf(valueAt(readJsonText(home, "trustedFolders.json"), [])));
  const byFolder = new Map(
    rules.map(([path, rule]) => [resolve(rule === "TRUST_PARENT" ? dirname(path) : path), rule]),
  );
  const nearest = [...upwards(root)].find((folder) => byFolder.has(folder));
  return nearest !== undefined && byFolder.get(nearest) !== "DO_NOT_TRUST";
}

export const setup: ClientSetup = {
  hooksFile: SETTINGS,
  trustStep: "Start gemini here once, and trust the folder. Until then it runs no hook.",
  files: (_, texts) => [
    instructionsFile("GEMINI.md", (text) => contractPointer(text) ?? "@./AGENTS.md"),
    {
      ...settings.file,
      add: (text) => servers.add(settings.file.add(text)),
      remove: (text) => settings.file.remove(servers.remove(text)),
    },
    ...sharedSkillFiles(texts),
  ],
  hooks: settings.hooks,
  untrusted: (root) => (isTrusted(root) ? undefined : "it does not trust this folder."),
  server: (root) => serverIn(root, SETTINGS),
};
