import { spawn } from "node:child_process";
import { closeSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Presence } from "../crew/presence.ts";
import { outsideHook } from "../git/git.ts";

/** Runs a git command that changes a worktree. Gives what git said if it failed. */
export type GitStep = (cwd: string, ...args: string[]) => Promise<string | undefined>;

/** Whatever a branch's `mergeOptions` say, a merge must move it. */
export const MERGE = ["merge", "-q", "--no-squash", "--commit"];

/**
 * A step that is cut off halfway could drop a commit, or leave a checkout half updated. So each runs to its end even if
 * this process and its group are killed: it has a session of its own, writes to no pipe, and holds the lease.
 */
export const gitSteps =
  (presence: Presence): GitStep =>
  async (cwd, ...args) => {
    const file = join(tmpdir(), `nw-kb-land-${presence.id}`);
    const [output, input] = [openSync(file, "wx", 0o600), openSync(file, "r")];
    rmSync(file);
    try {
      // A `gc` in the background would inherit the lease.
      const child = spawn("git", ["-c", "gc.auto=0", "-c", "maintenance.auto=false", ...args], {
        cwd,
        env: { ...outsideHook(), GIT_EDITOR: "true" },
        detached: true,
        stdio: ["ignore", output, output, presence.descriptor],
      });
      const code = await new Promise((done, fail) => child.on("error", fail).on("exit", done));
      return code === 0
        ? undefined
        : readFileSync(input, "utf8")
            .replace(/^hint:.*\n/gm, "")
            .trim() || "git failed.";
    } finally {
      closeSync(output);
      closeSync(input);
    }
  };
