// Claude Code's hook payloads, and the answers that it takes.
import type { ApiErrorKind, HookEvent } from "../events.ts";
import {
  afterTool,
  asContext,
  beforeTool,
  COMMON,
  type EventReaders,
  type Fields,
  fieldsOf,
  filesOf,
  readPayload,
  textOf,
} from "../payload.ts";

export const QUESTION_TOOL = "AskUserQuestion";

export function apiErrorKind(error: string): ApiErrorKind {
  if (error === "rate_limit") return error;
  if (/auth|billing|account|credential|not_allowed/.test(error)) return "account";
  return /server|overloaded/.test(error) ? "server" : "request";
}

const questionsOf = ({ tool_name, tool_input }: Fields, response?: unknown) =>
  tool_name === QUESTION_TOOL
    ? async () => (await import("./questions.ts")).readQuestions(tool_input, response)
    : undefined;

export const EVENTS: EventReaders = {
  ...COMMON,
  UserPromptSubmit(payload) {
    const event = COMMON.UserPromptSubmit(payload);
    return { ...event, automatic: /^\s*<task-notification>/.test(event.text) };
  },
  PreToolUse: (payload) => ({ ...beforeTool("Bash")(payload), questions: questionsOf(payload) }),
  PostToolUse: (payload) => ({
    ...afterTool(filesOf(payload, payload.tool_name === "NotebookEdit" ? "notebook_path" : "file_path")),
    interrupted: Boolean(payload.is_interrupt),
    questions: questionsOf(payload, payload.tool_response ?? {}),
  }),
  PostToolUseFailure: ({ is_interrupt }) => ({ ...afterTool([]), interrupted: Boolean(is_interrupt) }),
  StopFailure(payload) {
    const error = textOf(payload.error) ?? "unknown";
    const text = textOf(payload.last_assistant_message) ?? `(${error})`;
    return { kind: "api-error", error: apiErrorKind(error), text };
  },
  PermissionRequest({ tool_name, tool_input }) {
    const [first] = [fieldsOf(tool_input).questions].flat();
    return { kind: "dialog", tool: textOf(tool_name), question: textOf(fieldsOf(first).question) };
  },
};

export const readEvent = (payload: unknown): HookEvent => ({
  ...readPayload(payload, EVENTS),
  project: process.env.CLAUDE_PROJECT_DIR,
  window: Number(fieldsOf(fieldsOf(payload).context_window).context_window_size) || undefined,
});

/** Context on a stop keeps the turn going. Before a compaction, plain output goes to the summariser. */
export function answer(event: HookEvent, text: string): string {
  if (event.kind === "before-compaction") return `${text}\n`;
  const takesText = ["start", "subagent-start", "prompt", "before-tool", "after-tool", "stop"];
  return takesText.includes(event.kind) ? asContext(event, text) : "";
}
