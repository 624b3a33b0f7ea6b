// Codex's files: its hooks, and its settings for the MCP server. It reads AGENTS.md.
import { createHash } from "node:crypto";
import { homedir } from "node:os";
import { join } from "node:path";
import { parse, stringify, TomlError } from "smol-toml";
import { Failure } from "../../errors.ts";
import { readIfPresent } from "../../system/disk.ts";
import { shellQuote } from "../../system/processes.ts";
import type { ClientSetup } from "../client.ts";
import { type AgentFile, commentedFile, MCP_SERVER, sharedSkillFiles } from "../files.ts";
import { commandFor, HOOK_TIMEOUT, hookSettings, type OwnHook, ownHooks } from "../hook-settings.ts";
import { readJsonText, sortedJson } from "../json.ts";
import { type Fields, fieldsOf } from "../payload.ts";
import { codex, EVENTS } from "./client.ts";

const HOOKS = ".codex/hooks.json";
const CONFIG = ".codex/config.toml";
const TAKES_CONTEXT = ["SessionStart", "SubagentStart", "UserPromptSubmit", "PostToolUse"];

const settings = hookSettings(HOOKS, Object.keys(EVENTS), (event, ending) => ({
  matcher: event === "PreToolUse" ? "^(Bash|mcp__nw.kb__.*)$" : undefined,
  hooks: [
    {
      type: "command",
      // It runs a hook in the user's own shell, which may be fish.
      command: `sh -c ${shellQuote(commandFor(codex, event))}${ending}`,
      // It warns of a longer wait at the end of a session.
      timeout: event === "SessionEnd" ? 3 : HOOK_TIMEOUT,
      // In tokens of four bytes.
      additionalContextLimit: TAKES_CONTEXT.includes(event) ? 8000 : undefined,
    },
  ],
}));

function readToml(text = ""): Fields {
  try {
    return parse(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    throw error instanceof TomlError ? new Failure(`line ${error.line} is not valid TOML`) : error;
  }
}

const serverInToml = (config?: string): unknown => fieldsOf(readToml(config).mcp_servers)["nw-kb"];

function configFile(): AgentFile {
  // A server inherits only the variables that are listed.
  const server = { ...MCP_SERVER, env_vars: ["NW_AGENT", "NW_KB_VAULT"] };
  const block = commentedFile(CONFIG, [stringify({ mcp_servers: { "nw-kb": server } }).trim()]);
  return {
    ...block,
    add(text) {
      if (serverInToml(text) && block.remove(text) === text) return text;
      const added = block.add(text);
      // Servers that are written as one inline table take no more.
      readToml(added);
      return added;
    },
  };
}

/** Codex trusts each hook by its place in the file, and by a hash of its settings. */
function isTrusted(
  state: Fields,
  roots: readonly string[],
  { event, at, within, hook, group }: OwnHook,
): boolean {
  const event_name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
  const identity = {
    ...fieldsOf(group),
    event_name,
    hooks: [{ async: false, timeout: 600, ...fieldsOf(hook) }],
  };
  const hash = `sha256:${createHash("sha256").update(sortedJson(identity)).digest("hex")}`;
  return roots.some((root) => {
    const { trusted_hash, enabled } = fieldsOf(state[`${join(root, HOOKS)}:${event_name}:${at}:${within}`]);
    return trusted_hash === hash && enabled !== false;
  });
}

export const setup: ClientSetup = {
  hooksFile: HOOKS,
  trustStep:
    'Start codex here once, trust the folder, and choose "Trust all" for the hooks. Until then it skips them.',
  files: (_, texts) => [settings.file, configFile(), ...sharedSkillFiles(texts)],
  hooks: settings.hooks,
  untrusted(...roots) {
    const own = readToml(
      readIfPresent(join(process.env.CODEX_HOME || join(homedir(), ".codex"), "config.toml")),
    );
    if (!roots.some((root) => fieldsOf(fieldsOf(own.projects)[root]).trust_level === "trusted"))
      return "it does not trust this project.";
    const [hooks, state] = [readJsonText(roots[0], HOOKS), fieldsOf(fieldsOf(own.hooks).state)];
    const skipped = Object.keys(EVENTS).filter(
      (event) => !ownHooks(hooks, event).some((hook) => isTrusted(state, roots, hook)),
    );
    return skipped.length > 0 ? `it does not trust the hook of ${skipped.join(", ")}.` : undefined;
  },
  server: (root) => ({ file: CONFIG, entry: serverInToml(readIfPresent(join(root, CONFIG))) }),
};
