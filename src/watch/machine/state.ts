import type { RequestCost } from "../../clients/client.ts";
import type { ApiErrorKind } from "../../clients/events.ts";
import type { WatchEventKind } from "../../reports/watch-log.ts";
import type { Line } from "./words.ts";

export type Health = "working" | "idle" | "dialog" | "draft" | "model-changed" | TroubleKind;

/** The kinds of trouble that stop an agent, and that the watch has a remedy for. */
export type TroubleKind =
  "dead" | "unanswered" | "silent" | "api-error" | "usage-limit" | "compaction-overdue" | "compaction-failed";

/** A pane's id is unique only while its server lives, and after a reboot a new server may get the old one's id. */
export interface Pane {
  readonly socket: string;
  readonly server: number;
  readonly id: string;
  /** When it was known to be the agent's. */
  readonly at: number;
}

/** Times are in milliseconds. */
export interface Limits {
  /** Percent of the context window. */
  readonly waterline: number;
  /** The first wait before a remedy. Each further one is twice as long. */
  readonly backoff: number;
  /** How long nothing may happen. */
  readonly stall: number;
}

/** What is known of the client's current process. A restart clears it. */
export interface ClientRun {
  readonly began: number;
  readonly pid?: number;
  readonly pane?: Pane;
  readonly transcript?: string;
  /** The size of the context window, in tokens. */
  readonly window?: number;
  /** Why the run before this one ended, until the agent has been told. */
  readonly died?: string;
  /** The last hook event, a subagent's too. */
  readonly heard?: number;
  /** When a pause, a dialog or the machine's sleep last ended. A stall is timed from then. */
  readonly excused?: number;
  readonly answered?: boolean;
  readonly ended?: boolean;
  /** Whether a turn was under way at the last hook event, and when that was. */
  readonly turn?: { readonly busy: boolean; readonly at: number };
  /** The user's last prompt, and the tool calls since. */
  readonly user?: { readonly at: number; readonly tools: number };
  /** The agent was told to work on, and has called no tool since. */
  readonly reminded?: boolean;
  /** It stopped with a command or a subagent still running in the background. */
  readonly awaiting?: boolean;
  /** Told of the waterline: once, or again when far past it. */
  readonly warned?: { readonly times: number; readonly at: number };
  /** Its next hook is to tell it that the compaction is overdue. */
  readonly overdue?: boolean;
  readonly compaction?: { readonly phase: "asked" | "sent" | "failed" | "done"; readonly at: number };
  /** When the context was last emptied, and when by a compaction. */
  readonly emptied?: number;
  readonly compacted?: number;
  /** The API error that ended the last turn. */
  readonly error?: { readonly kind: ApiErrorKind; readonly text: string };
  readonly typed?: number;
  /** What a dialog was opened for, until the agent goes on. */
  readonly dialog?: string;
}

/** The tokens that the agent has used since the watch began, and how far each of its transcripts has been counted. */
export interface Spending {
  readonly since: number;
  readonly tokens: number;
  readonly read: Readonly<Partial<Record<string, { readonly offset: number; readonly last?: RequestCost }>>>;
}

/** All that the watch knows of an agent. Plain data, kept as JSON. */
export interface Watch {
  readonly agent: string;
  readonly vault: string;
  readonly limits: Limits;
  /** Settings given as flags, which win over git's. */
  readonly flags: Readonly<Record<string, string>>;
  /** The client's name, if it is not the default one. */
  readonly client?: string;
  /** The client's arguments. Only a client that the watch started is restarted or ended. */
  readonly launch?: readonly string[];
  readonly run: ClientRun;
  readonly health: Health;
  readonly reason: string;
  readonly trouble?: {
    readonly ailment: TroubleKind;
    readonly tries: number;
    /** When it began, or a remedy was last tried. */
    readonly at: number;
    readonly told?: boolean;
    readonly givenUp?: boolean;
  };
  /** A dialog or a draft that is in the way. */
  readonly blocked?: { readonly by: "dialog" | "draft"; readonly since: number; readonly told?: boolean };
  readonly restarts: readonly number[];
  /** Reminders, nudges and wakings for mail since `progress` last changed, and the work that they named. */
  readonly prods?: {
    readonly progress: string;
    readonly reminders: number;
    readonly nudges: number;
    readonly calls: number;
    readonly tasks: readonly string[];
  };
  /** The last commit outside the vault, and the compactions since it was made. */
  readonly barren: { readonly commit?: string; readonly compactions: number };
  /** Stopped for lack of commits, until the architect answers. */
  readonly halted?: { readonly question?: string; readonly told?: boolean };
  /** `told`: the other models that the architect has heard of. */
  readonly model?: { readonly expected: string; readonly seen: string; readonly told: readonly string[] };
  readonly spent?: Spending;
  /** The watch ends by itself at this time, or once the agent has used this many tokens. */
  readonly ends?: { readonly at?: number; readonly tokens?: number };
  /** `limit` says which of `ends` was reached, if the architect did not ask for the stop. */
  readonly stopping?: {
    readonly at: number;
    readonly deadline: number;
    readonly told?: boolean;
    readonly limit?: string;
  };
  /** Alerts that the notify command has not yet taken. */
  readonly outbox: readonly string[];
}

/** What the roadmap holds for the agent. */
export interface Work {
  /** The ids of what it can do now. */
  readonly tasks: readonly string[];
  /** Chunks are left that wait for other agents. */
  readonly awaited: boolean;
  /** Lines that name the unmet criteria and the next chunk. */
  readonly summary: string;
  /** Changes with a commit outside the vault, or with the state of a chunk or criterion. */
  readonly progress: string;
}

export type Effect =
  | { readonly do: "log"; readonly kind: WatchEventKind; readonly reason: string }
  /** Text for the agent, as a hook's answer. */
  | { readonly do: "say"; readonly text: string }
  | { readonly do: "type"; readonly line: Line }
  | { readonly do: "restart" }
  /** File the question about compactions without commits. */
  | { readonly do: "ask" }
  /** Turn the watch off. */
  | { readonly do: "end" };

/** A decision: the next state, and what to do about it. */
export interface Transition {
  readonly watch: Watch;
  readonly effects: readonly Effect[];
}

const MOST_UNSENT = 20;

export const newWatch = (
  given: Pick<Watch, "agent" | "vault" | "limits"> & Partial<Watch>,
  now: number,
): Watch => ({
  flags: {},
  spent: { since: now, tokens: 0, read: {} },
  run: { began: now },
  health: "idle",
  reason: "",
  restarts: [],
  barren: { compactions: 0 },
  outbox: [],
  ...given,
});

export const transition = (watch: Watch, ...effects: Effect[]): Transition => ({ watch, effects });

/** Makes decisions one after another, each on the state that the last one left. */
export const chain = (watch: Watch, ...decisions: ((watch: Watch) => Transition)[]): Transition =>
  decisions.reduce((done, decide) => {
    const next = decide(done.watch);
    return transition(next.watch, ...done.effects, ...next.effects);
  }, transition(watch));

export const withRun = (watch: Watch, change: Partial<ClientRun>): Watch => ({
  ...watch,
  run: { ...watch.run, ...change },
});

export const log = (kind: WatchEventKind, reason: string): Effect => ({ do: "log", kind, reason });

export const say = (text: string): Effect => ({ do: "say", text });

/** Queues text for the architect. */
export const queueAlert = (watch: Watch, text: string): Watch => ({
  ...watch,
  outbox: [...watch.outbox, `${watch.agent}: ${text}`].slice(-MOST_UNSENT),
});

export const alert = (watch: Watch, text: string, ...effects: Effect[]): Transition =>
  transition(queueAlert(watch, text), ...effects, log("alert", text));

/** The counts, which start afresh with progress. */
export const prodsFor = ({ prods }: Watch, progress = prods?.progress ?? ""): NonNullable<Watch["prods"]> =>
  prods?.progress === progress
    ? prods
    : { progress, reminders: 0, nudges: 0, calls: 0, tasks: prods?.tasks ?? [] };

/** Whether a compaction has been asked for, and is not over. */
export const isCompacting = ({ compaction }: ClientRun): boolean =>
  compaction !== undefined && compaction.phase !== "done";

/** The compaction that is under way, if any. */
export const pendingCompaction = (run: ClientRun): ClientRun["compaction"] =>
  isCompacting(run) ? run.compaction : undefined;

export const waterlineOf = ({ run, limits }: Watch): number =>
  Math.round((windowOf(run) * limits.waterline) / 100);

/** A client that does not say gets the smallest window in use. */
export const windowOf = (run: ClientRun): number => run.window ?? 200_000;

/** Sets every count back to zero, as when the architect has stepped in. */
export const withCountsReset = (watch: Watch): Watch => ({
  ...watch,
  restarts: [],
  prods: undefined,
  halted: undefined,
  model: watch.model && { ...watch.model, expected: watch.model.seen, told: [] },
  barren: { ...watch.barren, compactions: 0 },
});
