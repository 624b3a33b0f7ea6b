import { type EventOf, type HookEvent, isUserPrompt } from "../../clients/events.ts";
import { brief } from "../../scripture/phrases.ts";
import { guard, pass, reasonToPass } from "./guard.ts";
import {
  alert,
  chain,
  isCompacting,
  log,
  type Pane,
  pendingCompaction,
  say,
  type Transition,
  transition,
  type Watch,
  waterlineOf,
  windowOf,
  withCountsReset,
  withRun,
  type Work,
} from "./state.ts";
import { diedText, HALT_TEXT, NO_COMMIT_TITLE, OVERDUE_TEXT, STOP_TEXT, waterlineText } from "./words.ts";

/** A hook event, with what was looked up for it. */
export interface EnrichedEvent {
  readonly event: HookEvent;
  readonly now: number;
  /** The client that ran the hook. */
  readonly pid?: number;
  readonly pane?: Pane;
  readonly questionTool?: string;
  readonly tokens?: number;
  /** On a stop, unless it passes anyway. */
  readonly work?: Work;
  /** After a compaction: the last commit outside the vault. */
  readonly commit?: string;
}

const MOST_COMPACTIONS_WITHOUT_COMMIT = 2;

const turn = (watch: Watch, busy: boolean, at: number): Watch => withRun(watch, { turn: { busy, at } });

/** The model has answered, which ends every kind of trouble except a full context. */
function answered(given: Watch): Transition {
  const compaction = pendingCompaction(given.run);
  const watch = withRun(given, { answered: true, error: undefined, dialog: undefined, compaction });
  return watch.trouble && !watch.trouble.ailment.startsWith("compaction")
    ? transition({ ...watch, trouble: undefined }, log("recovery", "It answers again."))
    : transition(watch);
}

/** Once at the waterline, and once more a third of the way from there to a full window. */
function waterline(watch: Watch, { tokens, now }: EnrichedEvent): Transition {
  if (tokens === undefined) return transition(watch);
  const { run } = watch;
  const line = waterlineOf(watch);
  // The context shrank: the conversation was rewound, or compacted without a hook event.
  if (tokens < line / 2) return transition(withRun(watch, { warned: undefined }));
  const times = tokens >= line + (windowOf(run) - line) / 3 ? 2 : tokens >= line ? 1 : 0;
  if (times <= (run.warned?.times ?? 0) || (run.compaction && times < 2) || watch.stopping || watch.halted)
    return transition(watch);
  const percent = Math.round((100 * tokens) / windowOf(run));
  return transition(
    withRun(watch, { warned: { times, at: now } }),
    log("waterline", `The context is ${percent}% full, at ${tokens} tokens.`),
    say(waterlineText(percent, times > 1)),
  );
}

/** What the agent must hear once, in mid-turn. */
function notices(watch: Watch): Transition {
  const { stopping, halted } = watch;
  if (stopping && !stopping.told)
    return transition({ ...watch, stopping: { ...stopping, told: true } }, say(STOP_TEXT));
  if (halted && !halted.told)
    return transition({ ...watch, halted: { ...halted, told: true } }, say(HALT_TEXT));
  return watch.run.overdue
    ? transition(withRun(watch, { overdue: undefined }), say(OVERDUE_TEXT))
    : transition(watch);
}

function toolUsed(watch: Watch, input: EnrichedEvent): Transition {
  const { user } = watch.run;
  const change = { reminded: false, user: user && { ...user, tools: user.tools + 1 } };
  const busy = turn(withRun(watch, change), true, input.now);
  return chain(busy, answered, notices, (next) => waterline(next, input));
}

function stopped(watch: Watch, input: EnrichedEvent, awaiting: boolean): Transition {
  const reason = reasonToPass(watch, input.now);
  const decided = chain(watch, answered, (next) => {
    if (reason || !input.work) return pass(next, reason ?? "The roadmap could not be read.");
    const guarded = guard(next, input.work, input.questionTool);
    const full = waterline(guarded.watch, input);
    return guarded.watch.run.reminded && full.effects.length > 0 ? full : guarded;
  });
  const held = decided.effects.some((effect) => effect.do === "say");
  return { ...decided, watch: turn(withRun(decided.watch, { awaiting }), held, input.now) };
}

function prompted(watch: Watch, event: EventOf<"prompt">, now: number): Transition {
  const compaction = pendingCompaction(watch.run);
  const next = withRun(turn(watch, true, now), { error: undefined, dialog: undefined, compaction });
  if (!isUserPrompt(event)) return transition(next);
  return transition(withRun(withCountsReset(next), { user: { at: now, tools: 0 }, reminded: false }));
}

function failed(watch: Watch, event: EventOf<"api-error">, now: number): Transition {
  const { compaction } = watch.run;
  const sent = compaction?.phase === "sent";
  // The summariser fails under a subagent's id. Any other subagent's failure is for the agent to deal with.
  if (event.subagent && !sent) return transition(watch);
  return transition(
    withRun(turn(watch, false, now), {
      error: { kind: event.error, text: brief(event.text) },
      compaction: sent ? { phase: "failed", at: now } : compaction,
    }),
  );
}

const emptied = (watch: Watch, now: number): Watch =>
  withRun(watch, {
    emptied: now,
    warned: undefined,
    overdue: undefined,
    compaction: undefined,
    error: undefined,
  });

/** The /compact that it asked for may be typed by the user, too. */
function compacting(watch: Watch, automatic: boolean, now: number): Transition {
  const awaited = !automatic && isCompacting(watch.run);
  return transition(
    awaited ? withRun(watch, { compaction: { phase: "sent", at: now }, error: undefined }) : watch,
  );
}

function compacted(watch: Watch, automatic: boolean, { now, commit }: EnrichedEvent): Transition {
  const asked = watch.run.compaction !== undefined;
  const compactions = commit === watch.barren.commit ? watch.barren.compactions + 1 : 0;
  const next = withRun(
    turn({ ...emptied(watch, now), trouble: undefined, barren: { commit, compactions } }, automatic, now),
    { compacted: now, compaction: asked && !automatic ? { phase: "done", at: now } : undefined },
  );
  const by = automatic ? "by the client itself" : asked ? "at its own request" : "at the user's request";
  const effects = [
    ...(watch.trouble ? [log("recovery", "The compaction went through.")] : []),
    log("compaction", `Compacted ${by}.`),
  ];
  if (compactions < MOST_COMPACTIONS_WITHOUT_COMMIT || watch.halted) return transition(next, ...effects);
  const text = `It has ${NO_COMMIT_TITLE}, and is stopped until you answer its question or speak to it.`;
  return alert({ ...next, halted: {} }, text, ...effects, { do: "ask" });
}

function started(watch: Watch, { context }: EventOf<"start">, now: number): Transition {
  if (context === "compacted") return transition(watch);
  const { died } = watch.run;
  const next = withRun(context === "resumed" ? watch : emptied(watch, now), { died: undefined });
  return died ? transition(next, say(diedText(died))) : transition(next);
}

function ended(watch: Watch, { cause }: EventOf<"end">): Transition {
  if (cause === "replaced") return transition(watch);
  if (cause === "quit") return transition(watch, log("stop", "The user left the client."), { do: "end" });
  return transition(withRun(watch, { ended: true }));
}

function dialogOpened(watch: Watch, event: EventOf<"dialog">, now: number): Transition {
  const { question, tool = "a tool" } = event;
  const dialog = question
    ? `It asks you: ${brief(question, 300)}`
    : `It needs your permission to use ${tool}.`;
  return transition(withRun(event.subagent ? watch : turn(watch, true, now), { dialog, answered: true }));
}

function handle(watch: Watch, input: EnrichedEvent): Transition {
  const { event, now } = input;
  switch (event.kind) {
    case "start":
      return started(watch, event, now);
    case "prompt":
      return prompted(watch, event, now);
    case "after-tool":
      return toolUsed(watch, input);
    case "dialog":
      return dialogOpened(watch, event, now);
    case "stop":
      return stopped(watch, input, event.hasBackgroundWork);
    case "api-error":
      return failed(watch, event, now);
    case "before-compaction":
      return compacting(watch, event.automatic, now);
    case "after-compaction":
      return compacted(watch, event.automatic, input);
    case "end":
      return ended(watch, event);
    default:
      return transition(watch);
  }
}

/** Decides on a hook event of the agent's own client. */
export function onEvent(given: Watch, input: EnrichedEvent): Transition {
  const { event, now } = input;
  const { run } = given;
  const replaced = run.pid !== undefined && input.pid !== undefined && run.pid !== input.pid;
  const watch = withRun(replaced ? { ...given, run: { began: now, died: run.died } } : given, {
    heard: now,
    ended: false,
    pid: input.pid ?? run.pid,
    pane: input.pane ?? (replaced ? undefined : run.pane),
  });
  if (event.subagent)
    return event.kind === "api-error" || event.kind === "dialog" ? handle(watch, input) : transition(watch);
  const { transcript = run.transcript, window = run.window } = event;
  return handle(withRun(watch, { transcript, window }), input);
}
