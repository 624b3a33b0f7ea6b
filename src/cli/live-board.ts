import { emitKeypressEvents } from "node:readline";
import { fitPanels, panelsOf, summaryOf } from "../crew/board.ts";
import { cut } from "../crew/columns.ts";
import type { AgentRow, Roster } from "../crew/roster.ts";
import { messageOf } from "../errors.ts";
import { sleep } from "../system/processes.ts";
import { brief, printable } from "../scripture/phrases.ts";
import { print } from "./output.ts";

export interface BoardControls {
  readonly look: () => Promise<Roster>;
  /** Pauses or resumes an agent, and says which. */
  readonly toggle: (agent: AgentRow) => Promise<string>;
}

/** Escape codes that switch to the alternate screen, with no cursor and no wrapping, and back again. */
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE = "\x1b[?7h\x1b[?25h\x1b[?1049l";
const KEYS = "↑↓ choose  p pause/resume  q quit";
const REFRESH = 1000;

const styled = (code: number, text: string): string =>
  process.env.NO_COLOR ? text : `\x1b[${code}m${text}\x1b[0m`;

function frame(roster: Roster, chosen: number, notice: string): string {
  const width = process.stdout.columns || 80;
  const height = process.stdout.rows || 24;
  const body = fitPanels(panelsOf(roster, width - 2), height - 3, chosen).flatMap(
    ({ heading, rows, from }, at) => [
      "",
      `  ${styled(1, heading)}`,
      ...rows.map((row, line) => (at === 0 && from + line === chosen ? styled(7, `> ${row}`) : `  ${row}`)),
    ],
  );
  const top = styled(1, cut(summaryOf(roster), width));
  const lines = Array.from({ length: height - 1 }, (_, at) => [top, ...body][at] ?? "");
  const foot = notice ? cut(brief(printable(notice), 400), width) : styled(2, cut(KEYS, width));
  return `\x1b[H${[...lines, foot].map((line) => `\x1b[2K${line}`).join("\r\n")}`;
}

/** Takes over the terminal until the operator quits. */
export async function showLiveBoard({ look, toggle }: BoardControls): Promise<void> {
  let roster = await look();
  // By name, so that an agent that joins cannot move the choice to another.
  let name = roster.agents[0]?.name;
  let notice = { text: "", until: 0 };
  const chosen = (): number =>
    Math.max(
      0,
      roster.agents.findIndex((agent) => agent.name === name),
    );
  const draw = (): void => print(frame(roster, chosen(), Date.now() < notice.until ? notice.text : ""));
  const tell = (text: string): void => void (notice = { text, until: Date.now() + 4000 });
  const complain = (error: unknown): void => tell(messageOf(error));
  const refresh = (): Promise<void> =>
    look()
      .then((latest) => void (roster = latest), complain)
      .then(draw);

  async function press(key: { name?: string; ctrl?: boolean }): Promise<void> {
    if (key.name === "q" || key.name === "escape" || (key.ctrl && key.name === "c")) process.exit();
    const step = { up: -1, k: -1, down: 1, j: 1 }[key.name ?? ""] ?? 0;
    name = roster.agents[chosen() + step]?.name ?? name;
    const agent = roster.agents[chosen()];
    if (key.name === "p" && agent) await toggle(agent).then(tell, complain).then(refresh);
    else draw();
  }

  process.once("exit", () => print(LEAVE));
  for (const signal of ["SIGTERM", "SIGINT"]) process.once(signal, () => process.exit());
  print(ENTER);
  emitKeypressEvents(process.stdin.setRawMode(true));
  process.stdin.on("keypress", (_, key: object) => void press(key)).on("end", () => process.exit());
  process.stdout.on("resize", draw);
  for (;;) {
    const start = Date.now();
    await refresh();
    // A large vault is looked at less often, so that the board leaves the processor to the agents.
    await sleep(Math.min(Math.max(REFRESH, 5 * (Date.now() - start)), 5 * REFRESH));
  }
}
