// The real Codex in tmux, in its own sandbox, against the mock API.
import { expect, test } from "vitest";
import { apiError, bash, describeWithClient, sandbox, say, until } from "../support/client.ts";
import { watchedProject } from "../support/watched.ts";

/** Past the waterline of a window of 258,400 tokens, and short of where Codex compacts by itself. */
const FULL = { tokens: 160_000 };
const ALLOWED = 3_000_000;

/** Answers Codex's dialog. It drops keys that come too early, so one that has done nothing for a while is sent again. */
async function trustHooks(pane) {
  const pressUntil = (key, isDone) => {
    let pressed = 0;
    return until(() => {
      if (isDone(pane.screen())) return true;
      if (Date.now() - pressed < 5000) return false;
      pressed = Date.now();
      pane.press(key);
    }, pane.screen);
  };
  await pane.shows("Trust all and continue");
  await pressUntil("2", (screen) => !screen.includes("› 1. Review hooks"));
  await pressUntil("Enter", (screen) => !screen.includes("Trust all and continue"));
}

async function twoCompactions() {
  const main = watchedProject({ backoff: "500ms" });
  main.kb("init", "--client", "codex");
  main.commit("Wire Codex");
  const box = await sandbox(main);
  const model = box.agentOf("codex", main);
  // The transcript lags behind the calls, so the agent works on until it is told.
  const workUntil = (notice, next) =>
    function step({ latest }) {
      if (latest.includes(notice)) return next;
      model.scriptNext(step);
      return bash("sleep 0.5", FULL);
    };
  const handOff = (now) => `nw-kb handoff --now "${now}" --next "Go on."`;
  const round = (number) => [
    bash("true"),
    "I think that is enough.",
    bash(`touch src/part${number} && git add -A && git commit -qm part${number}`, FULL),
    workUntil("62% full", bash(`${handOff(`Part $((${number} * 11)) is in.`)} && nw-kb compact`, FULL)),
    say("Handed off.", FULL),
  ];
  model.script(
    ...[1, 2].flatMap(round),
    apiError(429, "usage_limit_reached"),
    workUntil("ending this run", bash(handOff("Out of tokens."))),
    "Good night.",
  );
  const pane = box.pane("=main-ada:");
  const story = () => `${JSON.stringify(main.logOf("ada")?.decisions, null, 1)}\n${pane.screen()}`;
  const hears = (text, times) =>
    until(() => model.requests.filter(({ latest }) => latest.includes(text))[times - 1], story);
  const trust = async () =>
    JSON.parse((await model.kb("doctor", "--json")).stdout).checks.find(({ name }) => name === "codex");
  expect(await trust()).toMatchObject({ state: "warning", mend: expect.stringContaining("Trust all") });

  const writable = [".git", ".git/worktrees/ada"].flatMap((path) => ["--add-dir", main.path(path)]);
  const args = ["--sandbox", "workspace-write", "--ask-for-approval", "never", ...writable];
  const started = model.kb(
    "watch",
    "start",
    "ada",
    "--client=codex",
    `--max-tokens=${ALLOWED}`,
    "--",
    ...args,
  );
  await until(() => box.tmux("list-sessions").includes("main-ada"));
  await trustHooks(pane);
  expect(await started).toMatchObject({ code: 0 });

  for (const number of [1, 2]) {
    await hears("work is left", number);
    const woken = await hears("Compacted. Go on", number);
    expect(woken.text).toMatch(new RegExp(`nw-kb digest for ada[^]*Part ${number * 11} is in`));
  }
  await hears("Your turn was cut short", 1);
  await until(() => main.alerts().includes("The watch has ended"), story);
  expect(main.alerts()).toMatch(new RegExp(`It had used \\d+ tokens, of ${ALLOWED} allowed. It handed off.`));
  expect(main.decided("ada", "compaction")).toEqual(Array(2).fill("Compacted at its own request."));
  expect(main.decided("ada", "stall")).toContainEqual(expect.stringContaining("A usage limit stopped it"));
  expect(main.git("log", "--format=%s", "-2", "ada")).toBe("part2\npart1");
  expect(main.kb("review")).toMatch(/ada: .*2 compactions.* \d[\d.]*M tokens/);
  expect(await trust()).toMatchObject({ state: "ok" });
}

describeWithClient(
  "the night watch",
  () => test("takes Codex through two compactions and an error, until its tokens are used", twoCompactions),
  ["codex"],
);
