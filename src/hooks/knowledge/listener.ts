import { type HookCall, isUserPrompt, type Listener } from "../../clients/events.ts";
import type { IndexedWorkspace } from "../../store/workspace.ts";
import { type Memory, memoryOf } from "./memory.ts";
import { afterTool } from "./tool.ts";

/** A hook's call, with what its context has been told. */
export interface HookContext extends HookCall<IndexedWorkspace> {
  readonly memory: Memory;
}

/** Less than this holds nothing worth saying, and what is not said now can be said later. */
const LEAST_ROOM = 300;

async function answer(context: HookContext): Promise<string | undefined> {
  const { event, memory, room } = context;
  const name = event.hook_event_name;
  // A resumed session has its earlier context back.
  if (name === "PostCompact" || (name === "SessionStart" && event.source !== "resume")) memory.clear();
  if (event.tool_name === "AskUserQuestion" && /^(Pre|Post)ToolUse$/.test(name))
    return (await import("./questions.ts")).recordQuestions(context);
  if (name === "PreToolUse" && event.tool_name?.startsWith("mcp__"))
    (await import("../mcp-caller.ts")).announceCaller(context.place, event);
  if (room < LEAST_ROOM) return undefined;
  switch (name) {
    case "PostToolUse":
    case "PostToolUseFailure":
      return afterTool(context);
    case "UserPromptSubmit":
      return isUserPrompt(event.prompt ?? "") ? (await import("./prompt.ts")).notesFor(context) : undefined;
    case "SessionStart":
      return (await import("./start.ts")).start(context);
    case "SubagentStart":
      return (await import("./briefings.ts")).briefSubagent(context);
    case "PreCompact":
      return (await import("./briefings.ts")).briefSummariser(context);
    default:
      return undefined;
  }
}

/** Tells an agent what the scripture holds, when it bears on what the agent is doing. */
export const listen: Listener<IndexedWorkspace> = (call) =>
  answer({ ...call, memory: memoryOf(call.place, call.event) });
