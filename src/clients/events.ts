import type { Place } from "../workspace/place.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";

/** What an agent client tells a hook. Only the fields that nw-kb reads. */
export interface HookEvent {
  readonly hook_event_name: string;
  readonly session_id: string;
  readonly cwd: string;
  readonly transcript_path?: string;
  /** Set when a subagent, not the agent itself, caused the event. */
  readonly agent_id?: string;
  /** The user cut the tool call off. */
  readonly is_interrupt?: boolean;
  readonly source?: string;
  readonly trigger?: string;
  readonly reason?: string;
  readonly prompt?: string;
  readonly model?: string;
  readonly error?: string;
  readonly last_assistant_message?: string;
  readonly stop_hook_active?: boolean;
  readonly background_tasks?: readonly unknown[];
  readonly context_window?: { readonly context_window_size?: number };
  readonly tool_name?: string;
  readonly tool_use_id?: string;
  readonly tool_input?: Readonly<Record<string, unknown>>;
  readonly tool_response?: unknown;
}

export interface HookCall<Opened = DiskWorkspace> {
  readonly event: HookEvent;
  readonly place: Place;
  /** Characters left under the client's cap. */
  readonly room: number;
  /** The vault, opened once for all listeners. That is slow, so most calls must end without it. */
  readonly workspace: () => Promise<Opened>;
}

/** Hears every event, and may answer with text for the agent. On Stop, any text keeps the turn going. */
export type Listener<Opened = DiskWorkspace> = (call: HookCall<Opened>) => Promise<string | undefined>;

/** Whether a prompt was typed by someone, and is not the client's own notification or one of nw-kb's nudges. */
export const isUserPrompt = (prompt: string): boolean => !/^\s*(<task-notification>|\[nw-kb\])/.test(prompt);
