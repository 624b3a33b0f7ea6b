import type { Screen, TranscriptTail } from "../../clients/client.ts";
import { brief, span } from "../../scripture/phrases.ts";
import { isCompacting, type TroubleKind, type Watch, type Work } from "./state.ts";
import type { Line } from "./words.ts";

/** What a tick sees from outside. */
export interface Observation {
  readonly now: number;
  /** The machine slept since the last tick. */
  readonly slept?: boolean;
  /** Undefined where no client is known. */
  readonly alive?: boolean;
  readonly screen: Screen;
  readonly tail?: TranscriptTail;
  /** The rest is looked up only now and then, when the agent is idle. */
  readonly work?: Work;
  readonly mail?: boolean;
  readonly openQuestions?: readonly string[];
  readonly handedOff?: boolean;
}

export interface Diagnosis {
  readonly ailment: TroubleKind;
  readonly reason: string;
  /** What to type, and how often, before a restart. */
  readonly remedy?: { readonly line: Line; readonly tries: number; readonly wait?: number };
  /** The architect is told once this many tries have failed. */
  readonly tellAfter: number;
  /** Where a restart would not help, or would lose work. */
  readonly noRestart?: boolean;
}

/** A tool call may take this many times the stall limit before the architect hears of it. It is never ended. */
export const LONG_CALL = 8;

/** Hooks miss interruptions and pauses, so of the last hook and the transcript, the more recent one decides. */
export function isBusy({ run, launch }: Watch, { tail }: Observation): boolean {
  if (run.compaction?.phase === "sent") return true;
  if (tail && tail.at > (run.turn?.at ?? 0)) return tail.turn === "open" || tail.turn === "tool";
  // A client that the watch started has its first prompt to answer.
  return run.turn?.busy ?? (launch !== undefined && !run.answered);
}

/** The time since the client last showed any activity. */
export const quietFor = ({ run }: Watch, { now, tail }: Observation): number =>
  now - Math.max(run.began, run.heard ?? 0, run.excused ?? 0, tail?.modified ?? 0);

/** The API error that ended the last turn, as a hook told it or as the transcript does. */
export const lastError = ({ run }: Watch, { tail }: Observation): Watch["run"]["error"] =>
  run.error ??
  (tail?.error && tail.at > (run.turn?.at ?? 0)
    ? { ...tail.error, text: brief(tail.error.text) }
    : undefined);

function apiError(watch: Watch, observation: Observation): Diagnosis | undefined {
  const { run } = watch;
  const failure = lastError(watch, observation);
  if (!failure) return undefined;
  const { kind, text } = failure;
  const line = isCompacting(run) ? "compact" : "retry";
  const retrying = { remedy: { line, tries: Infinity }, tellAfter: 3 } as const;
  if (kind === "rate_limit")
    return { ailment: "usage-limit", reason: `A usage limit stopped it. ${text}`, ...retrying };
  const error = { ailment: "api-error", reason: `An API error stopped it. ${text}` } as const;
  if (kind === "account") return { ...error, ...retrying, tellAfter: 0 };
  if (kind === "server") return { ...error, ...retrying };
  // The request itself may be at fault, and then only a fresh context helps.
  return line === "compact" ? undefined : { ...error, remedy: { line, tries: 5 }, tellAfter: 3 };
}

function failedCompaction(watch: Watch, observation: Observation): Diagnosis | undefined {
  const { run, limits } = watch;
  const { phase, at = 0 } = run.compaction ?? {};
  const refused = observation.tail?.turn === "command" && observation.tail.at > at;
  const lost = phase === "sent" && (refused || quietFor(watch, observation) > limits.stall);
  if (phase !== "failed" && !lost) return undefined;
  const reason = `The compaction failed. ${run.error?.text ?? "The client did not carry it out."}`;
  return { ailment: "compaction-failed", reason, remedy: { line: "compact", tries: 3 }, tellAfter: 2 };
}

/** An agent at work may finish its step, unless it is far past the waterline or has itself asked to compact. */
function overdueCompaction(watch: Watch, observation: Observation): Diagnosis | undefined {
  const { warned, compaction, pane } = watch.run;
  const { stall } = watch.limits;
  const due = isBusy(watch, observation)
    ? observation.tail?.turn !== "tool" && (compaction ? compaction.phase === "asked" : warned?.times === 2)
    : !compaction;
  const late = observation.now - ((compaction ?? warned)?.at ?? observation.now);
  if (!due || late < stall || !pane || watch.halted) return undefined;
  return {
    ailment: "compaction-overdue",
    reason: `Its compaction has been due for ${span(late)}.`,
    remedy: { line: "overdue", tries: 2, wait: stall },
    tellAfter: 1,
    noRestart: true,
  };
}

function silence(watch: Watch, observation: Observation): Diagnosis | undefined {
  const { run, limits, launch } = watch;
  const quiet = quietFor(watch, observation);
  if (launch && !run.answered && !observation.tail?.model) {
    if (quiet < limits.stall / 3) return undefined;
    const reason = `It started ${span(observation.now - run.began)} ago, and has never answered.`;
    const remedy = { line: "start", tries: 1, wait: limits.stall / 3 } as const;
    return { ailment: "unanswered", reason, remedy, tellAfter: 0 };
  }
  if (!isBusy(watch, observation) || quiet < limits.stall) return undefined;
  if (observation.tail?.turn === "tool") {
    const reason = `One tool call has run for ${span(quiet)}.`;
    return quiet < LONG_CALL * limits.stall
      ? undefined
      : { ailment: "silent", reason, tellAfter: 0, noRestart: true };
  }
  const reason = `Nothing has happened in its turn for ${span(quiet)}.`;
  return { ailment: "silent", reason, remedy: { line: "retry", tries: 1, wait: limits.stall }, tellAfter: 1 };
}

export const isDead = ({ run }: Watch, { alive }: Observation): boolean => !(alive ?? !run.ended);

/** What is wrong, if anything. Of several troubles it gives the most serious. */
export function diagnose(watch: Watch, observation: Observation): Diagnosis | undefined {
  if (isDead(watch, observation))
    return { ailment: "dead", reason: "The client's process is gone.", tellAfter: 1 };
  return (
    apiError(watch, observation) ??
    failedCompaction(watch, observation) ??
    silence(watch, observation) ??
    overdueCompaction(watch, observation)
  );
}
