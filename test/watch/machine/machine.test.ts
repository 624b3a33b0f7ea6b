import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readEvent } from "../../../src/clients/claude/hooks.ts";
import { onEvent } from "../../../src/watch/machine/events.ts";
import { newWatch } from "../../../src/watch/machine/state.ts";
import { onTick } from "../../../src/watch/machine/tick.ts";
import { LINES } from "../../../src/watch/machine/words.ts";

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
const limits = { waterline: 60, backoff: 30 * SECOND, stall: 15 * MINUTE };
const WORK = { tasks: ["chunk-a"], awaited: false, summary: "", progress: "one" };
const NO_WORK = { ...WORK, tasks: [] };

/** Moves of a story. */
const hook = (name, event = {}, facts = {}) => ({ event: { hook_event_name: name, ...event }, facts });
const user = hook("UserPromptSubmit", { prompt: "Please go on." });
const nudged = hook("UserPromptSubmit", { prompt: LINES.work });
const tool = (tokens, event) => hook("PostToolUse", event, { tokens });
const stop = (work = WORK, tokens) => hook("Stop", {}, { work, tokens });
const failure = (error, event) => hook("StopFailure", { error, ...event });
const compacted = (commit, trigger = "manual") => hook("PostCompact", { trigger }, { commit });
const wait = (time, observation = {}) => ({ time, observation });
const asks = { change: (watch, at) => ({ run: { ...watch.run, compaction: { phase: "asked", at } } }) };
const ending = { change: (_, at) => ({ stopping: { at, deadline: at + 5 * MINUTE } }) };
const outsideTmux = { change: ({ run }) => ({ run: { ...run, pane: undefined } }) };
const adopted = { change: () => ({ launch: undefined }) };
const times = (count, ...moves) => Array(count).fill(moves).flat();
const idle = [tool(), stop(NO_WORK)];

/** What the watch does in a story, a word for each effect, with ticks ten seconds apart. */
function play(moves) {
  let now = HOUR;
  let watch = newWatch(
    { agent: "ada", vault: "", limits, launch: [], barren: { commit: "a", compactions: 0 } },
    now,
  );
  const done = [];
  const take = (decided) => {
    watch = JSON.parse(JSON.stringify(decided.watch));
    done.push(...decided.effects.map((effect) => ({ ...effect, at: now })));
  };
  const hasEnded = () => done.some((effect) => effect.do === "end");
  for (const { event, facts, time, observation, change } of moves) {
    now += 1;
    if (change) watch = { ...watch, ...change(watch, now) };
    const payload = { context_window: { context_window_size: 1000 }, ...event };
    if (event) take(onEvent(watch, { pane: { id: "%1" }, event: readEvent(payload), ...facts, now }));
    const tail = observation?.tail && { at: now, modified: now, ...observation.tail };
    for (const end = now + time; now < end && !hasEnded();) {
      now += observation.slept ? time : 10 * SECOND;
      take(onTick(watch, { now, alive: true, screen: "empty", ...observation, tail }));
    }
  }
  const words = done.flatMap((effect) =>
    effect.do === "type" ? `type:${effect.line}` : effect.do === "ask" ? "ask" : (effect.kind ?? []),
  );
  return { watch, done, words: words.filter((word) => word !== "nudge").join(" ") };
}

const table = (cases) => test.each(cases)("%s", (_, moves, words) => expect(play(moves).words).toBe(words));

describe("the stop guard", () =>
  table([
    ["holds a stop with work left", [tool(), stop()], "guard"],
    ["passes when the user has just spoken", [user, tool(), stop()], "pass"],
    ["holds after many tool calls for the user", [user, ...times(5, tool()), stop()], "guard"],
    ["holds long after the user spoke", [user, tool(), wait(6 * MINUTE), stop()], "guard"],
    ["takes no nudge for the user", [nudged, stop()], "guard"],
    ["passes with no work ready", idle, "pass"],
    ["offers to wait for other agents", [stop({ ...NO_WORK, awaited: true })], "guard"],
    ["passes when a reminder led to no work", times(3, stop()), "guard pass pass"],
    ["gives up on work that leads nowhere", times(5, tool(), stop()), "guard guard guard pass pass"],
    [
      "holds again after progress",
      [...times(4, tool(), stop()), tool(), stop({ ...WORK, progress: "two" })],
      "guard guard guard pass guard",
    ],
    ["passes for a compaction", [tool(), asks, stop()], "pass"],
    ["puts the waterline before the work", [stop(WORK, 700), stop(WORK, 700)], "waterline pass"],
  ]));

describe("the waterline", () =>
  table([
    ["is silent below", [tool(599)], ""],
    ["tells once", [tool(600), tool(650), tool(700)], "waterline"],
    ["tells again far past it", [tool(600), tool(740), tool(900)], "waterline waterline"],
    ["tells anew after a rewind", [tool(600), tool(100), tool(600)], "waterline waterline"],
    ["is not a subagent's affair", [tool(900, { agent_id: "sub" })], ""],
    [
      "tells anew after a compaction",
      [tool(600), compacted("b"), tool(600)],
      "waterline compaction waterline",
    ],
    [
      "compacts when the turn ends, then wakes",
      [tool(), asks, wait(MINUTE), stop(), wait(MINUTE), compacted("b"), wait(SECOND), nudged, wait(MINUTE)],
      "pass type:compact compaction type:wake",
    ],
    [
      "wakes once, though the prompt's hook is lost",
      [...idle, asks, compacted("b"), wait(SECOND), stop(NO_WORK), wait(HOUR)],
      "pass compaction type:wake pass",
    ],
    [
      "restarts a client that does not wake",
      [...idle, asks, compacted("b"), wait(33 * MINUTE)],
      "pass compaction type:wake stall type:retry restart alert",
    ],
    ["asks the architect to compact outside tmux", [...idle, asks, outsideTmux, wait(HOUR)], "pass alert"],
    [
      "sees the user's /compact fail",
      [
        ...idle,
        asks,
        hook("PreCompact", { trigger: "manual" }),
        failure("unknown", { agent_id: "sub" }),
        wait(SECOND),
      ],
      "pass stall",
    ],
    [
      "leaves the client's own compaction alone",
      [tool(), asks, compacted("b", "auto"), wait(MINUTE)],
      "compaction",
    ],
    [
      "stops after two compactions with no commit",
      [tool(), compacted("a"), asks, compacted("a"), wait(HOUR, { work: WORK }), stop()],
      "compaction compaction ask alert pass",
    ],
    [
      "counts afresh from a commit",
      ["a", "b", "b"].map((id) => compacted(id)),
      "compaction compaction compaction",
    ],
  ]));

describe("the watchdog", () =>
  table([
    ["is quiet over an agent with nothing to do", [...idle, wait(8 * HOUR, { work: NO_WORK })], "pass"],
    ["takes a long test run for work", [tool(), wait(110 * MINUTE, { tail: { turn: "tool" } })], ""],
    [
      "takes one in the background for work, too",
      [
        ...times(2, hook("Stop", { background_tasks: [{}] }, { work: WORK })),
        wait(110 * MINUTE, { work: WORK }),
      ],
      "guard pass",
    ],
    ["only tells of an endless one", [tool(), wait(8 * HOUR, { tail: { turn: "tool" } })], "stall alert"],
    ["takes no sleep for silence", [tool(), wait(8 * HOUR, { slept: true }), wait(MINUTE)], ""],
    [
      "takes no interruption for silence",
      [tool(), wait(HOUR, { tail: { turn: "interrupted", at: 2 * HOUR } })],
      "",
    ],
    ["nudges a silent turn, then restarts", [tool(), wait(33 * MINUTE)], "stall type:retry restart alert"],
    ["tells of a client that never answers", [wait(11 * MINUTE)], "stall alert type:start restart alert"],
    [
      "restarts three times, then gives up",
      [tool(), wait(8 * HOUR, { alive: false })],
      "stall restart alert stall restart alert stall restart alert stall alert",
    ],
    ["never restarts the user's own client", [adopted, tool(), wait(HOUR, { alive: false })], "stall alert"],
    ["ends when the user leaves", [hook("SessionEnd", { reason: "prompt_input_exit" })], "stop"],
    [
      "tells of a dialog once",
      [tool(), wait(HOUR, { screen: "dialog" }), wait(MINUTE)],
      "stall alert recovery",
    ],
    [
      "tells of a dialog outside tmux",
      [hook("PermissionRequest"), outsideTmux, wait(HOUR, { screen: "none" }), tool(), wait(MINUTE)],
      "stall alert recovery",
    ],
    ["minds no draft while it has nothing to type", [...idle, wait(HOUR, { screen: "draft" })], "pass"],
    [
      "waits for a draft to go",
      [...idle, asks, wait(HOUR, { screen: "draft" }), wait(MINUTE)],
      "pass stall alert recovery type:compact",
    ],
    [
      "tells of a draft that follows a dialog",
      [...idle, asks, wait(HOUR, { screen: "dialog" }), wait(HOUR, { screen: "draft" })],
      "pass stall alert recovery stall alert",
    ],
    ["leaves a starting client alone", [hook("SessionStart"), wait(MINUTE, { work: WORK })], ""],
    ["wakes for mail", [...idle, wait(20 * SECOND, { mail: true })], "pass type:mail"],
    ["wakes for new work", [...idle, wait(MINUTE, { work: WORK })], "pass type:work"],
    ["leaves a conversation alone", [user, stop(), wait(14 * MINUTE, { work: WORK })], "pass"],
    [
      "nudges twice over work that is left, then tells",
      [stop(), stop(), wait(8 * HOUR, { work: WORK })],
      "guard pass type:work type:work stall alert",
    ],
    ["tells at once of a bad key", [failure("authentication_failed"), wait(SECOND)], "stall alert"],
    ["ignores a subagent's error", [tool(), failure("rate_limit", { agent_id: "sub" }), wait(MINUTE)], ""],
    [
      "tries a failed compaction again",
      [...idle, asks, wait(SECOND), failure("unknown", { agent_id: "sub" }), wait(MINUTE), compacted("b")],
      "pass type:compact stall type:compact recovery compaction",
    ],
    [
      "chases an overdue compaction",
      [tool(600), stop(NO_WORK), wait(8 * HOUR)],
      "waterline pass stall type:overdue alert type:overdue",
    ],
    [
      "tells once of another model",
      [
        tool(),
        ...["big", "small", "big", "small"].map((model) => wait(MINUTE, { tail: { turn: "open", model } })),
      ],
      "alert",
    ],
    [
      "gives notice, and ends on the handoff",
      [...idle, ending, wait(MINUTE), wait(SECOND, { handedOff: true })],
      "pass type:stop stop",
    ],
    ["ends when the time is up", [tool(), ending, wait(HOUR)], "stop"],
  ]));

test("a usage limit is waited out with back-off, however long it lasts", () => {
  const { done, words } = play([tool(), failure("rate_limit"), wait(5 * HOUR), tool()]);
  const tries = done.filter((effect) => effect.do === "type").map(({ at }) => at);
  const gaps = tries.slice(1, 9).map((at, index) => (at - tries[index]) / MINUTE);
  expect(gaps).toEqual([1, 2, 4, 8, 16, 30, 30, 30]);
  expect(words.replaceAll("type:retry ", "")).toBe("stall alert recovery");
});

test("mail that leads to nothing wakes an agent twice an hour, until it gets something done", () => {
  const exchanges = times(300, wait(20 * SECOND, { mail: true }), stop(NO_WORK));
  const woken = (...moves) => play([...idle, ...moves]).words.replaceAll("pass ", "");
  expect(woken(...exchanges)).toBe(`${"type:mail ".repeat(20)}alert ${"type:mail ".repeat(3)}pass`);
  const done = [tool(), stop({ ...NO_WORK, progress: "two" })];
  expect(woken(...exchanges, ...done, wait(SECOND, { mail: true }))).toMatch(/type:mail$/);
});

test("an agent at work hears of an overdue compaction from a hook, since a dialog could open under a keystroke", () => {
  const { done, words } = play([tool(800), ...times(20, wait(MINUTE), tool(800))]);
  expect(words).toBe("waterline stall");
  expect(done.filter(({ text }) => text?.includes("compaction is overdue"))).toHaveLength(1);
});

test("whatever came before, a dialog or a draft gets no keystroke and no restart", () => {
  const move = fc.constantFrom(
    ...[
      user,
      nudged,
      tool(),
      tool(900),
      stop(),
      asks,
      ending,
      compacted("a"),
      wait(MINUTE),
      wait(16 * MINUTE),
    ],
    ...["rate_limit", "unknown"].map((kind) => failure(kind)),
  );
  fc.assert(
    fc.property(fc.array(move, { maxLength: 8 }), fc.constantFrom("dialog", "draft"), (moves, screen) => {
      const later = play([...moves, wait(HOUR, { screen, work: WORK, mail: true })]).done;
      const acts = later.slice(play(moves).done.length).map((effect) => effect.do);
      expect(acts.filter((act) => act === "type" || act === "restart")).toEqual([]);
    }),
  );
});

test("no typed line could choose in a dialog", () => {
  for (const line of Object.values(LINES)) expect(line).not.toMatch(/[\d\p{Cc}]/u);
});
