// Stands alone to be loaded late: `node:child_process` takes milliseconds that a reader of notes need not spend.
import { spawnSync } from "node:child_process";

/** Makes a named pipe that every user may ask about. False where the system or the disk has none. */
export function makePipe(path: string): boolean {
  // Node cannot make one itself. Hooks and cron jobs may run with a bare PATH.
  const env = { PATH: `/usr/bin:/bin:${process.env.PATH ?? ""}` };
  return spawnSync("mkfifo", ["-m", "622", path], { env, stdio: "ignore" }).status === 0;
}
