import { shellQuote } from "../../system/processes.ts";
import type { Client } from "../client.ts";
import {
  afterTool,
  beforeTool,
  COMMON,
  contextOrBlock,
  type EventReaders,
  fieldsOf,
  filesOf,
  jsonLine,
  readPayload,
  textOf,
} from "../payload.ts";

export const SHELL_TOOL = "run_shell_command";

/** PreCompress is left out: it fires before every request, whether or not a compaction follows. */
export const EVENTS: EventReaders = {
  SessionStart: COMMON.SessionStart,
  // With no terminal, what the start's hook said is put in front of the prompt.
  BeforeAgent: ({ prompt }) =>
    COMMON.UserPromptSubmit({
      prompt: textOf(prompt)?.replace(/^<hook_context>[^<]*<\/hook_context>\s*/, ""),
    }),
  BeforeTool: beforeTool(SHELL_TOOL),
  AfterTool: (payload) =>
    afterTool(fieldsOf(payload.tool_response).error ? [] : filesOf(payload, "file_path")),
  AfterAgent: COMMON.Stop,
  SessionEnd: COMMON.SessionEnd,
};

export const gemini: Client = {
  name: "gemini",
  title: "Gemini CLI",
  cap: 10_000,
  shellVariable: "GEMINI_CLI",
  // After a summary, it writes this reply in the model's name.
  compactionMark: '{"text":"Got it. Thanks for the additional context!"}',
  readEvent: (payload) => ({ ...readPayload(payload, EVENTS), project: process.env.GEMINI_PROJECT_DIR }),
  answer: contextOrBlock,
  deny: (_, reason) => jsonLine({ decision: "deny", reason }),
  // Its shell empties core.hooksPath through GIT_CONFIG_COUNT, which this variable outranks.
  withGitHooks({ name, command = "" }, folder) {
    const setting = shellQuote(shellQuote(`core.hooksPath=${folder}`));
    const tool_input = { command: `export GIT_CONFIG_PARAMETERS=${setting}; ${command}` };
    return jsonLine({ hookSpecificOutput: { hookEventName: name, tool_input } });
  },
  setup: async () => (await import("./setup.ts")).setup,
};
