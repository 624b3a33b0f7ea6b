// Claude Code's files: its settings, its MCP servers, CLAUDE.md, the skills and the reviewer.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { CONTRACT_BLOCK } from "../../notes/sections.ts";
import { readIfPresent } from "../../system/disk.ts";
import type { ClientSetup } from "../client.ts";
import {
  type AgentFile,
  contractPointer,
  hookCommand,
  instructionsFile,
  serverIn,
  SERVERS,
  serversFile,
  skillFiles,
  wholeFile,
} from "../files.ts";
import { HOOK_TIMEOUT, hookSettings, NOT_SET_UP } from "../hook-settings.ts";
import { readJsonText, valueAt } from "../json.ts";
import { EVENTS, QUESTION_TOOL } from "./hooks.ts";

const SETTINGS = ".claude/settings.json";
const IMPORT = "@AGENTS.md";

export const settings = hookSettings(SETTINGS, Object.keys(EVENTS), (event, ending) => {
  const otherwise = event === "SessionStart" ? `echo '${NOT_SET_UP}'` : "true";
  const command = `${hookCommand("$CLAUDE_PROJECT_DIR")} || ${otherwise}${ending}`;
  const matcher = event === "PreToolUse" ? `^(Bash|${QUESTION_TOOL}|mcp__nw-kb__.*)$` : undefined;
  return { matcher, hooks: [{ type: "command", command, timeout: HOOK_TIMEOUT }] };
});

function instructions(root: string, contract: string): AgentFile {
  // Claude Code reads AGENTS.md only where there is no CLAUDE.md, so a new one must not hide the user's.
  const shared = (readIfPresent(join(root, "AGENTS.md")) ?? "").replace(CONTRACT_BLOCK, "");
  const wouldHide = !existsSync(join(root, "CLAUDE.md")) && shared !== "";
  return instructionsFile("CLAUDE.md", (text) => {
    const imports = wouldHide || CONTRACT_BLOCK.exec(text)?.[0].includes(IMPORT);
    return contractPointer(text) ?? (imports ? IMPORT : contract);
  });
}

export const setup: ClientSetup = {
  hooksFile: SETTINGS,
  files: (root, texts) => [
    instructions(root, texts("contract")),
    settings.file,
    serversFile(SERVERS),
    ...skillFiles(".claude", texts),
    wholeFile(".claude/agents/nw-kb-reviewer.md", texts("reviewer")),
  ],
  hooks(root) {
    const off = [SETTINGS, ".claude/settings.local.json"].find(
      (path) => valueAt(readJsonText(root, path), ["disableAllHooks"]) === true,
    );
    return off
      ? { fault: `${off} turns all hooks off.`, mend: `Remove "disableAllHooks" from ${off}.` }
      : settings.hooks(root);
  },
  server: (root) => serverIn(root, SERVERS),
};
