/** What the night watch did or saw. */
export type WatchEventKind =
  | "start"
  | "stop"
  | "pause"
  | "resume"
  /** A stop was held back. */
  | "guard"
  /** A stop was let through. */
  | "pass"
  | "waterline"
  /** One that succeeded, whoever asked for it. */
  | "compaction"
  /** Fixed text was typed. */
  | "nudge"
  /** The agent cannot go on: a dialog, an API error, a failed compaction, silence, death. One for each. */
  | "stall"
  /** A stall is over. */
  | "recovery"
  | "restart"
  /** The architect was told. */
  | "alert";

/** How the alert about a question begins. */
export const NEW_QUESTION = "New question:";

/** Times are milliseconds since 1970. */
export interface WatchDecision {
  readonly at: number;
  readonly kind: WatchEventKind;
  /** A sentence. It can quote an API error, so it is text to escape. */
  readonly reason: string;
}

/** The client and all that it started, about once a minute. */
export interface ResourceSample {
  readonly at: number;
  /** Percent of one core. */
  readonly cpu: number;
  /** Resident bytes. */
  readonly memory: number;
  /** In the context; absent before the first reply and just after a compaction. */
  readonly tokens?: number;
  /** In tokens, once the size of the context window is known. */
  readonly waterline?: number;
}

/** Tokens that the agent has used since the last such entry. */
export interface WatchSpending {
  readonly at: number;
  readonly used: number;
}

/** One agent's log, oldest first. */
export interface WatchLog {
  readonly agent: string;
  readonly decisions: readonly WatchDecision[];
  readonly samples: readonly ResourceSample[];
  /** The tokens that it used: what the model wrote, and what it read other than from its cache. */
  readonly used?: number;
}
