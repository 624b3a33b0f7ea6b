// What an agent client tells a hook, in terms that are the same for every client.

/** A file that a tool call read or edited. */
export interface FileUse {
  readonly path: string;
  readonly edited: boolean;
}

/** A question that the agent put to the user in the client's own dialog. */
export interface DialogQuestion {
  readonly text: string;
  readonly options: readonly { readonly label: string; readonly description?: string }[];
  /** Empty while the dialog is open, and if nobody answered. */
  readonly answer: string;
}

/** Why the model's API failed. "request" stands for all else, where the request itself may be at fault. */
export type ApiErrorKind = "rate_limit" | "account" | "server" | "request";

interface ToolCall {
  /** Set if the tool is the client's dialog for questions. */
  readonly questions?: () => Promise<DialogQuestion[]>;
}

export type EventDetails =
  | { readonly kind: "start"; readonly context: "new" | "resumed" | "compacted" }
  | { readonly kind: "subagent-start" }
  /** `automatic`: the client wrote the prompt itself. */
  | { readonly kind: "prompt"; readonly text: string; readonly automatic: boolean }
  /** `mcpCall`: for a call to an MCP server, the id that the server is also given. `command`: a line of shell. */
  | (ToolCall & { readonly kind: "before-tool"; readonly mcpCall?: string; readonly command?: string })
  /** `files` may be relative to `cwd`, and is empty if the call failed. `command`: a line of shell, to find more in. */
  | (ToolCall & {
      readonly kind: "after-tool";
      readonly files: readonly FileUse[];
      readonly command?: string;
      readonly interrupted: boolean;
    })
  /** The client waits for the user to allow a tool, or to answer a question. */
  | { readonly kind: "dialog"; readonly tool?: string; readonly question?: string }
  | { readonly kind: "before-compaction"; readonly automatic: boolean }
  | { readonly kind: "after-compaction"; readonly automatic: boolean }
  | { readonly kind: "stop"; readonly hasBackgroundWork: boolean }
  | { readonly kind: "api-error"; readonly error: ApiErrorKind; readonly text: string }
  /** "replaced": another session follows in the same client. "quit": the user left the client. */
  | { readonly kind: "end"; readonly cause: "replaced" | "quit" | "other" }
  | { readonly kind: "other" };

export type HookEvent = EventDetails & {
  /** The client's own name for the event. It is for logs, and for that client's answer. */
  readonly name: string;
  readonly session: string;
  readonly cwd: string;
  /** The folder in which the client was started. */
  readonly project?: string;
  /** Set when a subagent, not the agent itself, caused the event. */
  readonly subagent?: string;
  /** The path of the session's transcript. */
  readonly transcript?: string;
  /** The size of the context window, in tokens. */
  readonly window?: number;
};

export type EventOf<Kind extends HookEvent["kind"]> = Extract<HookEvent, { kind: Kind }>;

/** Whether a person typed the prompt, and neither the client nor nw-kb's watch did. */
export const isUserPrompt = ({ text, automatic }: EventOf<"prompt">): boolean =>
  !automatic && !/^\s*\[nw-kb\]/.test(text);
