// The real client in tmux, against the mock API.
import { expect, test } from "vitest";
import { withRun } from "../../src/watch/machine/state.ts";
import { apiError, bash, describeWithClient, sandbox, say, until } from "../support/client.ts";
import { folderAt } from "../support/project.ts";
import { watchedProject } from "../support/watched.ts";

const FULL = { tokens: 610_000 };

/** `watch start ada`, for a model that follows these steps. */
async function startAda(steps, { allow, env, trusted = true, args = [] } = {}) {
  const main = watchedProject({ backoff: "500ms" });
  const box = await sandbox(main, { allow, env });
  const ada = folderAt(`${main.root}-agents/ada`, main.home);
  const model = box.agent(main, ...steps);
  box.trust(main.root, trusted);
  const started = model.kb("watch", "start", "ada", ...args);
  const pane = box.pane("=main-ada:");
  const story = () => `${JSON.stringify(main.logOf("ada")?.decisions, null, 1)}\n${pane.screen()}`;
  return {
    main,
    ada,
    model,
    pane,
    box,
    started,
    logged: (kind, times = 1) => until(() => main.decided("ada", kind).length >= times, story),
    alerted: (text) => until(() => main.alerts().includes(text), story),
    hears: (text, times = 1) =>
      until(() => model.requests.filter(({ latest }) => latest.includes(text))[times - 1], story),
  };
}

const commit = (name, more) => bash(`touch src/${name} && git add -A && git commit -qm ${name}`, more);
const handOff = (now, more) => bash(`nw-kb handoff --now "${now}" --next "Go on." && nw-kb compact`, more);

/** A step that holds the model's answer back until the test lets it go. */
function held(step) {
  let release;
  const released = new Promise((go) => (release = go));
  return { step: () => released.then(() => step), release };
}

describeWithClient("the night watch", () => {
  test("keeps an agent going through three compactions, and stops it with a handoff", async () => {
    const round = (number) => [
      bash("true"),
      "I think that is enough.",
      commit(`part${number}`, FULL),
      // The transcript lags, so the notice may come a call later.
      bash("sleep 0.3; false", FULL),
      bash("nw-kb compact", FULL),
      handOff(`Part ${number} is in.`, FULL),
      say("Handed off.", FULL),
    ];
    const { main, ada, model, box, started, hears } = await startAda([1, 2, 3].flatMap(round));
    expect(await started).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("tmux attach -t main-ada"),
    });
    expect(ada.git("branch", "--show-current")).toBe("ada");

    for (const number of [1, 2, 3]) {
      expect((await hears("work is left", number)).latest).toMatch(/Lockout holds[^]*chunk-reset/);
      await hears("61% full", number);
      await hears("Write a fresh handoff first", number);
      const woken = await hears("[nw-kb] Compacted", number);
      // The client keeps its last messages beside the summary, so look in the new digest alone.
      const digest = woken.latest.slice(woken.latest.lastIndexOf("SessionStart"));
      expect(digest).toContain("Lockout holds");
      expect(digest).toContain(`Part ${number} is in.`);
    }
    await until(() => main.decided("ada", "pass").includes("The last reminder led to no work."));
    expect(main.decided("ada", "waterline")).toHaveLength(3);
    expect(model.summaries).toHaveLength(3);
    expect(main.alerts()).toBe("");
    expect(await model.kb("watch", "check")).toMatchObject({ code: 0, output: "" });
    expect(await model.kb("watch", "start", "ada")).toMatchObject({ code: 1 });
    expect(main.logOf("ada").samples).toContainEqual(
      expect.objectContaining({ tokens: expect.any(Number), waterline: 600_000 }),
    );

    model.script(bash('nw-kb handoff --now "Good night."'), "Stopped.");
    expect(await model.kb("watch", "stop", "ada")).toMatchObject({
      code: 0,
      stdout: "ada: off\n",
      stderr: expect.stringContaining("It handed off."),
    });
    expect(ada.read("vault/handoffs/handoff-ada.md")).toContain("Good night.");
    expect(box.tmux("list-sessions")).toBe("");
  });

  test("outlasts a rate limit, a failed compaction and kills, and asks when nothing is committed", async () => {
    const first = held(bash("true"));
    const limited = ({ latest }) => {
      if (main.decided("ada", "nudge").length > 1 && latest.includes("cut short"))
        return handOff("First try.");
      model.scriptNext(limited);
      return apiError(429, "rate_limit_error");
    };
    const { main, ada, model, pane, box, started, hears, logged, alerted } = await startAda([
      ...[bash("true"), first.step, limited, "Handed off."],
      ...[bash("sleep 1"), handOff("Second try."), "Handed off."],
    ]);
    // The client tries a failed summary again by itself.
    const failing = () => {
      if (main.decided("ada", "stall").length > 1) return "<summary>Earlier work.</summary>";
      model.scriptSummaries(failing);
      return apiError(400, "invalid_request_error");
    };
    model.scriptSummaries(failing);
    expect((await started).code).toBe(0);
    first.release();

    expect((await hears("[nw-kb] Compacted")).text).toContain("First try.");
    expect(main.decided("ada", "stall")).toEqual([
      expect.stringContaining("usage limit"),
      expect.stringContaining("compaction failed"),
    ]);
    await logged("recovery", 2);

    await alerted("compacted twice with no new commit");
    await alerted("New question");
    const { id } = ada.json("query", "type:question status:open").results[0];
    expect((await model.kb("watch", "check")).stdout).toContain("waits for the architect's answer");
    expect(main.decided("ada", "nudge").at(-1)).toBe("It asked to be compacted.");
    ada.kb("set", id, "status=answered", "answer=Try the other library.");
    expect((await hears("[nw-kb] A message or an answer")).latest).toContain("Try the other library.");

    process.kill(pane.pid(), "SIGKILL");
    expect((await hears("the last run died")).text).toContain("Second try.");
    await alerted("Restart 1 of 3");
    box.tmux("kill-session", "-t", "=main-ada");
    await hears("the last run died", 2);
  });

  test("types nothing into a dialog, over a draft or in a pause", async () => {
    const last = held("Handed off.");
    const { main, ada, model, pane, started, hears, alerted } = await startAda(
      [handOff("Half way."), bash("touch approved"), last.step],
      { allow: ["Bash(nw-kb:*)"] },
    );
    await alerted("needs your permission to use Bash");
    expect(await model.kb("watch", "check")).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^ada: dialog/),
    });
    expect(main.decided("ada", "nudge")).toEqual([]);
    expect(ada.has("approved")).toBe(false);

    pane.press("Enter");
    await until(() => model.requests.length === 3);
    await started;
    await pane.type("half a thought");
    last.release();
    await alerted("A draft is in its input box");
    await model.kb("watch", "check");
    expect(pane.screen()).toMatch(/^❯\shalf a thought\s*$/m);
    expect(main.decided("ada", "nudge")).toEqual([]);

    expect((await model.kb("watch", "pause", "--all")).stdout).toBe("ada: paused\n");
    const before = [main.logOf("ada").decisions, main.alerts()];
    model.script(...Array(6).fill(bash("nw-kb --version", FULL)), say("Paused reply.", FULL));
    pane.press("Enter");
    await pane.shows("Paused reply.");
    await pane.shows("? for shortcuts");
    expect(await model.kb("watch", "check")).toMatchObject({ code: 0, output: "" });
    expect([main.logOf("ada").decisions, main.alerts()]).toEqual(before);
    expect(model.requests.at(-1).text).not.toContain("Night watch:");
    expect(model.summaries).toEqual([]);

    await model.kb("watch", "resume", "--all");
    await hears("[nw-kb] Work is ready");
  });

  test("names a usage limit that shows as a menu, and leaves a pane alone that only has its id", async () => {
    const headers = {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-representative-claim": "seven_day",
      "anthropic-ratelimit-unified-reset": `${Math.round(Date.now() / 1000) + 3 * 86_400}`,
    };
    const { main, model, pane, started, alerted } = await startAda(
      Array(20).fill({ ...apiError(429, "rate_limit_error"), headers }),
      {
        env: {
          ANTHROPIC_API_KEY: undefined,
          CLAUDE_CODE_OAUTH_TOKEN: "made-up",
          CLAUDE_CODE_SUBSCRIPTION_TYPE: "pro",
        },
      },
    );
    expect((await started).code).toBe(1);
    await alerted("is scrolled. You've hit your weekly limit");

    // As after a reboot: the server is younger than the watch's knowledge of the pane.
    await model.kb("watch", "pause", "ada");
    await main.change("ada", (watch) =>
      withRun(watch, { pid: undefined, pane: { ...watch.run.pane, at: 0 } }),
    );
    await model.kb("watch", "stop", "ada", "--now");
    expect(pane.screen()).toContain("Stop and wait for limit to reset");
  });

  test("watches a client that the user started, and takes no other for it", async () => {
    const main = watchedProject({ backoff: "500ms" });
    const box = await sandbox(main);
    const model = box.agent(main, bash("nw-kb watch resume"), bash("claude -p Hello </dev/null"), "Nested.");
    model.script(handOff("Half way."), "Handed off.");
    const pane = await model.terminal();
    await pane.submit("Work on.");
    await model.hears("[nw-kb] Compacted");
    expect(main.decided("main", "pass")[0]).toBe("It asked to be compacted.");
    expect(main.decided("main", "stall")).toEqual([]);
  });

  test("start shows a trust dialog while the architect is there, and a client that cannot run", async () => {
    const { model, pane, started, alerted } = await startAda([], {
      trusted: false,
      args: ["--wait", "1s"],
    });
    expect(await started).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("tmux attach -t main-ada"),
    });
    await alerted("A dialog is open");
    await pane.shows("trust");
    expect(model.requests).toEqual([]);
    await model.kb("watch", "stop", "ada");

    const failed = await model.kb("watch", "start", "ada", "--client", "no-such-client");
    expect(failed).toMatchObject({ code: 2, stderr: expect.stringContaining("no-such-client") });
    expect((await model.kb("watch")).stdout).toContain("off for all");
  });
});
