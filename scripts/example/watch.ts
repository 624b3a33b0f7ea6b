import { findRepo } from "../../src/git/repo.ts";
import { appendWatchLog } from "../../src/workspace/watch-log.ts";

const STEP = 6 * 60_000;

/** No client runs in the example, so this one part is made up: what the night watch would have logged. */
export function pretendWatched(root: string, agents: readonly string[], from: number, to: number): void {
  const repo = findRepo(root);
  if (!repo) return;
  for (const [lane, agent] of agents.entries()) {
    let tokens = 18_000 + lane * 15_000;
    for (let at = from, step = 0; at < to; at += STEP, step++) {
      const busy = Math.abs(Math.sin(step * 0.7 + lane) * Math.cos(step * 0.23 * (lane + 1)));
      const memory = (310 + step * 1.4 + busy * 60) * 2 ** 20;
      appendWatchLog(repo, agent, {
        at,
        cpu: 6 + busy * 85,
        memory,
        tokens: (tokens += Math.round(busy * 9000)),
      });
      if (agent === "dara" && step === 66) {
        appendWatchLog(repo, agent, { at, kind: "stall", reason: "The API was overloaded." });
      } else if (tokens > 125_000) {
        appendWatchLog(repo, agent, { at, kind: "compaction", reason: "The context passed its waterline." });
        tokens = 22_000;
      }
    }
  }
}
