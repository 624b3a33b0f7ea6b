// OpenCode runs no hook commands. The plugin that `init` writes (plugin.js) runs them, with payloads in the common shape.
import type { Client } from "../client.ts";
import {
  afterTool,
  asContext,
  asDenial,
  beforeTool,
  COMMON,
  contextOrBlock,
  type EventReaders,
  filesOf,
  readPayload,
} from "../payload.ts";

export const EVENTS: EventReaders = {
  ...COMMON,
  PreToolUse: beforeTool("bash"),
  PostToolUse: (payload) => afterTool(filesOf(payload, "filePath")),
};

export const opencode: Client = {
  name: "opencode",
  title: "OpenCode",
  cap: 10_000,
  shellVariable: "OPENCODE",
  readEvent: (payload) => readPayload(payload, EVENTS),
  answer: (event, text) => (event.kind === "before-compaction" ? asContext : contextOrBlock)(event, text),
  deny: asDenial,
  setup: async () => (await import("./setup.ts")).setup,
};
