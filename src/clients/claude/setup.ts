// Claude Code's files: its settings, its MCP servers, CLAUDE.md, the skills and the reviewer.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent } from "../../system/disk.ts";
import type { ClientSetup } from "../client.ts";
import {
  type AgentFile,
  callsHook,
  hookCommand,
  jsonFile,
  MCP_COMMAND,
  NOT_SET_UP,
  wholeFile,
  withBlock,
  withoutBlock,
} from "../files.ts";
import { addAt, readJsonText, removeAt, valueAt } from "../json.ts";
import { EVENTS, QUESTION_TOOL } from "./hooks.ts";

const SETTINGS = ".claude/settings.json";
const SERVERS = ".mcp.json";
const SERVER = ["mcpServers", "nw-kb"];
const HOOK_EVENTS = Object.keys(EVENTS);
/** The tools whose calls a hook sees beforehand. Version 0.1.0 left out the shell. */
const TOOLS_BEFORE = `^(Bash|${QUESTION_TOOL}|mcp__nw-kb__.*)$`;

/** Where nw-kb is missing, a session hears of it once, and no hook fails. The timeout allows for a first index. */
function entryFor(event: string): object {
  const command = `${hookCommand("$CLAUDE_PROJECT_DIR")} || ${event === "SessionStart" ? `echo '${NOT_SET_UP}'` : "true"}`;
  const matcher = event === "PreToolUse" ? TOOLS_BEFORE : undefined;
  return { matcher, hooks: [{ type: "command", command, timeout: 300 }] };
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The hooks of an event that run `nw-kb hook`, however the user has edited them. */
function ownHooks(
  settings: string,
  event: string,
): { path: (string | number)[]; command: string; alone: boolean }[] {
  return listOf(valueAt(settings, ["hooks", event])).flatMap((entry, at) => {
    const hooks = listOf((entry as { hooks?: unknown } | null)?.hooks);
    return hooks.flatMap((hook, within) => {
      const command = String((hook as { command?: unknown } | null)?.command);
      const path = ["hooks", event, at, "hooks", within];
      return callsHook(command) ? { path, command, alone: hooks.length === 1 } : [];
    });
  });
}

export const withHooks = (settings: string): string =>
  HOOK_EVENTS.reduce(
    (text, event) =>
      ownHooks(text, event).length > 0 ? text : addAt(text, ["hooks", event, -1], entryFor(event)),
    settings.replace(TOOLS_BEFORE.replace("Bash|", ""), () => TOOLS_BEFORE),
  );

export const withoutHooks = (settings: string): string =>
  HOOK_EVENTS.flatMap((event) => ownHooks(settings, event))
    .reverse()
    .reduce((text, { path, alone }) => removeAt(text, alone ? path.slice(0, 3) : path), settings);

const withServer = (servers: string): string =>
  valueAt(servers, SERVER) === undefined
    ? addAt(servers, SERVER, { command: "sh", args: ["-c", MCP_COMMAND] })
    : servers;

function instructions(root: string, contract: string): AgentFile {
  const imports = "@AGENTS.md";
  const pointer = "The rules for working with nw-kb are in AGENTS.md.";
  const remove = (text: string): string => withoutBlock(text, [contract, imports, pointer]);
  // Claude Code reads AGENTS.md only where there is no CLAUDE.md, so a new one must not hide the user's.
  const wouldHide =
    !existsSync(join(root, "CLAUDE.md")) && remove(readIfPresent(join(root, "AGENTS.md")) ?? "") !== "";
  const body = (text: string): string =>
    wouldHide ? imports : /(^|\s)@(\.\/)?AGENTS\.md\b/.test(text) ? pointer : contract;
  return { path: "CLAUDE.md", add: (text) => withBlock(text, body(text)), remove };
}

export const setup: ClientSetup = {
  files: (root, texts) => [
    instructions(root, texts("contract")),
    jsonFile(SETTINGS, withHooks, withoutHooks),
    jsonFile(SERVERS, withServer, (servers) => removeAt(servers, SERVER)),
    wholeFile(".claude/skills/nw-kb-bootstrap/SKILL.md", texts("bootstrap")),
    wholeFile(".claude/skills/nw-kb-audit/SKILL.md", texts("audit")),
    wholeFile(".claude/agents/nw-kb-reviewer.md", texts("reviewer")),
  ],
  hooks(root) {
    const off = [SETTINGS, ".claude/settings.local.json"].find(
      (path) => valueAt(readJsonText(root, path), ["disableAllHooks"]) === true,
    );
    if (off) return { fault: `${off} turns all hooks off.`, mend: `Remove "disableAllHooks" from ${off}.` };
    const settings = readJsonText(root, SETTINGS);
    const missing = HOOK_EVENTS.filter((event) => ownHooks(settings, event).length === 0);
    if (missing.length > 0) return { fault: `${SETTINGS} does not call nw-kb on ${missing.join(", ")}.` };
    const commands = HOOK_EVENTS.flatMap((event) => ownHooks(settings, event).map(({ command }) => command));
    return { file: SETTINGS, events: HOOK_EVENTS.length, commands };
  },
  trialStart: (root) => ({
    payload: { hook_event_name: "SessionStart", source: "startup", session_id: "doctor", cwd: root },
    env: { CLAUDE_PROJECT_DIR: root, CLAUDE_ENV_FILE: "" },
  }),
  textIn: (output) =>
    output.startsWith('{"hookSpecificOutput"')
      ? String(valueAt(output, ["hookSpecificOutput", "additionalContext"]))
      : undefined,
  server: (root) => ({ file: SERVERS, entry: valueAt(readJsonText(root, SERVERS), SERVER) }),
};
