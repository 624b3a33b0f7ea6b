// Claude Code's hook payloads, and the answers that it takes.
import { resolve } from "node:path";
import type { ApiErrorKind, EventDetails, FileUse, HookEvent } from "../events.ts";

export const QUESTION_TOOL = "AskUserQuestion";

type Fields = Readonly<Partial<Record<string, unknown>>>;

// Loading zod would double the time of a hook that has nothing to say.
const fieldsOf = (value: unknown): Fields => (value ?? {}) as Fields;
const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

export function apiErrorKind(error: string): ApiErrorKind {
  if (error === "rate_limit") return error;
  if (/auth|billing|account|credential|not_allowed/.test(error)) return "account";
  return /server|overloaded/.test(error) ? "server" : "request";
}

function filesOf({ tool_name, tool_input }: Fields): FileUse[] {
  const { file_path, notebook_path } = fieldsOf(tool_input);
  const path = textOf(file_path ?? notebook_path);
  return path === undefined ? [] : [{ path, edited: /Write|Edit/.test(textOf(tool_name) ?? "") }];
}

const questionsOf = ({ tool_name, tool_input }: Fields, response?: unknown) =>
  tool_name === QUESTION_TOOL
    ? async () => (await import("./questions.ts")).readQuestions(tool_input, response)
    : undefined;

/** The events that `init` subscribes to, each with its translation. */
export const EVENTS: Readonly<Partial<Record<string, (payload: Fields) => EventDetails>>> = {
  SessionStart: ({ source }) => ({
    kind: "start",
    context: source === "resume" ? "resumed" : source === "compact" ? "compacted" : "new",
  }),
  SubagentStart: () => ({ kind: "subagent-start" }),
  UserPromptSubmit({ prompt }) {
    const text = textOf(prompt) ?? "";
    return { kind: "prompt", text, automatic: /^\s*<task-notification>/.test(text) };
  },
  PreToolUse: (payload) => ({
    kind: "before-tool",
    mcpCall: textOf(payload.tool_name)?.startsWith("mcp__") ? textOf(payload.tool_use_id) : undefined,
    questions: questionsOf(payload),
    command: payload.tool_name === "Bash" ? textOf(fieldsOf(payload.tool_input).command) : undefined,
  }),
  PostToolUse: (payload) => ({
    kind: "after-tool",
    files: filesOf(payload),
    interrupted: Boolean(payload.is_interrupt),
    questions: questionsOf(payload, payload.tool_response ?? {}),
  }),
  PostToolUseFailure: ({ is_interrupt }) => ({
    kind: "after-tool",
    files: [],
    interrupted: Boolean(is_interrupt),
  }),
  PreCompact: ({ trigger }) => ({ kind: "before-compaction", automatic: trigger === "auto" }),
  PostCompact: ({ trigger }) => ({ kind: "after-compaction", automatic: trigger === "auto" }),
  Stop: ({ background_tasks }) => ({
    kind: "stop",
    hasBackgroundWork: Boolean(fieldsOf(background_tasks).length),
  }),
  StopFailure(payload) {
    const error = textOf(payload.error) ?? "unknown";
    const text = textOf(payload.last_assistant_message) ?? `(${error})`;
    return { kind: "api-error", error: apiErrorKind(error), text };
  },
  PermissionRequest({ tool_name, tool_input }) {
    const [first] = [fieldsOf(tool_input).questions].flat();
    return { kind: "dialog", tool: textOf(tool_name), question: textOf(fieldsOf(first).question) };
  },
  SessionEnd({ reason }) {
    if (reason === "clear" || reason === "resume") return { kind: "end", cause: "replaced" };
    return { kind: "end", cause: reason === "prompt_input_exit" || reason === "logout" ? "quit" : "other" };
  },
};

export function readEvent(given: unknown): HookEvent {
  const payload = fieldsOf(given);
  const name = textOf(payload.hook_event_name);
  if (name === undefined) throw new Error("The input has no hook_event_name.");
  return {
    ...(EVENTS[name]?.(payload) ?? { kind: "other" }),
    name,
    session: textOf(payload.session_id) ?? "",
    cwd: resolve(textOf(payload.cwd) ?? ""),
    project: process.env.CLAUDE_PROJECT_DIR,
    subagent: textOf(payload.agent_id),
    transcript: textOf(payload.transcript_path),
    window: Number(fieldsOf(payload.context_window).context_window_size) || undefined,
  };
}

/** Context on a stop keeps the turn going. Before a compaction, plain output goes to the summariser. */
export function answer({ kind, name }: HookEvent, text: string): string {
  if (kind === "before-compaction") return `${text}\n`;
  if (!["start", "subagent-start", "prompt", "before-tool", "after-tool", "stop"].includes(kind)) return "";
  return `${JSON.stringify({ hookSpecificOutput: { hookEventName: name, additionalContext: text } })}\n`;
}

export function deny({ name }: HookEvent, reason: string): string {
  const output = { hookEventName: name, permissionDecision: "deny", permissionDecisionReason: reason };
  return `${JSON.stringify({ hookSpecificOutput: output })}\n`;
}
