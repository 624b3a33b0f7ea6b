// Stands alone to be loaded late: `node:child_process` takes milliseconds that a reader of notes need not spend.
import { execFileSync } from "node:child_process";

/** Makes a named pipe that every user may ask about. False where the system or the disk has none. */
export function makePipe(path: string): boolean {
  try {
    execFileSync("mkfifo", ["-m", "622", path], { stdio: "ignore" });
    return true;
  } catch {
    return false;
  }
}
