import { addAt, removeAt, valueAt } from "./json.ts";

// These files are committed, so their commands name no path of this machine. Each finds the launcher that `init`
// leaves in the git directory, else nw-kb on PATH.

const GIT_DIR = "rev-parse --path-format=absolute --git-common-dir 2>/dev/null";
/** The launcher is called by its path: PATH cannot hold a folder with a colon in its name. */
const withLauncher = (command: string): string => `b="$g/nw-kb-bin/"; [ -x "$b"nw-kb ] || b=; ${command}`;
const HOOK = [
  `g="$CLAUDE_PROJECT_DIR/.git"`,
  `[ -d "$g" ] || g=$(git -C "$CLAUDE_PROJECT_DIR" ${GIT_DIR})`,
  withLauncher(`"$b"nw-kb hook`),
].join("; ");
const MCP = `g=$(git ${GIT_DIR}); ${withLauncher(`exec "$b"nw-kb mcp`)}`;
const NOT_SET_UP =
  "This project keeps its decisions with nw-kb, which is not set up in this clone. It needs installing, then: nw-kb init";

export const HOOK_EVENTS = [
  "SessionStart",
  "SubagentStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "PreCompact",
  "PostCompact",
  "Stop",
  "StopFailure",
  "PermissionRequest",
  "SessionEnd",
];

/** Where nw-kb is missing, a session hears of it once, and no hook fails. The timeout allows for a first index. */
function entryFor(event: string): object {
  const command = `${HOOK} || ${event === "SessionStart" ? `echo '${NOT_SET_UP}'` : "true"}`;
  const matcher = event === "PreToolUse" ? "^(AskUserQuestion|mcp__nw-kb__.*)$" : undefined;
  return { matcher, hooks: [{ type: "command", command, timeout: 300 }] };
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const callsHook = (text: string): boolean => /\bnw-kb["']? hook\b/.test(text);

/** The hooks of an event that run `nw-kb hook`, however the user has edited them. */
export function ownHooks(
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
    settings,
  );

export const withoutHooks = (settings: string): string =>
  HOOK_EVENTS.flatMap((event) => ownHooks(settings, event))
    .reverse()
    .reduce((text, { path, alone }) => removeAt(text, alone ? path.slice(0, 3) : path), settings);

export const SERVER = ["mcpServers", "nw-kb"];

export const withServer = (servers: string): string =>
  valueAt(servers, SERVER) === undefined
    ? addAt(servers, SERVER, { command: "sh", args: ["-c", MCP] })
    : servers;

export const withoutServer = (servers: string): string => removeAt(servers, SERVER);
