import { diagnose, isBusy, isDead, LONG_CALL, type Observation, quietFor } from "./diagnose.ts";
import { applyRemedy, blocked, justTyped, LONGEST_WAIT, type } from "./remedy.ts";
import {
  alert,
  chain,
  log,
  prodsFor,
  type Transition,
  transition,
  type Watch,
  withCountsReset,
  withRun,
} from "./state.ts";
import type { Line } from "./words.ts";

const MOST_NUDGES = 2;

/** Agents that only answer each other, or mail that no hook hands over, must not run up cost all night. */
const MOST_WAKINGS = 20;

/** After a hook, another may yet keep the turn going, or a subagent open a dialog. */
const SETTLE = 500;

/** Time in which the agent could not act does not count towards a stall. */
const resetStallTimer = (watch: Watch, now: number): Watch => withRun(watch, { excused: now });

function checkModel(watch: Watch, { tail }: Observation): Transition {
  const seen = tail?.model;
  if (!seen || seen === watch.model?.seen) return transition(watch);
  const { expected = seen, told = [] } = watch.model ?? {};
  if (seen === expected || told.includes(seen))
    return transition({ ...watch, model: { expected, seen, told } });
  const next = { ...watch, model: { expected, seen, told: [...told, seen] } };
  return alert(next, `Its model has changed from ${expected} to ${seen}. It works on.`);
}

/** Types a line if the box is free, and not again before the last one has had time to act. */
function wake(
  watch: Watch,
  observation: Observation,
  line: Line,
  reason: string,
  change: Partial<Watch> = {},
): Transition {
  if (observation.screen === "draft") return blocked(watch, observation);
  if (observation.screen !== "empty" || justTyped(watch, observation)) return transition(watch);
  return type({ ...watch, ...change }, observation, line, reason);
}

/** How long an agent has to hand off, once a limit is reached. */
const GRACE = 5 * 60_000;

/** A limit acts once, so that the architect can resume past it. */
function checkLimits(watch: Watch, { now }: Observation): Transition {
  const { at = Infinity, tokens = Infinity } = watch.ends ?? {};
  const used = watch.spent?.tokens ?? 0;
  if (watch.stopping || (now < at && used < tokens)) return transition(watch);
  const limit = now >= at ? "Its time was up." : `It had used ${used} tokens, of ${tokens} allowed.`;
  return transition({ ...watch, ends: undefined, stopping: { at: now, deadline: now + GRACE, limit } });
}

function windDown(
  watch: Watch,
  observation: Observation,
  stopping: NonNullable<Watch["stopping"]>,
): Transition {
  const end = (reason: string): Transition => {
    const effects = [log("stop", reason), { do: "end" }] as const;
    return stopping.limit
      ? alert(watch, `The watch has ended. ${stopping.limit} ${reason}`, ...effects)
      : transition(watch, ...effects);
  };
  const busy = isBusy(watch, observation);
  const { heard, pid, pane } = watch.run;
  if (isDead(watch, observation) || !heard || !(pid ?? pane)) return end("No client was at work.");
  if (observation.handedOff && !busy) return end("It handed off.");
  if (observation.now >= stopping.deadline)
    return end(
      observation.handedOff ? "It handed off, and its time ran out." : "It did not hand off in time.",
    );
  if (busy || stopping.told) return transition(watch);
  if (!pane) return end("It is idle and not in tmux, so it could not be given notice.");
  return wake(watch, observation, "stop", "The watch is ending.", { stopping: { ...stopping, told: true } });
}

/** New work wakes an idle agent soon. Work that it knew of when it stopped wakes it only after a long while. */
function wakeForWork(watch: Watch, observation: Observation): Transition {
  const { work, now } = observation;
  if (!work || work.tasks.length === 0) return transition(watch);
  const prods = prodsFor(watch, work.progress);
  const fresh = work.tasks.find((task) => !prods.tasks.includes(task));
  const { run, limits } = watch;
  const conversing =
    observation.tail?.turn === "interrupted" || (run.user && now - run.user.at < limits.stall);
  const quiet = Math.min(quietFor(watch, observation), now - (run.typed ?? 0));
  const patience = fresh && !conversing ? limits.backoff : limits.stall * (run.awaiting ? LONG_CALL : 1);
  if (quiet < patience || prods.nudges > MOST_NUDGES) return transition(watch);
  const reason = `It is idle, though work is ready: ${fresh ?? work.tasks[0] ?? ""}.`;
  const counted = { ...prods, tasks: work.tasks, nudges: prods.nudges + 1 };
  if (prods.nudges < MOST_NUDGES && run.pane)
    return wake(watch, observation, "work", reason, { prods: counted });
  return alert({ ...watch, prods: { ...counted, nudges: MOST_NUDGES + 1 } }, reason, log("stall", reason));
}

function wakeForMail(watch: Watch, observation: Observation): Transition {
  const prods = prodsFor(watch, observation.work?.progress);
  if (prods.calls >= MOST_WAKINGS && observation.now - (watch.run.typed ?? 0) < LONGEST_WAIT)
    return transition(watch);
  const counted = { prods: { ...prods, calls: prods.calls + 1 } };
  const woken = wake(watch, observation, "mail", "A message or an answer waits.", counted);
  if (woken.watch.prods !== counted.prods || counted.prods.calls !== MOST_WAKINGS) return woken;
  const text = `Mail has woken it ${MOST_WAKINGS} times with no commit and nothing finished, and now does so twice an hour.`;
  return alert(woken.watch, text, ...woken.effects);
}

function compact(watch: Watch, observation: Observation): Transition {
  if (watch.run.pane) return wake(watch, observation, "compact", "It asked to be compacted.");
  const reason = "It has handed off, and is not in tmux. Type /compact for it.";
  const next = { ...watch, reason };
  return watch.trouble?.ailment === "compaction-overdue"
    ? transition(next)
    : alert({ ...next, trouble: { ailment: "compaction-overdue", tries: 0, at: observation.now } }, reason);
}

function idle(watch: Watch, observation: Observation): Transition {
  const { halted, run } = watch;
  if (
    halted &&
    (halted.question === undefined || (observation.openQuestions?.includes(halted.question) ?? true))
  )
    return transition({ ...watch, reason: "It waits for the architect's answer." });
  if (run.heard === undefined || observation.now - run.heard < SETTLE) return transition(watch);
  if (halted) return wake(watch, observation, "mail", "The architect has answered.", withCountsReset(watch));
  if (run.compaction?.phase === "asked") return compact(watch, observation);
  if (run.compaction?.phase === "done") return wake(watch, observation, "wake", "The compaction is over.");
  return observation.mail ? wakeForMail(watch, observation) : wakeForWork(watch, observation);
}

function judge(watch: Watch, observation: Observation): Transition {
  if (watch.stopping) return windDown(watch, observation, watch.stopping);
  if (observation.screen === "dialog" && !isDead(watch, observation)) return blocked(watch, observation);
  const diagnosis = diagnose(watch, observation);
  const busy = isBusy(watch, observation);
  // An agent with a full context can still be woken for mail.
  if (diagnosis && !(diagnosis.ailment === "compaction-overdue" && observation.mail))
    return applyRemedy(watch, observation, diagnosis);
  const { model } = watch;
  const well: Watch =
    model && model.seen !== model.expected
      ? { ...watch, health: "model-changed", reason: `It runs on ${model.seen}, not ${model.expected}.` }
      : { ...watch, health: busy ? "working" : "idle", reason: "" };
  return busy ? transition(well) : idle(well, observation);
}

function unblock(watch: Watch, { screen, now }: Observation): Transition {
  if (!watch.blocked || screen === watch.blocked.by) return transition(watch);
  const next = resetStallTimer({ ...watch, blocked: undefined }, now);
  return watch.blocked.told
    ? transition(next, log("recovery", `The ${watch.blocked.by} is gone.`))
    : transition(next);
}

/** Decides on what one tick of the watchdog sees. */
export function onTick(watch: Watch, seen: Observation): Transition {
  // Outside tmux the screen cannot be read, so only a hook shows that a dialog is open.
  const unseen = !watch.run.pane && watch.run.dialog && isBusy(watch, seen);
  const observation: Observation = unseen ? { ...seen, screen: "dialog" } : seen;
  return chain(
    observation.slept ? resetStallTimer(watch, observation.now) : watch,
    (next) => unblock(next, observation),
    (next) => checkModel(next, observation),
    (next) => checkLimits(next, observation),
    (next) => judge(next, observation),
  );
}
