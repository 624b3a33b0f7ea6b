import type { Client } from "../client.ts";
import { asDenial } from "../payload.ts";
import { answer, QUESTION_TOOL, readEvent } from "./hooks.ts";
import { readInput } from "../input-box.ts";
import { contextTokens, costOf, subagentTranscripts, tailOf } from "./transcript.ts";

export const claude = {
  name: "claude",
  title: "Claude Code",
  // Of a longer answer it keeps only the first fifth.
  cap: 10_000,
  shellVariable: "CLAUDECODE",
  readEvent,
  answer,
  deny: asDenial,
  shellScript: () => process.env.CLAUDE_ENV_FILE,
  mcpCall: ({ "claudecode/toolUseId": id }) => (typeof id === "string" ? id : undefined),
  setup: async () => (await import("./setup.ts")).setup,
  driver: {
    command: "claude",
    env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: "1000000", CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: "false" },
    // These describe the caller's own session, or would make the new one compact below the waterline.
    droppedEnv:
      /^(CLAUDECODE|CLAUDE_(PID|PROJECT_DIR|AUTOCOMPACT_PCT_OVERRIDE|CODE_(ENTRYPOINT|SESSION_ID|CHILD_SESSION)))$/,
    questionTool: QUESTION_TOOL,
    ownPid: () => Number(process.env.CLAUDE_PID) || undefined,
    readInput,
    contextTokens,
    tailOf,
    subagentTranscripts,
    costOf,
  },
} satisfies Client;
