import { count } from "../../scripture/phrases.ts";
import { type Diagnosis, isBusy, type Observation } from "./diagnose.ts";
import { alert, chain, log, type Transition, transition, type Watch, withRun } from "./state.ts";
import type { Line } from "./words.ts";

const MOST_RESTARTS = 3;
const RESTARTS_COUNT_FOR = 6 * 3_600_000;
export const LONGEST_WAIT = 30 * 60_000;

/** While the client starts or redraws, it shows no input box either. */
const REDRAW_TIME = 3000;

const backoff = ({ limits }: Watch, tries: number): number =>
  Math.min(limits.backoff * 2 ** tries, Math.max(limits.backoff, LONGEST_WAIT));

/** Only the architect may clear a dialog or a draft. They are told once, if it stays. */
export function blocked(watch: Watch, { now, screen }: Observation): Transition {
  // The client may show a usage limit as a menu.
  const { dialog, error } = watch.run;
  const reason =
    screen === "draft"
      ? "A draft is in its input box, so nothing can be typed. Send it or clear it."
      : `A dialog is open, or its pane is scrolled. ${dialog ?? error?.text ?? ""}`.trim();
  const { since = now, told = false } = watch.blocked ?? {};
  const due = !told && now - since >= Math.max(REDRAW_TIME, watch.limits.backoff);
  const health = screen === "draft" ? "draft" : "dialog";
  const next: Watch = { ...watch, health, reason, blocked: { by: health, since, told: told || due } };
  return due ? alert(next, reason, log("stall", reason)) : transition(next);
}

/** Whether the client may not have taken the last typed line yet. A loaded machine is slow to run the hook that confirms it. */
export const justTyped = ({ run: { typed = 0, heard = 0 } }: Watch, { now }: Observation): boolean =>
  typed > heard && now - typed < 30_000;

/** The only function that asks for typing. The caller makes sure that the input box is empty. */
export function type(watch: Watch, { now }: Observation, line: Line, reason: string): Transition {
  const compaction = line === "compact" ? ({ phase: "sent", at: now } as const) : watch.run.compaction;
  const error = line === "compact" ? undefined : watch.run.error;
  // A client that does not wake then counts as silent, and is not typed at all night.
  const turn = line === "wake" ? { busy: true, at: now } : watch.run.turn;
  const next = withRun(watch, { typed: now, compaction, error, turn, user: undefined });
  return transition(next, log("nudge", reason), { do: "type", line });
}

/** A dialog may open at any moment of a live turn, so the next hook tells the agent, and nothing is typed. */
const apply = (watch: Watch, observation: Observation, line: Line, reason: string): Transition =>
  line === "overdue" && isBusy(watch, observation)
    ? transition(withRun(watch, { overdue: true }), log("nudge", reason))
    : type(watch, observation, line, reason);

function tell(watch: Watch, text: string): Transition {
  const { trouble } = watch;
  return !trouble || trouble.told
    ? transition(watch)
    : alert({ ...watch, trouble: { ...trouble, told: true } }, text);
}

function restart(watch: Watch, { now }: Observation, { ailment, reason }: Diagnosis): Transition {
  const recent = watch.restarts.filter((at) => now - at < RESTARTS_COUNT_FOR);
  const { at = now, tries = 0, givenUp } = watch.trouble ?? {};
  if (givenUp) return transition(watch);
  if (recent.length >= MOST_RESTARTS) {
    const trouble = { ailment, at, tries, told: true, givenUp: true };
    const mend = `To try again: nw-kb watch resume ${watch.agent}`;
    return alert({ ...watch, trouble }, `${reason} ${count(recent.length, "restart")} did not help. ${mend}`);
  }
  if (now - at < backoff(watch, recent.length)) return transition(watch);
  const text = `Restart ${recent.length + 1} of ${MOST_RESTARTS}. ${reason}`;
  const run = { began: now, died: reason, pane: watch.run.pane };
  const trouble = { ailment: "unanswered", at: now, tries: 0 } as const;
  const halted = watch.halted && { ...watch.halted, told: false };
  const next = { ...watch, run, trouble, halted, restarts: [...recent, now] };
  return alert(next, text, log("restart", text), { do: "restart" });
}

function escalate(watch: Watch, observation: Observation, diagnosis: Diagnosis): Transition {
  const { trouble } = watch;
  const { ailment, reason, remedy, tellAfter, noRestart } = diagnosis;
  if (!trouble) return transition(watch);
  const canRestart = watch.launch !== undefined && !noRestart;
  const { tries, at } = trouble;
  const wait = (tries > 0 && remedy?.wait) || backoff(watch, tries);
  if (ailment !== "dead" && observation.screen === "draft" && !noRestart) return blocked(watch, observation);
  if (remedy && (observation.now - at < wait || justTyped(watch, observation)))
    return tellAfter === 0 ? tell(watch, reason) : transition(watch);
  if (!remedy || tries >= remedy.tries || observation.screen !== "empty")
    return canRestart ? restart(watch, observation, diagnosis) : tell(watch, reason);
  return chain(
    { ...watch, trouble: { ...trouble, tries: tries + 1, at: observation.now } },
    (next) => (tries >= tellAfter ? tell(next, `${reason} The watch keeps trying.`) : transition(next)),
    (next) => apply(next, observation, remedy.line, `Try ${tries + 1}. ${reason}`),
  );
}

/** Waits, types, tells the architect and restarts, in that order, each a bounded number of times. */
export function applyRemedy(watch: Watch, observation: Observation, diagnosis: Diagnosis): Transition {
  const { ailment, reason } = diagnosis;
  const troubled: Watch = { ...watch, health: ailment, reason };
  if (watch.trouble?.ailment === ailment) return escalate(troubled, observation, diagnosis);
  return chain(
    { ...troubled, trouble: { ailment, tries: 0, at: observation.now } },
    (next) => transition(next, log("stall", reason)),
    (next) => escalate(next, observation, diagnosis),
  );
}
