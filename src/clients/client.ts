// All that the rest of nw-kb knows of an agent client. Each client's folder implements it.
import type { Place } from "../workspace/place.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import type { ApiErrorKind, EventOf, HookEvent } from "./events.ts";
import type { AgentFile, AgentTexts } from "./files.ts";

/** Every hook loads this much, so it must import nothing heavy. */
export interface Client {
  readonly name: string;
  /** What its makers call it. */
  readonly title: string;
  /** The longest answer to a hook that reaches the agent whole, in UTF-16 code units. */
  readonly cap: number;
  /** Where less than `cap` gets through after a tool call. */
  readonly capAfterTool?: number;
  /** Where no event tells of a compaction: a text that the transcript gains with each one, and at no other time. */
  readonly compactionMark?: string;
  /** Where it also runs the default client's hooks: how to tell that it does, and the file that holds its own. */
  readonly runsDefaultHooks?: { readonly ownFile: string; isCaller(payload: unknown): boolean };
  /** An environment variable that is set in the shell of the client's agents, and in no other. */
  readonly shellVariable: string;
  /** Translates a hook's parsed input. Throws if that is not one of this client's payloads. */
  readEvent(payload: unknown): HookEvent;
  /** What a hook prints to pass text to the agent, or "" if the event takes none. On a stop, it holds the stop back. */
  answer(event: HookEvent, text: string): string;
  /** What a hook prints to stop the call that a `before-tool` event announces, and to tell the agent why. */
  deny(event: HookEvent, reason: string): string;
  /** Where its shell turns git's hooks off: what a hook prints so that a line of shell runs those in `folder`. */
  withGitHooks?(event: EventOf<"before-tool">, folder: string): string;
  /** In a hook: the script that the client runs before each of the agent's shell commands. */
  shellScript?(): string | undefined;
  /** The `mcpCall` of the event that announced a call, from the call's `_meta`. */
  mcpCall?(meta: Readonly<Record<string, unknown>>): string | undefined;
  setup(): Promise<ClientSetup>;
  /** Missing if the watch cannot run this client. */
  readonly driver?: ClientDriver;
}

/** Something that keeps a client from running nw-kb's hooks. */
export interface SetupFault {
  readonly fault: string;
  readonly mend?: string;
}

/** What `init`, `uninstall` and `doctor` need. `root` is the project's root, and each `file` is relative to it. */
export interface ClientSetup {
  /** The file in which the client finds nw-kb's hooks. */
  readonly hooksFile: string;
  /** What the user must do before the client runs a project's hooks. */
  readonly trustStep?: string;
  files(root: string, texts: AgentTexts): AgentFile[];
  /** The commands with which the client's settings call nw-kb, or why some hook would not run. */
  hooks(root: string): { events: number; commands: string[] } | SetupFault;
  /** What the client's own settings lack of `trustStep`. `mainRoot` is the root of the repository's main worktree. */
  untrusted?(root: string, mainRoot: string): string | undefined;
  /** How the client starts nw-kb's MCP server: `command`, `args` and `env`, as the user may have edited them. */
  server(root: string): { file: string; entry: unknown };
}

/** What the watch needs to run a client in tmux. */
export interface ClientDriver {
  readonly command: string;
  /** Arguments that the watch gives before the user's. */
  readonly args?: readonly string[];
  /** Variables that a new client is given, and those that it must not inherit. */
  readonly env: Readonly<Record<string, string>>;
  readonly droppedEnv: RegExp;
  /** The tool with which the agent can ask the user a question. */
  readonly questionTool?: string;
  /** Unless the watch started it, its hooks may run in a process that serves several terminals, and name the wrong one. */
  readonly sharesProcess?: boolean;
  /** Lines are pasted, since it guesses that quick keys are a paste, and takes an Enter after them for a line break. */
  readonly takesPaste?: boolean;
  /** What to tell a user whose arguments may leave the agent unable to commit. `gitDirs` are those that it writes to. */
  advice?(args: readonly string[], gitDirs: readonly string[]): string | undefined;
  /** The id of the client's process, if this process runs under one. */
  ownPid?(): number | undefined;
  /** In a hook, where there is no `ownPid`: whether an agent of this client started the session. */
  isNested?(event: HookEvent): boolean;
  /** Finds the input box in a pane's rows, which hold their escape sequences. */
  readInput(rows: readonly string[], cursorRow: number): InputBox;
  /** The tokens in the context, unless it was compacted (at the time `compacted`) after the last reply. */
  contextTokens(transcript: string | undefined, compacted?: number): number | undefined;
  /** The size of the context window, where events do not give it. */
  windowOf?(transcript: string | undefined): number | undefined;
  tailOf(transcript: string | undefined): TranscriptTail | undefined;
  /** The transcripts of a session's subagents, where they have their own. */
  subagentTranscripts?(transcript: string): string[];
  /** What a request to the model cost, if this entry of a transcript tells. */
  costOf(entry: unknown): RequestCost | undefined;
}

export interface RequestCost {
  /** Entries that follow each other with the same id tell of one request, and the last of them counts. */
  readonly id: string;
  readonly at: number;
  /** What the model wrote, and what it read other than from its cache. */
  readonly tokens: number;
}

/** The input box is empty, holds text, or is hidden by a dialog. "none": there is no pane, or nothing in it. */
export type Screen = "empty" | "draft" | "dialog" | "none";

export interface InputBox {
  readonly screen: Screen;
  readonly text?: string;
}

/** How a transcript ends. */
export interface TranscriptTail {
  /** "tool": a call has no result yet. "command": a slash command has printed its answer. */
  readonly turn: "open" | "tool" | "over" | "interrupted" | "command";
  readonly at: number;
  /** When the file last grew. */
  readonly modified: number;
  /** The API error that ended the turn, where no event tells of one. */
  readonly error?: { readonly kind: ApiErrorKind; readonly text: string };
  /** The model of the last reply. */
  readonly model?: string;
}

export interface HookCall<Opened = DiskWorkspace> {
  readonly client: Client;
  readonly event: HookEvent;
  readonly place: Place;
  /** Characters left under the client's cap. */
  readonly room: number;
  /** The vault, opened once for all listeners. That is slow, so most calls must end without it. */
  readonly workspace: () => Promise<Opened>;
}

/** Gets every event, and may answer with text for the agent. On a stop, any text keeps the turn going. */
export type Listener<Opened = DiskWorkspace> = (call: HookCall<Opened>) => Promise<string | undefined>;
