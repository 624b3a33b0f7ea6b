import { spawnSync } from "node:child_process";
import { sumOf } from "../notes/group.ts";
import { isAlive } from "../system/processes.ts";

export interface Process {
  readonly pid: number;
  /** Resident bytes. */
  readonly memory: number;
  /** Seconds of CPU so far. */
  readonly time: number;
}

/** `[[DAYS-]HH:]MM:SS`, on macOS with hundredths. */
function seconds(time: string): number {
  const [clock = "", days = "0"] = time.split("-").reverse();
  return Number(days) * 86_400 + clock.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
}

function ps(which: string, ...columns: string[]): string {
  const words = [which, ...columns.flatMap((column) => ["-o", `${column}=`])];
  const { error, stdout } = spawnSync("ps", words, {
    encoding: "utf8",
    env: { ...process.env, LC_ALL: "C" },
  });
  if (error) throw error;
  return stdout;
}

/** Seconds by which a process's age and the clock may disagree. */
const DRIFT = 60;

/** Whether an id still means the process that had it then. After a reboot, or once many processes have run, another may have it. */
export function hasLivedSince(pid: number, then = Date.now()): boolean {
  const least = (Date.now() - then) / 1000 - DRIFT;
  return isAlive(pid) && (least <= 0 || seconds(ps(`-p${pid}`, "etime").trim()) >= least);
}

/** A process and all that it started. */
export function processTree(root: number, listing = ps("-A", "pid", "ppid", "rss", "time")): Process[] {
  const all = listing.split("\n").map((row) => {
    const [pid, parent, kilobytes, time = ""] = row.trim().split(/\s+/);
    return {
      pid: Number(pid),
      parent: Number(parent),
      memory: Number(kilobytes) * 1024,
      time: seconds(time),
    };
  });
  const tree = all.filter(({ pid }) => pid === root);
  for (const { pid } of tree) tree.push(...all.filter(({ parent }) => parent === pid));
  return tree;
}

/** Percent of one core between two looks at a tree, and its memory at the second. */
export function usageBetween(
  before: readonly Process[],
  after: readonly Process[],
  milliseconds: number,
): { cpu: number; memory: number } {
  const spent = ({ pid, time }: Process): number =>
    Math.max(0, time - (before.find((old) => old.pid === pid)?.time ?? 0));
  return {
    cpu: Math.round((sumOf(after, spent) * 100_000) / milliseconds),
    memory: sumOf(after, ({ memory }) => memory),
  };
}
