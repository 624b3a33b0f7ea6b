import {
  isCompacting,
  log,
  prodsFor,
  say,
  type Transition,
  transition,
  type Watch,
  withRun,
  type Work,
} from "./state.ts";
import { AWAIT_TEXT, reminderText } from "./words.ts";

/** A turn that is shorter than this, in time and in tool calls, is a conversation. */
const CONVERSATION = { time: 5 * 60_000, tools: 5 };

/** An agent that answers each reminder with an idle tool call must not be held for ever. */
const MOST_REMINDERS = 3;

/** Why a stop passes whatever the roadmap says. */
export function reasonToPass({ run, halted, stopping }: Watch, now: number): string | undefined {
  if (stopping) return "The watch is ending.";
  if (halted) return "It waits for the architect's answer.";
  // Outside tmux nothing would wake the agent, so a request to compact lets it stop only until it works on.
  if (isCompacting(run) && (run.pane ?? now - (run.compaction?.at ?? 0) < CONVERSATION.time))
    return "It asked to be compacted.";
  if (run.user && now - run.user.at < CONVERSATION.time && run.user.tools < CONVERSATION.tools)
    return "The user has just spoken.";
  return run.reminded ? "The last reminder led to no work." : undefined;
}

export const pass = (watch: Watch, reason: string): Transition => transition(watch, log("pass", reason));

/** Holds back a stop, or lets it through. */
export function guard(watch: Watch, work: Work, questionTool?: string): Transition {
  const prods = { ...prodsFor(watch, work.progress), tasks: work.tasks };
  const [task] = work.tasks;
  if (!task && !work.awaited) return pass({ ...watch, prods }, "No work is ready.");
  if (prods.reminders >= MOST_REMINDERS)
    return pass({ ...watch, prods }, `${MOST_REMINDERS} reminders led to no commit and finished nothing.`);
  return transition(
    withRun({ ...watch, prods: { ...prods, reminders: prods.reminders + 1 } }, { reminded: true }),
    log("guard", task ? `Work is left: ${task}.` : "Chunks wait for other agents."),
    say(task ? reminderText(work.summary, questionTool) : AWAIT_TEXT),
  );
}
