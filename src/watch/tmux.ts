import { spawnSync } from "node:child_process";
import type { ClientDriver, InputBox } from "../clients/client.ts";
import { Failure } from "../errors.ts";
import { sleep } from "../system/processes.ts";
import type { Pane } from "./machine/state.ts";
import { type Line, LINES } from "./machine/words.ts";

export interface PaneView {
  /** Of the program that it runs. Missing once that has ended. */
  readonly pid?: number;
  readonly session: string;
  readonly input: (driver: ClientDriver) => InputBox;
}

/** Throws if tmux cannot be run, and gives undefined if its command fails. With no socket, it uses the user's own server. */
export function tmux(
  socket: string | undefined,
  args: readonly string[],
  options: { input?: string; env?: NodeJS.ProcessEnv; must?: boolean } = {},
): string | undefined {
  const words = ["-u", ...(socket ? ["-S", socket] : []), ...args];
  const ran = spawnSync("tmux", words, { ...options, encoding: "utf8", timeout: 30_000 });
  if (ran.error)
    throw new Failure(`The watch needs tmux 3.2 or later, which did not run: ${ran.error.message}`);
  if (ran.status !== 0 && options.must)
    throw new Failure(`tmux failed: ${(ran.stderr || ran.stdout).trim()}`);
  return ran.status === 0 ? ran.stdout : undefined;
}

const FIELDS = "pid start_time pane_dead pane_pid cursor_y pane_in_mode pane_synchronized session_name".split(
  " ",
);

/** Undefined if the pane is gone, also if another server has given its id to another. */
export function viewPane({ socket, server, id, at }: Pane): PaneView | undefined {
  const format = FIELDS.map((field) => `#{${field}}`).join(" ");
  const output = tmux(socket, ["display", "-pt", id, format, ";", "capture-pane", "-pet", id]);
  const [facts = "", ...rows] = output?.split("\n") ?? [];
  const [owner, born, dead, pid, cursor, scrolled, shared, ...session] = facts.split(" ");
  if (Number(owner) !== server || Number(born) * 1000 > at) return undefined;
  const view = { session: session.join(" ") };
  if (dead === "1") return { ...view, input: () => ({ screen: "none" }) };
  // Keys would go to tmux's copy mode, or to every pane of the window.
  const input = (driver: ClientDriver): InputBox =>
    scrolled !== "0" || shared === "1" ? { screen: "dialog" } : driver.readInput(rows, Number(cursor));
  return { ...view, input, pid: Number(pid) };
}

/** The last lines that a pane has shown, indented. */
export const lastLines = ({ socket, id }: Pane): string =>
  (tmux(socket, ["capture-pane", "-pJt", id, "-S", "-20"]) ?? "")
    .split("\n")
    .filter((row) => row.trim())
    .slice(-12)
    .map((row) => `  ${row.trimEnd()}`)
    .join("\n");

/**
 * Types a line into an empty input box, and presses Enter only once the box holds that line and no more. False if
 * the box was not empty after all, and no key was sent.
 */
export async function typeLine(pane: Pane, driver: ClientDriver, line: Line): Promise<boolean> {
  const keys = (...words: string[]): unknown => tmux(pane.socket, ["send-keys", "-t", pane.id, ...words]);
  const squeezed = (text = ""): string => text.replaceAll(" ", "");
  if (viewPane(pane)?.input(driver).screen !== "empty") return false;
  const buffer = ["-b", `nw-kb-${process.pid}`];
  if (!driver.takesPaste) keys("-l", "--", LINES[line]);
  else
    tmux(pane.socket, [
      "set-buffer",
      ...buffer,
      LINES[line],
      ";",
      "paste-buffer",
      ...buffer,
      "-dpt",
      pane.id,
    ]);
  for (const deadline = Date.now() + 20_000; Date.now() < deadline;) {
    await sleep(150);
    const view = viewPane(pane)?.input(driver);
    const held = squeezed(view?.text);
    const whole = held === squeezed(LINES[line]);
    if (whole) keys("Enter");
    if (whole || view?.text === undefined || !squeezed(LINES[line]).startsWith(held)) break;
  }
  return true;
}
