// Claude Code's shape of hook payloads and answers, which the other clients follow with small differences.
import { resolve } from "node:path";
import type { EventDetails, FileUse, HookEvent } from "./events.ts";

export type Fields = Readonly<Partial<Record<string, unknown>>>;

/** The events that `init` subscribes to, by the client's names, each with its translation. */
export type EventReaders = Readonly<Partial<Record<string, (payload: Fields) => EventDetails>>>;

// Loading zod would double the time of a hook that has nothing to say.
export const fieldsOf = (value: unknown): Fields => (value ?? {}) as Fields;
export const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

export function readPayload(given: unknown, readers: EventReaders): HookEvent {
  const payload = fieldsOf(given);
  const name = textOf(payload.hook_event_name);
  if (name === undefined) throw new Error("The input has no hook_event_name.");
  return {
    ...(readers[name]?.(payload) ?? { kind: "other" }),
    name,
    session: textOf(payload.session_id) ?? "",
    cwd: resolve(textOf(payload.cwd) ?? ""),
    subagent: textOf(payload.agent_id),
    transcript: textOf(payload.transcript_path),
  };
}

/** Translations that several clients share, by Claude Code's names. */
export const COMMON = {
  SessionStart: ({ source }) => ({
    kind: "start",
    context: source === "resume" ? "resumed" : source === "compact" ? "compacted" : "new",
  }),
  SubagentStart: () => ({ kind: "subagent-start" }),
  UserPromptSubmit: ({ prompt }) => ({ kind: "prompt", text: textOf(prompt) ?? "", automatic: false }),
  PreCompact: ({ trigger }) => ({ kind: "before-compaction", automatic: trigger === "auto" }),
  PostCompact: ({ trigger }) => ({ kind: "after-compaction", automatic: trigger === "auto" }),
  Stop: ({ background_tasks }) => ({
    kind: "stop",
    hasBackgroundWork: Boolean(fieldsOf(background_tasks).length),
  }),
  SessionEnd: ({ reason }) => {
    if (reason === "clear" || reason === "resume") return { kind: "end", cause: "replaced" };
    return { kind: "end", cause: /exit$|^logout$/.test(textOf(reason) ?? "") ? "quit" : "other" };
  },
} satisfies EventReaders;

/** The line of shell that a call runs, if its tool has this name. */
export const commandOf = ({ tool_name, tool_input }: Fields, shell: string): string | undefined =>
  tool_name === shell ? textOf(fieldsOf(tool_input).command) : undefined;

/** A call that is about to be made, by a client whose shell tool has this name. An MCP server is given the call's id too. */
export const beforeTool = (shell: string) => (payload: Fields) =>
  ({
    kind: "before-tool",
    command: commandOf(payload, shell),
    mcpCall: textOf(payload.tool_name)?.startsWith("mcp__") ? textOf(payload.tool_use_id) : undefined,
  }) as const;

/** OpenAI's models edit with a patch, which names its files only in its text. */
export const patchedFiles = (patch = ""): FileUse[] =>
  [...patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(.*\S)/gm)].map(([, path = ""]) => ({
    path,
    edited: true,
  }));

/** The files of a call to a tool that reads or edits. `key` is the client's name for a file's path. */
export function filesOf({ tool_name, tool_input }: Fields, key: string): FileUse[] {
  const [tool, input] = [textOf(tool_name) ?? "", fieldsOf(tool_input)];
  const [path, edited] = [textOf(input[key]), /write|edit|replace|patch/i.test(tool)];
  if (path !== undefined) return /^(grep|glob)$/i.test(tool) ? [] : [{ path, edited }];
  return edited ? [tool_input, ...Object.values(input)].flatMap((value) => patchedFiles(textOf(value))) : [];
}

export const afterTool = (files: readonly FileUse[]) =>
  ({ kind: "after-tool", files, interrupted: false }) as const;

export const jsonLine = (output: object): string => `${JSON.stringify(output)}\n`;

export const asContext = ({ name }: HookEvent, text: string): string =>
  jsonLine({ hookSpecificOutput: { hookEventName: name, additionalContext: text } });

/** The answer of a client in which only a block keeps a turn going. `pass` puts text on any other event that takes it. */
export function contextOrBlock(event: HookEvent, text: string, pass = asContext): string {
  // A client may pass the reason to the prompt's hook. The mark shows there that the user did not write it.
  if (event.kind === "stop") return jsonLine({ decision: "block", reason: `[nw-kb] ${text}` });
  return ["start", "subagent-start", "prompt", "after-tool"].includes(event.kind) ? pass(event, text) : "";
}

export const asDenial = ({ name }: HookEvent, reason: string): string =>
  jsonLine({
    hookSpecificOutput: { hookEventName: name, permissionDecision: "deny", permissionDecisionReason: reason },
  });
