import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { reviewPage } from "../../src/review/page.ts";
import { BROWSERS, describeInBrowser } from "../support/browser.ts";
import { crowdedNight, quietNight } from "../support/night.ts";
import { BIN, scratch } from "../support/project.ts";
import { closeHonestly, LOCK, signIn } from "../support/sign-in.ts";
import { ARC, note, NOW, story } from "../support/story.ts";

function pageTests(newPage) {
  async function open(review, options) {
    const file = join(scratch(), "review.html");
    writeFileSync(file, reviewPage(review, dirname(BIN)));
    const page = await newPage(options);
    await page.goto(pathToFileURL(file).href);
    return page;
  }
  /** The page that the command makes of a project. */
  async function pageOf(project, options) {
    project.kb("review", "--html", "../review.html");
    const page = await newPage(options);
    await page.goto(pathToFileURL(project.path("../review.html")).href);
    return page;
  }
  const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
  const count = (page, selector) => page.locator(selector).count();

  const entriesDrawn = (page) =>
    page.$$eval(".nw-node-entry", (all) =>
      all.reduce((sum, { dataset }) => sum + Number(dataset.entries), 0),
    );
  const boxOf = (locator) => locator.evaluate((it) => it.getBoundingClientRect().toJSON());
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const overhang = (page) => page.locator("html").evaluate((it) => it.scrollWidth - it.clientWidth);
  const focused = (page) => page.evaluate(() => document.activeElement.innerText);

  test("leads from an entry in the graph to its notes, and back by its own button or the browser's", async () => {
    const night = crowdedNight(40, 1_000_000);
    const entry = night.entries.find(({ agent }) => agent === "ada");
    const page = await open(night);
    await page.locator(".nw-node-entry").first().hover();
    expect(await count(page, ".nw-lit")).toBe(1 + entry.links.length);
    await page.locator(".nw-node-entry").first().click();
    const reader = page.getByRole("dialog");
    const heading = () => expect.poll(() => reader.locator("h3").allInnerTexts(), { timeout: 30_000 });
    expect(await reader.locator("strong").innerText()).toBe("slow path");
    await reader.getByRole("link", { name: entry.links[0].title }).click();
    await reader.getByRole("link", { name: /^ada:/ }).first().click();
    await heading().toEqual([expect.stringMatching(/^ada, /)]);
    await page.evaluate(() => history.back());
    await heading().toEqual([entry.links[0].title]);
    await press(page, "Back");
    await heading().toEqual([expect.stringMatching(/^ada, /)]);
    await expect.poll(() => page.evaluate(() => history.state), { timeout: 30_000 }).toBe(1);
    await page.evaluate(() => history.back());
    await heading().toEqual([]);

    // What was chosen by keyboard stays chosen through a zoom.
    await page.getByRole("application").press("ArrowRight");
    const chosen = await page.locator(".nw-graph-caption").innerText();
    await page.keyboard.press("+");
    await page.keyboard.press("Enter");
    expect(await reader.innerText()).toContain(/Step \d+:/.exec(chosen)[0]);
    expect(chosen).not.toContain(entry.text.slice(0, 8));
    await page.keyboard.press("Escape");
    await heading().toEqual([]);
  });

  test("three days of 8 agents keep their times, axis and names, and one agent can be followed", async () => {
    const night = crowdedNight(400, 640_000);
    const page = await open(night, { viewport: { width: 1280, height: 700 } });
    expect(await entriesDrawn(page)).toBe(400);
    expect(await page.locator(".nw-lane-name").allInnerTexts()).toEqual(night.agents.map(({ name }) => name));
    expect(await page.locator(".nw-graph-time").innerText()).toMatch(/30 Dec .* 2 Jan/);

    // Each mark of the last lane stands at its entries' time, opens just those, and is not covered by them.
    const own = night.entries.filter(({ agent }) => agent === "gus");
    const marks = await page.$$eval(".nw-node-entry", (all) =>
      all.map((it, at) => ({ at, size: Number(it.dataset.entries), x: it.getCTM().e, y: it.getCTM().f })),
    );
    const [first, last] = [night.entries[0].time, night.entries.at(-1).time];
    const perHour = ((await boxOf(page.getByRole("application"))).width - 36) / ((last - first) / 3_600_000);
    const lane = marks
      .filter(({ y }) => y === marks.at(-1).y)
      .map((mark) => ({ ...mark, entries: own.splice(0, mark.size) }));
    for (const { x, entries } of lane)
      for (const { time } of entries)
        expect(Math.abs((x - 18) / perHour - (time - first) / 3_600_000)).toBeLessThan(1);
    const cluster = lane.findLast(({ size }) => size > 1);
    const mark = page.locator(".nw-node-entry").nth(cluster.at);
    await mark.click();
    const steps = (text) => text.match(/Step \d+/g);
    expect(steps(await page.getByRole("dialog").innerText())).toEqual(
      cluster.entries.flatMap(({ text }) => steps(text)),
    );
    expect(overlap(await boxOf(mark), await boxOf(page.getByRole("dialog")))).toBe(false);
    expect((await boxOf(page.locator(".nw-graph-bar"))).top).toBeCloseTo(0, 0);
    await page.keyboard.press("Escape");

    const failed = page.locator(".nw-node-note", { hasText: /The session answers/ });
    expect(await failed.getAttribute("class")).toContain("nw-red");
    await press(page, "Follow backend-payments-2");
    expect(await entriesDrawn(page)).toBe(
      night.entries.filter(({ agent }) => agent === "backend-payments-2").length,
    );
    await press(page, "Stop following backend-payments-2");
    expect(await entriesDrawn(page)).toBe(400);

    await page.locator("summary:has(.nw-agent)").first().click();
    await page.locator("details[open] .nw-more").first().click();
    expect(await focused(page)).toMatch(/Step \d+/);

    await page.setViewportSize({ width: 300, height: 700 });
    await press(page, "Fit");
    expect(await page.getByRole("application").evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
    await page.locator(".nw-node-entry").last().click();
    expect(overlap(await boxOf(page.locator(".nw-focus")), await boxOf(page.getByRole("dialog")))).toBe(
      false,
    );
    expect(await overhang(page)).toBe(0);
  });

  test("says what is true of a real night, and its commands act on just what it showed", async () => {
    const option = `Don't $(touch x) \\ "ever"`;
    const main = story({
      "test/lock.sh": "true\n",
      "vault/ask-it.md": note("question", { title: "Which?", options: JSON.stringify([option, "--force"]) }),
      "vault/ask-more.md": note("question", { title: "More?" }),
      "vault/dec-keys.md": note(
        "decision",
        { title: "Keys" },
        "## Context\n\nLeaks.\n\n## Options\n\nTwo.\n\n## Decision\n\nKeys.\n",
      ),
      "vault/bet-small.md": note("prediction", { title: "Small", due: "2027-03-01" }),
    });
    main.write({
      "test/lock.sh": "grep -q three src/lock.js\n",
      "src/lock.js": "five three\n",
      "vault/arc-more.md": note("arc", { status: "active" }),
      "vault/exit-three.md": note("criterion", { title: "Three", arc: "arc-more", run: "sh test/lock.sh" }),
      "vault/exit-first.md": note("criterion", { title: "First", arc: "arc-login", run: "sh test/lock.sh" }),
      "vault/exit-looks.md": note("criterion", {
        title: "Looks",
        arc: "arc-login",
        status: "met",
        evidence: "Seen",
      }),
      "vault/audit-one.md": note("audit", { title: "Round one", scope: "ledger-auth", verdict: "dirty" }),
      "vault/find-slow.md": note("finding", {
        title: "Slow",
        ledger: "ledger-auth",
        severity: "P2",
        audit: "audit-one",
      }),
    });
    main.kb("verify", "exit-three", "exit-first");
    main.write({ "src/lock.js": "five three more\n" });
    main.commit("Lock sooner");
    const page = await pageOf(main.at(NOW), { viewport: { width: 390, height: 800 } });
    const says = (selector) => page.locator(selector).first().innerText();

    expect(await says(".nw-tile:last-child")).toMatch(/^0\s+criteria met\s+and 2 stale, 1 claimed$/);
    expect(await says(".nw-need:has-text('Keys')")).toMatch(/Context\s+Leaks.\s+Options\s+Two/);
    for (const arc of await page.locator("summary:has(.nw-bar)").all()) await arc.press("Enter");
    for (const [name, pattern] of [
      ["Looks", /claimed[^]*Evidence\s+Seen/],
      ["Three", /stale\s+proven[^]*Run\s+sh test\/lock.sh[^]*-true\s+\+grep -q three/],
      // Its arc was active in the first commit, so all of the test is new.
      ["First", /@@\s+\+grep -q three/],
      ["1 minor", /Verdict\s+dirty[^]*Findings\s+Slow P2/],
    ]) {
      await page.getByRole("link", { name, exact: true }).press("Enter");
      expect(await says(".nw-reader")).toMatch(pattern);
      await page.keyboard.press("Escape");
    }

    const commandOf = (label) =>
      page
        .locator(".nw-copyable", { has: page.getByText(label, { exact: true }) })
        .locator("code")
        .innerText();
    const paste = async (label) =>
      main.run("sh", [
        "-c",
        `kb() { "$0" "${BIN}" "$@"; }; ${(await commandOf(label)).replace("nw-", "")}`,
        process.execPath,
      ]);
    await press(page, "Copy the command: Reject");
    await page.getByText(/^(Copied|Selected)$/).waitFor();
    await page.getByLabel("Answer to More?").fill("-1 more");
    for (const label of [option, "Your answer", "It was wrong"])
      expect(await paste(label)).toMatchObject({ code: 0 });
    expect(main.json("show", "ask-it").properties.answer).toBe(option);
    expect(main.read("vault/ask-more.md")).toContain("-1 more");
    expect((await paste("It was right")).output).toContain("has changed since it was shown");
    expect(main.read("vault/bet-small.md")).toContain("outcome: wrong");

    // An agent commits after the page was made, and another review is shown, before the page is acted on.
    main.replace("vault/dec-keys.md", "Keys.\n", "No keys.\n");
    main.at("2027-03-10T22:05").commit("Meanwhile");
    main.kb("review");
    expect((await paste("Accept")).output).toContain("has changed since it was shown");
    expect((await paste("Mark this page as read")).output).toContain("up to Wed 10 Mar 22:00");
    expect(
      main
        .at("2027-03-10T22:10")
        .json("review")
        .commits.map(({ subject }) => subject),
    ).toEqual(["Meanwhile"]);
  });

  test("counts neither the architect nor init's files, and tells of an amended and renamed criterion once", async () => {
    const repo = signIn();
    repo.kb("new", "decision", "Count any word", "--id", "dec-any", "status=accepted");
    repo.kb("mv", "exit-lockout", "exit-locks");
    repo.kb("set", "exit-locks", "title=It locks", `run=grep const ${LOCK}`, "amended-by+=dec-any");
    repo.commit("Amend and rename");
    closeHonestly(repo);
    const page = await pageOf(repo);
    const text = await page.locator("main").innerText();
    expect(text).toContain("3 commits came from you or the main checkout.");
    expect(text).toMatch(/Closed arcs[^]*Sign-in\s+1 met\n[^]*\+2 code\s+\+0 tests\s+\+2\d\d docs/);
    expect(text).not.toMatch(/agents? made|removed|Exit criteria by arc/);
  });

  test("marks a stale ledger and a false citation, in its list and where they are read", async () => {
    const main = story({
      "src/oven.js": "export function heatUp() {}\n",
      "vault/ledgers/ledger-auth.md": note("ledger", { title: "Auth", code: "src/**" }, "Call `heatUp()`.\n"),
      "vault/Tour.md": "Start at `heatUp()`.\n",
    });
    main.write({ "src/oven.js": "export const warm = 1;\n" });
    main.commit("Keep it warm");
    const page = await pageOf(main.at(NOW));
    const listed = page.locator(".nw-card", { hasText: "Notes that the code has left behind" });
    expect(await listed.innerText()).toMatch(
      /Auth\s+Stale, 1 commit behind[^]*Line 6 is no longer true: heatUp/,
    );
    for (const [name, pattern] of [
      ["Auth", /Stale\s+1 commit behind its code[^]*Call heatUp\(\)\. \[NO LONGER TRUE: heatUp\(\) is gone/],
      ["Tour", /Tour.md\s+The code says otherwise[^]*Start at heatUp\(\)\. \[NO LONGER TRUE/],
    ]) {
      await listed.getByRole("link", { name }).press("Enter");
      expect(await page.getByRole("dialog").innerText()).toMatch(pattern);
    }
  });

  test("filters, zooms, pans and steps to the day before", async () => {
    const night = crowdedNight();
    const page = await open(night);
    expect(await entriesDrawn(page)).toBe(200);
    await press(page, "ada");
    expect(await entriesDrawn(page)).toBe(night.entries.filter(({ agent }) => agent !== "ada").length);
    expect(await count(page, ".nw-node.nw-red")).toBeGreaterThan(0);
    await press(page, "finding");
    await press(page, "criterion");
    expect(await count(page, ".nw-node.nw-red")).toBe(0);

    const graph = page.getByRole("application");
    const view = () =>
      graph.evaluate((it) => ({ zoom: it.scrollWidth / it.clientWidth, left: it.scrollLeft }));
    await press(page, "Zoom in");
    const zoomed = await view();
    expect(zoomed.zoom).toBeCloseTo(1.6, 1);
    await page.locator(".nw-graph").evaluate((it) => it.scrollIntoView());
    await page.mouse.move(600, 500);
    await page.mouse.down();
    await page.mouse.move(500, 500);
    await page.mouse.up();
    expect((await view()).left).toBeCloseTo(zoomed.left + 100, -1);
    await press(page, "Fit");
    expect(await view()).toEqual({ zoom: 1, left: 0 });

    await press(page, "ada");
    await press(page, "Day before");
    expect(await entriesDrawn(page)).toBe(night.dayBefore.length);
  });

  test.each([1200, 390])("keeps 8 agents' labels apart, and the page within %i pixels", async (width) => {
    const page = await open(crowdedNight(), { viewport: { width, height: 800 } });
    // Firefox counts the outline, which has the background's colour, in a box.
    await page.evaluate(() => document.styleSheets[0].insertRule(".nw-node > * { stroke: none !important }"));
    for (let zooms = 0; zooms < 3; zooms++) {
      const boxes = await page
        .locator(".nw-node-note :is(text, path), .nw-tick, .nw-lane-name")
        .evaluateAll((all) =>
          all.map((it) => ({ text: it.textContent, ...it.getBoundingClientRect().toJSON() })),
        );
      expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([]);
      expect(await count(page, ".nw-node-note text")).toBeGreaterThan(
        0.9 * (await count(page, ".nw-node-note")),
      );
      await press(page, "Zoom in");
    }
    expect(await overhang(page)).toBe(0);
  });

  test("teaches when there is nothing to show", async () => {
    const page = await open(quietNight());
    expect(await page.locator("main").innerText()).toMatch(/Nothing needs you[^]*nw-kb log/);
  });

  test("keeps what agents wrote as text, and holds none of this machine's folders", async () => {
    const markup = "</script><script>alert(1)</script><!-- <img src=x onerror=alert(2)>";
    const body = `[tap](javascript:alert(3)) ![](https://example.invalid/a.png) $& ${markup} -->`;
    const main = story({
      "vault/ask-it.md": note("question", { title: `'${markup}'`, options: `['${markup}']` }, body),
      "vault/2027-03-10-ada.md": note("journal", { agent: "<b>ada" }, `## 09:00\n\n[[ask-it]] ${body}\n`),
    });
    main.replace(ARC, "active", "done");
    main.commit(markup);
    const page = await pageOf(main.at(NOW));
    expect(main.read("../review.html")).not.toContain(main.root);
    await page.locator(".nw-node-entry").click();
    expect(await page.getByRole("dialog").innerText()).toContain("[tap](javascript:alert(3))");
    await page.keyboard.press("Escape");
    for (const summary of await page.locator("summary").all()) await summary.press("Enter");
    expect(await page.locator("h3", { hasText: markup }).count()).toBe(2);
    expect(await count(page, "main :is(script, img, b, a)")).toBe(0);
  });
}

for (const name of Object.keys(BROWSERS)) describeInBrowser(`the HTML review in ${name}`, pageTests, name);
