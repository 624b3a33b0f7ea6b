// The real Codex in tmux, in its own sandbox, against the mock API.
import { expect, test } from "vitest";
import { apiError, bash, describeWithClient, sandbox, say, until } from "../support/client.ts";
import { watchedProject } from "../support/watched.ts";

/** Past the waterline of a window of 258,400 tokens, and short of where Codex compacts by itself. */
const FULL = { tokens: 160_000 };

const round = (number) => [
  bash("true"),
  "I think that is enough.",
  bash(`touch src/part${number} && git add -A && git commit -qm part${number}`, FULL),
  bash("true", FULL),
  bash(`nw-kb handoff --now "Part $((${number} * 11)) is in." --next "Go on." && nw-kb compact`, FULL),
  say("Handed off.", FULL),
];

describeWithClient(
  "the night watch",
  () => {
    test(
      "takes Codex through two compactions and an error, until its tokens are used",
      { timeout: 400_000 },
      async () => {
        const main = watchedProject({ backoff: "500ms" });
        main.kb("init", "--client", "codex");
        main.commit("Wire Codex");
        const box = await sandbox(main);
        const model = box.agentOf("codex", main, ...[1, 2].flatMap(round));
        model.script(
          apiError(429, "usage_limit_reached"),
          // The watchdog counts between two calls, so the agent works on until it is told.
          function workOn({ latest }) {
            if (/ending this run/.test(latest))
              return bash('nw-kb handoff --now "Out of tokens." --next "Rest."');
            model.scriptNext(workOn);
            return bash("sleep 0.5", { tokens: 100_000 });
          },
          "Good night.",
        );
        const pane = box.pane("=main-ada:");
        const story = () =>
          `${JSON.stringify(
            main.logOf("ada")?.decisions.map(({ reason }) => reason),
            null,
            1,
          )}\n${pane.screen()}\n${model.requests
            .map((r) => r.latest.slice(-250))
            .slice(0, 8)
            .join("\n--\n")}`;
        const hears = (text, times) =>
          until(() => model.requests.filter(({ latest }) => latest.includes(text))[times - 1], story);
        const trust = async () =>
          JSON.parse((await model.kb("doctor", "--json")).stdout).checks.find(({ name }) => name === "codex");
        expect(await trust()).toMatchObject({ state: "warning", mend: expect.stringContaining("Trust all") });

        const sandboxed = [
          "--sandbox",
          "workspace-write",
          "--ask-for-approval",
          "never",
          "--add-dir",
          main.path(".git"),
          "--add-dir",
          main.path(".git/worktrees/ada"),
        ];
        const started = model.kb(
          "watch",
          "start",
          "ada",
          "--client",
          "codex",
          "--max-tokens",
          "1.5M",
          "--",
          ...sandboxed,
        );
        await until(() => box.tmux("list-sessions").includes("main-ada"));
        await pane.shows("Trust all and continue");
        await until(() => /› 2\. Trust all/.test(pane.screen()) || void pane.press("2"), pane.screen);
        await until(
          () => !pane.screen().includes("Trust all and continue") || void pane.press("Enter"),
          pane.screen,
        );
        expect(await started).toMatchObject({ code: 0 });

        for (const number of [1, 2]) {
          await hears("work is left", number);
          await hears("62% full", number);
          const woken = await hears("Compacted. Go on", number);
          expect(woken.text).toMatch(new RegExp(`nw-kb digest for ada[^]*Part ${number * 11} is in`));
        }
        await hears("Your turn was cut short", 1);
        await until(() => main.alerts().includes("The watch has ended"), story);
        expect(main.alerts()).toMatch(/It had used \d+ tokens, of 1500000 allowed\. It handed off\./);
        expect(main.decided("ada", "compaction")).toEqual(Array(2).fill("Compacted at its own request."));
        expect(main.decided("ada", "stall")).toEqual([expect.stringContaining("A usage limit stopped it")]);
        expect(main.git("log", "--format=%s", "-2", "ada")).toBe("part2\npart1");
        expect(main.logOf("ada").used).toBeGreaterThanOrEqual(1_500_000);
        expect(await trust()).toMatchObject({ state: "ok" });
      },
    );
  },
  ["codex"],
);
