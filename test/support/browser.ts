import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { describeWith } from "./prerequisite.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

const findProgram = (names, onMacOS) =>
  [
    ...(process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name))),
    onMacOS,
  ].find(existsSync);

const executablePath =
  process.env.NW_KB_CHROMIUM ??
  findProgram(NAMES, "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome");
const firefoxPath =
  process.env.NW_KB_FIREFOX ??
  findProgram(["firefox-esr", "firefox"], "/Applications/Firefox.app/Contents/MacOS/firefox");

const FLAGS =
  "disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync";

/** The plugin's benchmark uses it too. */
export const launchBrowser = () =>
  chromium.launch({ executablePath, args: FLAGS.split(" ").map((flag) => `--${flag}`) });

/** Firefox gets a scratch profile, looks up no host name, and has its own requests turned off. */
const FIREFOX_SETTINGS = {
  "network.dns.disabled": true,
  "app.update.disabledForTesting": true,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  ...Object.fromEntries(
    `app.normandy.enabled app.update.auto browser.region.update.enabled browser.safebrowsing.malware.enabled
    browser.safebrowsing.phishing.enabled browser.search.update datareporting.healthreport.uploadEnabled
    datareporting.policy.dataSubmissionEnabled datareporting.usage.uploadEnabled dom.push.connection.enabled
    extensions.getAddons.cache.enabled extensions.systemAddon.update.enabled extensions.update.enabled
    media.gmp-manager.updateEnabled network.captive-portal-service.enabled network.connectivity-service.enabled
    toolkit.telemetry.enabled toolkit.telemetry.unified`
      .split(/\s+/)
      .map((name) => [name, false]),
  ),
};

/** Playwright drives a stock Firefox over WebDriver BiDi when it is given this channel. */
const launchFirefox = (home) =>
  firefox.launch({
    channel: "moz-firefox",
    executablePath: firefoxPath,
    firefoxUserPrefs: FIREFOX_SETTINGS,
    env: { PATH: process.env.PATH, HOME: home, TZ: process.env.TZ, MOZ_CRASHREPORTER_DISABLE: "1" },
  });

export const BROWSERS = {
  Chromium: { path: executablePath, launch: launchBrowser },
  Firefox: { path: firefoxPath, launch: launchFirefox },
};

/**
 * A `describe` whose tests share one browser. `tests` gets `newPage(options)`, which takes Playwright's context
 * options. A test fails if its page throws, logs an error, opens a dialog or asks the network for anything.
 */
export function describeInBrowser(title, tests, name = "Chromium") {
  const { path, launch } = BROWSERS[name];
  describeWith({ [`${name} (on PATH, or named by NW_KB_${name.toUpperCase()})`]: path }, title, () => {
    let browser, home;
    beforeAll(async () => void (browser = await launch((home = mkdtempSync(join(tmpdir(), "nw-kb-"))))));
    afterAll(async () => {
      await browser?.close();
      rmSync(home, { recursive: true, force: true });
    });
    tests(async (options = {}) => {
      const page = await browser.newPage({ viewport: { width: 1200, height: 900 }, ...options });
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.stack));
      page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      page.on("dialog", (dialog) => {
        faults.push(`dialog: ${dialog.message()}`);
        return dialog.dismiss();
      });
      await page.route(/^https?:/, (route) => {
        faults.push(`request: ${route.request().url()}`);
        return route.abort();
      });
      onTestFinished(async () => {
        await page.close();
        expect(faults).toEqual([]);
      });
      return page;
    });
  });
}
