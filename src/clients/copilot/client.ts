import { join } from "node:path";
import type { Client } from "../client.ts";
import {
  afterTool,
  asDenial,
  beforeTool,
  COMMON,
  contextOrBlock,
  type EventReaders,
  fieldsOf,
  filesOf,
  jsonLine,
  readPayload,
} from "../payload.ts";

export const HOOKS_FILE = ".github/hooks/nw-kb.json";

export const homeFolder = (): string => process.env.COPILOT_HOME || join(process.env.HOME ?? "", ".copilot");

/** Under Claude Code's names for the events, it sends payloads in Claude Code's shape. */
export const EVENTS: EventReaders = {
  SessionStart: COMMON.SessionStart,
  UserPromptSubmit: COMMON.UserPromptSubmit,
  PreToolUse: beforeTool("Bash"),
  PostToolUse: (payload) => afterTool(filesOf(payload, "path")),
  Stop: COMMON.Stop,
  SessionEnd: COMMON.SessionEnd,
};

export const copilot: Client = {
  name: "copilot",
  title: "Copilot CLI",
  cap: 10_000,
  // 10 KB, and a character may take three bytes.
  capAfterTool: 3300,
  shellVariable: "COPILOT_CLI",
  compactionMark: '{"type":"session.compaction_complete","data":{"success":true',
  // A Claude Code that Copilot has started inherits no project folder, and its payloads have no timestamp.
  runsDefaultHooks: {
    ownFile: HOOKS_FILE,
    isCaller: (payload) => Boolean(process.env.COPILOT_PROJECT_DIR && (fieldsOf(payload).timestamp ?? false)),
  },
  readEvent(payload) {
    // Its own camel-case payloads reach the hooks in Claude Code's settings too.
    const event = readPayload({ hook_event_name: fieldsOf(payload).hookName, ...fieldsOf(payload) }, EVENTS);
    const transcript = event.transcript ?? join(homeFolder(), "session-state", event.session, "events.jsonl");
    return { ...event, transcript, project: process.env.COPILOT_PROJECT_DIR };
  },
  answer: (event, text) => contextOrBlock(event, text, () => jsonLine({ additionalContext: text })),
  deny: asDenial,
  setup: async () => (await import("./setup.ts")).setup,
};
