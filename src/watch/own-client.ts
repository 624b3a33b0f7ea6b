import type { Pane, Watch } from "./machine/state.ts";
import { driverOf } from "./saved.ts";
import { hasLivedSince } from "./process-tree.ts";

/** The client that this process runs under, as its environment tells. */
export function ownClient(watch: Watch): { pid?: number; pane?: Pane } {
  const driver = driverOf(watch);
  if (!driver || (driver.sharesProcess && !watch.launch)) return {};
  const { TMUX = "", TMUX_PANE = "" } = process.env;
  const [, socket, server] = /^(.+),(\d+),-?\d+$/.exec(TMUX) ?? [];
  return {
    pid: driver.ownPid?.(),
    pane:
      socket && /^%\d+$/.test(TMUX_PANE)
        ? { socket, server: Number(server), id: TMUX_PANE, at: Date.now() }
        : undefined,
  };
}

export const isSamePane = (one: Pane, other?: Pane): boolean =>
  one.id === other?.id && one.server === other.server;

/** A second client in the agent's worktree, or one that the agent ran, is not the agent. */
export function isOtherClient(watch: Watch): boolean {
  const { run, launch } = watch;
  const { pid, pane } = ownClient(watch);
  if (launch && run.pane && !isSamePane(run.pane, pane)) return true;
  return pid !== undefined && run.pid !== undefined && pid !== run.pid && hasLivedSince(run.pid, run.heard);
}
