// A Mac that nobody touches goes to sleep, and its agents with it.
import { type ChildProcess, spawn } from "node:child_process";
import type { Watch } from "./machine/state.ts";

/** An agent counts as at work in the short breaks between its turns, and while the watch still tries to recover it. */
export const needsMachine = ({ health, run, limits, trouble }: Watch, now: number): boolean =>
  !trouble?.givenUp &&
  (!["idle", "dialog", "draft"].includes(health) || now - (run.heard ?? run.began) < limits.stall);

/** Gives a switch that keeps a Mac awake, for no longer than this process lives. Elsewhere it does nothing. */
export function awakeSwitch(platform = process.platform): (on: boolean) => void {
  let holder: ChildProcess | undefined;
  return (on) => {
    if (platform !== "darwin" || on === (holder !== undefined)) return;
    holder?.kill();
    holder = on ? spawn("caffeinate", ["-i", "-w", String(process.pid)], { stdio: "ignore" }) : undefined;
    // Without the program the watch goes on, and the machine may sleep.
    holder?.on("error", () => undefined).unref();
  };
}
