// Times the built plugin in Chromium, on a generated project of 10,000 notes. Exits 1 if it misses a target.
import { appendFileSync, renameSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { generateProject } from "./bench/project.ts";
import { sandbox } from "./bench/sandbox.ts";
import { launchBrowser, openObsidian } from "./test-host.ts";

const { root, env } = sandbox();
generateProject(root, 5);
const inVault = (path: string): string => join(root, "vault", path);
const browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
page.setDefaultTimeout(120_000);
const obsidian = await openObsidian(page, inVault(""), { env });

const rows: Record<string, { ms: number; target?: number }> = {};
const record = (name: string, time: number, target?: number): void =>
  void (rows[name] = { ms: Math.round(time), ...(target && { target }) });

await obsidian.start();
record("first reading, in the background", await page.evaluate<number>("performance.now() - host.started"));

const OPEN = `(async () => {
  const start = performance.now();
  host.plugin.commands__.get("dashboard").callback();
  do await new Promise(requestAnimationFrame); while (!document.querySelector(".nw-board"));
  await new Promise((painted) => setTimeout(painted));
  return performance.now() - start;
})()`;
await obsidian.openNote("ledgers/ledger-0.md");
record("dashboard opens", await page.evaluate<number>(OPEN), 300);

interface TraceEvent {
  readonly name: string;
  readonly tid: number;
  /** Microseconds on a core, which other work on the machine does not stretch. */
  readonly tdur?: number;
  readonly args: { readonly name?: string };
}

/** Times the tasks from a change on disk until the status bar has counted its problems, and any `text` shows. */
async function afterChange(name: string, change: () => void, text?: string): Promise<void> {
  const counted = await page.locator(".status-bar").innerText();
  await browser.startTracing(page, { categories: ["toplevel", "__metadata"] });
  change();
  await obsidian.sync();
  const start = performance.now();
  await page.waitForFunction(
    `document.querySelector(".status-bar").innerText !== ${JSON.stringify(counted)}`,
    null,
    {
      polling: 50,
    },
  );
  if (text)
    await page.waitForFunction(`document.body.textContent.includes("${text}")`, null, { polling: 200 });
  const took = performance.now() - start;
  // Views go on drawing after the count is in.
  await page.waitForTimeout(500);
  const { traceEvents } = JSON.parse((await browser.stopTracing()).toString()) as {
    traceEvents: TraceEvent[];
  };
  const threads = traceEvents.filter(({ args }) => args.name === "CrRendererMain").map(({ tid }) => tid);
  const tasks = traceEvents.filter((event) => threads.includes(event.tid) && event.name.endsWith("RunTask"));
  if (tasks.length === 0) throw new Error("Chromium's trace holds no tasks.");
  record(`${name}: shown after`, took);
  record(`${name}: longest task, CPU`, Math.max(...tasks.map(({ tdur = 0 }) => tdur / 1000)), 50);
}

const breakLink = (path: string) => (): void => appendFileSync(inVault(path), "\nSee [[nowhere]].\n");
await obsidian.command("note");
await afterChange("first edit", breakLink("ledgers/ledger-0.md"));
await afterChange("second edit", breakLink("ledgers/ledger-0.md"));
await obsidian.command("problems");
await afterChange("edit of an arc", breakLink("arcs/arc-0.md"));
await afterChange("rename", () => renameSync(inVault("ledgers/ledger-3.md"), inVault("ledgers/other.md")));

const asked = performance.now();
await obsidian.command("review");
await page.locator(".nw-review").waitFor();
record("first review, with its day of commits judged", performance.now() - asked);
const QUESTION = "---\ntype: question\ntitle: Shall we\n---\n[[nowhere]]\n";
const ask = (): void => appendFileSync(inVault("questions/ask-new.md"), QUESTION);
await afterChange("edit beside the review", ask, "Shall we");

await browser.close();
obsidian.close();
console.log(`10,000 notes, Chromium ${browser.version()}, ${cpus()[0]?.model ?? ""}`);
console.table(rows);
process.exitCode = Number(Object.values(rows).some(({ ms, target = Infinity }) => ms > target));
