import { isAlive } from "../system/processes.ts";
import type { Observation } from "./machine/diagnose.ts";
import type { Watch } from "./machine/state.ts";
import { type PaneView, viewPane } from "./tmux.ts";
import { driverOf } from "./saved.ts";
import { hasLivedSince, processTree } from "./process-tree.ts";

const hosts = new Map<string, boolean>();

/** A client in an editor that was opened from tmux inherits the variables of a pane that is not its own. */
function runsIn(pane: number, client: number): boolean {
  const key = `${pane} ${client}`;
  if (!hosts.has(key)) hosts.set(key, pane === client || processTree(pane).some(({ pid }) => pid === client));
  return hosts.get(key) === true;
}

/** The agent's pane, as long as its client runs there. */
function ownPane({ run: { pane, pid }, launch }: Watch): PaneView | undefined {
  const view = pane && viewPane(pane);
  return launch || !pid || (view?.pid && runsIn(view.pid, pid)) ? view : undefined;
}

function isClientAlive({ run, launch }: Watch, view?: PaneView): boolean | undefined {
  // If the pane is alive the process id is trusted, so that a jump of the clock cannot get a client restarted.
  if (launch && run.pane) return view?.pid !== undefined && (!run.pid || isAlive(run.pid));
  return run.pid ? hasLivedSince(run.pid, run.heard) : undefined;
}

/** Looks at the process, the pane and the transcript. */
export function observe(watch: Watch): Observation {
  const view = ownPane(watch);
  const driver = driverOf(watch);
  const screen = (driver && view?.input(driver).screen) ?? "none";
  return {
    now: Date.now(),
    alive: isClientAlive(watch, view),
    screen,
    tail: driver?.tailOf(watch.run.transcript),
  };
}
