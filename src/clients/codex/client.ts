import { shellQuote } from "../../system/processes.ts";
import type { Client } from "../client.ts";
import { readInput } from "../input-box.ts";
import {
  afterTool,
  asDenial,
  beforeTool,
  commandOf,
  COMMON,
  contextOrBlock,
  type EventReaders,
  filesOf,
  readPayload,
  textOf,
} from "../payload.ts";
import { contextTokens, costOf, tailOf, windowOf } from "./transcript.ts";

export const EVENTS: EventReaders = {
  ...COMMON,
  PreToolUse: beforeTool("Bash"),
  // It has no tool for reading, so the files that it reads are found in its lines of shell.
  PostToolUse: (payload) => ({
    ...afterTool(filesOf(payload, "file_path")),
    command: commandOf(payload, "Bash"),
  }),
  PermissionRequest: ({ tool_name }) => ({ kind: "dialog", tool: textOf(tool_name) }),
};

export const codex: Client = {
  name: "codex",
  title: "Codex",
  // Its own cap counts bytes. The hooks that `init` writes raise it enough for this many characters of any script.
  cap: 10_000,
  shellVariable: "CODEX_THREAD_ID",
  readEvent: (payload) => readPayload(payload, EVENTS),
  answer: contextOrBlock,
  deny: asDenial,
  mcpCall: ({ callId }) => textOf(callId),
  setup: async () => (await import("./setup.ts")).setup,
  driver: {
    command: "codex",
    // Its daemon would run every agent's hooks with the environment of the first.
    args: ["--no-daemon"],
    sharesProcess: true,
    takesPaste: true,
    env: {},
    // These describe the caller's own session.
    droppedEnv: /^CODEX_(THREAD_ID|SESSION_ID|CI|SANDBOX.*)$/,
    advice: (args, gitDirs) =>
      /--add-dir|danger|--profile|--yolo/.test(args.join(" "))
        ? undefined
        : `Codex's default sandbox lets it neither commit nor compact. Unless your settings allow that, start it with: -- ${gitDirs.map((folder) => `--add-dir ${shellQuote(folder)}`).join(" ")}`,
    isNested: ({ session }) => (process.env.CODEX_THREAD_ID ?? session) !== session,
    readInput,
    contextTokens,
    windowOf,
    tailOf,
    costOf,
  },
};
