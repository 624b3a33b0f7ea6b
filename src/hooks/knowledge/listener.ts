import type { HookCall, Listener } from "../../clients/client.ts";
import { isUserPrompt } from "../../clients/events.ts";
import type { IndexedWorkspace } from "../../store/workspace.ts";
import { joinWithin } from "../room.ts";
import { hasGainedMark } from "./compaction.ts";
import { type ContextMemory, memoryOf } from "./memory.ts";
import { steeringNews } from "./steering.ts";
import { afterTool, LEAST_ROOM } from "./tool.ts";

/** A hook's call, with what its context has been told. */
export interface HookContext extends HookCall<IndexedWorkspace> {
  readonly memory: ContextMemory;
}

/** Puts a change of the charters' rules before whatever else there is to say. */
const withSteering = (
  context: HookContext,
  rest: (context: HookContext) => Promise<string | undefined>,
): Promise<string> =>
  joinWithin(context.room, [() => steeringNews(context), (room) => rest({ ...context, room })], LEAST_ROOM);

async function answer(context: HookContext): Promise<string | undefined> {
  const { client, event, memory, room } = context;
  // A resumed session has its earlier context back.
  if (event.kind === "after-compaction" || (event.kind === "start" && event.context !== "resumed"))
    memory.clear();
  if ("questions" in event && event.questions)
    return (await import("./questions.ts")).recordQuestions(context, event.questions);
  if (event.kind === "before-tool" && event.mcpCall)
    (await import("../mcp-caller.ts")).announceCaller(context.place, event.mcpCall, event.cwd);
  if (room < LEAST_ROOM) return undefined;
  const takesDigest = ["start", "prompt", "after-tool"].includes(event.kind) && !event.subagent;
  if (client.compactionMark && takesDigest && hasGainedMark(context, client.compactionMark)) {
    memory.clear();
    return (await import("./start.ts")).start(context);
  }
  switch (event.kind) {
    case "after-tool":
      return withSteering(context, (rest) => afterTool(rest, event));
    case "prompt":
      return withSteering(context, async (rest) =>
        isUserPrompt(event) ? (await import("./prompt.ts")).notesFor(rest, event.text) : undefined,
      );
    case "start":
      return (await import("./start.ts")).start(context);
    case "subagent-start":
      return (await import("./briefings.ts")).briefSubagent(context);
    case "before-compaction":
      return (await import("./briefings.ts")).briefSummariser(context);
    default:
      return undefined;
  }
}

/** Tells an agent what the scripture holds, when it bears on what the agent is doing. */
export const listen: Listener<IndexedWorkspace> = (call) =>
  answer({ ...call, memory: memoryOf(call.place, call.event) });
