// `npm run pictures`: takes the manual's pictures, of the example project.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PROJECT } from "./example/desk.ts";
import { launchBrowser, openObsidian } from "./test-host.ts";

const top = mkdtempSync(join(tmpdir(), "nw-kb-pictures-"));
execFileSync(process.execPath, ["--import", "tsx", "scripts/example.ts", top]);
const browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: 1200, height: 860 } });
page.setDefaultTimeout(120_000);
const file = (name: string) => ({ path: `docs/images/${name}.png` });

await page.goto(pathToFileURL(join(top, "review.html")).href);
await page.screenshot(file("review-page"));
await page.locator(".nw-graph").screenshot(file("review-graph"));

const env = { PATH: process.env.PATH, HOME: join(top, ".home") };
const obsidian = await openObsidian(page, join(top, PROJECT, "vault"), { env });
await page.emulateMedia({ colorScheme: "dark" });
await obsidian.start();
await obsidian.command("review");
await page.locator(".nw-review").waitFor();
await page.screenshot(file("review"));

await page.emulateMedia({ colorScheme: "light" });
await obsidian.openNote("ledgers/ledger-seats.md");
for (const view of ["note", "dashboard"]) await obsidian.command(view);
await page.locator(".nw-board").waitFor();
await page.screenshot(file("roadmap"));

await browser.close();
obsidian.close();
rmSync(top, { recursive: true });
