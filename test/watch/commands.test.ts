// The commands and the hook, with no client.
import { expect, test } from "vitest";
import { isAlive } from "../../src/system/processes.ts";
import { withRun } from "../../src/watch/machine/state.ts";
import { until } from "../support/client.ts";
import { watchedProject } from "../support/watched.ts";

function watched(settings) {
  const main = watchedProject(settings);
  main.endsWatchdogOf("main");
  const hook = (hook_event_name, more = {}, env = {}) =>
    main.try(["hook"], { env, input: JSON.stringify({ hook_event_name, cwd: main.root, ...more }) }).stdout;
  return { main, hook };
}

test("the guard is off until resumed, silent in a pause, and heeds the roadmap", () => {
  const { main, hook } = watched();
  const stop = (env) => hook("PostToolUse", {}, env) + hook("Stop", {}, env);
  expect(stop()).toBe("");
  expect(main.has(".git/nw-kb/state/watch")).toBe(false);
  main.kb("watch", "resume");
  expect(stop({ CLAUDE_PID: `${process.pid}` })).toMatch(/open: Lockout holds.*chunk-reset.*AskUserQuestion/);
  expect(stop({ CLAUDE_PID: `${process.ppid}` }), "a second client").toBe("");

  expect(main.kb("watch", "pause")).toBe("main: paused\n");
  expect(stop()).toBe("");
  main.kb("watch", "resume");
  main.kb("new", "question", "Which mailer?", "blocks=chunk-reset");
  expect(stop(), "the only chunk waits for the architect").toBe("");
  main.kb("set", "chunk-reset", "status=done");
  expect(stop(), "every chunk is done, but the criterion is open").toContain("Lockout holds");
  main.kb("watch", "stop", "--now");
  expect(stop()).toBe("");

  main.kb("watch", "resume");
  hook("PostToolUse");
  main.kb("watch", "stop", "--grace", "1m");
  expect(main.decided("main", "stop").at(-1)).toBe("No client was at work.");
});

test("after a reboot, a process that has the old client's id is not taken for it", async () => {
  const { main, hook } = watched();
  main.kb("watch", "resume");
  hook("PostToolUse", {}, { CLAUDE_PID: `${process.pid}` });
  await main.change("main", (watch) => withRun(watch, { heard: Date.now() - 24 * 3_600_000 }));
  expect(main.try(["watch", "check"]).stdout).toMatch(/^main: dead/);
  expect(hook("Stop", {}, { CLAUDE_PID: `${process.ppid}` })).toContain("work is left");
});

test("the guard offers to wait for a chunk that another agent holds up", () => {
  const { main, hook } = watched();
  main.kb("new", "chunk", "Second", "arc=arc-login", "after=chunk-reset");
  main.commit();
  main.worktree("ada").kb("next", "--claim");
  main.kb("watch", "resume");
  expect(hook("Stop")).toContain("nw-kb next --wait --claim");
  expect(hook("Stop")).toBe("");
});

test("compact needs a handoff that is fresh, and a watch that can type", () => {
  const { main } = watched();
  const env = { TMUX_PANE: "%1", TMUX: `${main.home}/no-socket,1,0` };
  const compact = (more) => main.try(["compact"], { env: { ...env, ...more } });
  const refusal = (text) => ({ code: 1, stderr: expect.stringContaining(text) });
  expect(compact()).toMatchObject(refusal("has no handoff"));
  main.kb("handoff", "--now", "Half way.");
  expect(compact()).toMatchObject(refusal("watch is off"));
  main.kb("watch", "resume");
  expect(compact({ TMUX: "" })).toMatchObject({ code: 0, stdout: expect.stringContaining("not in tmux") });
  expect(compact({ NW_KB_NOW: new Date(Date.now() + 3_600_000).toISOString() })).toMatchObject(
    refusal("60 minutes old"),
  );
  main.commit("The handoff itself");
  expect(compact().code).toBe(0);
  main.write({ "src/reset.js": "" });
  main.commit();
  expect(compact()).toMatchObject(refusal("Code was committed after"));
});

test("a question reaches the architect once, as text, though the command fails at first", async () => {
  const { main } = watched({ backoff: "300ms", report: "1s", notify: "test -f online && cat >> alerts" });
  main.kb("new", "question", "An old one?");
  main.kb("watch", "resume");
  main.kb("new", "question", "Is $(touch ran) safe?");
  await until(() => main.decided("main", "alert").some((reason) => reason.includes("exited 1")));
  main.write({ ".git/online": "" });
  await until(() => /New question[^]*nw-kb main: idle/.test(main.alerts()));
  expect(main.alerts().match(/New question.*\?/g)).toEqual(["New question: Is $(touch ran) safe?"]);
  expect(main.has(".git/ran")).toBe(false);

  expect(main.try(["uninstall"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("watch stop --all"),
  });
  const watchdog = main.watchdog("main");
  expect(main.kb("watch", "stop")).toBe("main: off\n");
  await until(() => !isAlive(watchdog));
});

test("a dead watchdog shows in doctor and in another agent's tick", async () => {
  const { main } = watched();
  main.worktree("ada");
  main.endsWatchdogOf("ada");
  main.kb("watch", "resume", "ada");
  main.kb("watch", "resume");
  process.kill(main.watchdog("ada"), "SIGKILL");
  await until(() => !isAlive(main.watchdog("ada")));
  expect(main.try(["watch", "check", "main"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^ada: unwatched/),
  });
  await until(() => main.alerts().includes("Nobody watches ada"));
  expect(main.try(["doctor"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("watchdog of ada has died"),
  });
  main.kb("watch", "resume", "ada");
  expect(main.try(["watch", "check"])).toMatchObject({ code: 0, output: "" });
});

test("the drill sends every alarm, and fails if nobody would hear", () => {
  const { main } = watched();
  const { alarms } = main.json("watch", "drill");
  expect(Object.fromEntries(alarms.map(({ alarm, text }) => [alarm, text]))).toMatchObject({
    dead: expect.stringContaining("process is gone"),
    unanswered: expect.stringContaining("never answered"),
    "usage-limit": expect.stringContaining("usage limit"),
    "compaction-overdue": expect.stringContaining("due for"),
    "compaction-failed": expect.stringContaining("compaction failed"),
  });
  expect(main.alerts()).toBe(alarms.map(({ text }) => `nw-kb ${text}\n`).join(""));

  main.git("config", "nw-kb.notify", "exit 3");
  expect(main.try(["watch", "drill"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("exited 3"),
  });
  main.git("config", "--unset", "nw-kb.notify");
  main.write({ "shared.gitconfig": "[nw-kb]\nnotify = true\n" });
  main.git("config", "include.path", "../shared.gitconfig");
  expect(main.try(["watch", "drill"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("None was sent"),
  });
});

test("a wrong call says what was expected, and changes nothing", () => {
  const { main } = watched();
  for (const [words, text] of [
    ["start ../ada", "cannot name an agent"],
    ["start ada --waterline 0.6", "percentage from 5 to 80"],
    ["start ada --wait soon", "length of time"],
    ["resume nobody", "no agent or worktree"],
    ["pause ada --all", "not both"],
  ]) {
    expect(main.try(["watch", ...words.split(" ")])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(text),
    });
  }
  expect(main.git("branch")).toBe("* main");
  main.write({ ".git/nw-kb/state/watch/main/state.json": '{"format":2}' });
  expect(main.try(["watch", "resume"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("newer nw-kb"),
  });
});
