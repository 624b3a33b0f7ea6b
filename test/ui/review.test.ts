import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { reviewPage } from "../../src/review/page.ts";
import { describeInBrowser } from "../support/browser.ts";
import { crowdedNight, quietNight } from "../support/night.ts";
import { BIN, scratch } from "../support/project.ts";
import { ARC, note, NOW, story } from "../support/story.ts";

describeInBrowser("the HTML review", (newPage) => {
  async function open(review, options) {
    const file = join(scratch(), "review.html");
    writeFileSync(file, reviewPage(review, dirname(BIN)));
    const page = await newPage(options);
    await page.goto(pathToFileURL(file).href);
    return page;
  }
  const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
  const count = (page, selector) => page.locator(selector).count();

  test("leads from an entry in the graph to its notes, and back", async () => {
    const night = crowdedNight();
    const entry = night.entries.find(({ agent }) => agent === "ada");
    const page = await open(night);
    await page.locator(".nw-node-entry").first().hover();
    expect(await count(page, ".nw-lit")).toBe(1 + entry.links.length);
    await page.locator(".nw-node-entry").first().click();
    const reader = page.getByRole("dialog");
    expect(await reader.locator("strong").innerText()).toBe("slow path");
    await reader.getByRole("link", { name: entry.links[0].title }).click();
    expect(await reader.locator("h3").innerText()).toBe(entry.links[0].title);
    await reader.getByRole("link", { name: /^ada:/ }).first().click();
    expect(await reader.locator("h3").innerText()).toMatch(/^ada, /);
    await page.keyboard.press("Escape");
    expect(await reader.count()).toBe(0);

    await page.getByRole("application").press("ArrowDown");
    await page.keyboard.press("Enter");
    expect(await reader.count()).toBe(1);
  });

  test("filters, zooms, pans and steps to the day before", async () => {
    const night = crowdedNight();
    const page = await open(night);
    expect(await count(page, ".nw-node-entry")).toBe(200);
    await press(page, "ada");
    expect(await count(page, ".nw-node-entry")).toBe(
      night.entries.filter(({ agent }) => agent !== "ada").length,
    );
    expect(await count(page, ".nw-node.nw-red")).toBeGreaterThan(0);
    await press(page, "finding");
    expect(await count(page, ".nw-node.nw-red")).toBe(0);

    const graph = page.getByRole("application");
    const view = () =>
      graph.evaluate((it) => ({ zoom: it.scrollWidth / it.clientWidth, left: it.scrollLeft }));
    await press(page, "Zoom in");
    const zoomed = await view();
    expect(zoomed.zoom).toBeCloseTo(1.6, 1);
    await graph.hover({ position: { x: 400, y: 10 } });
    await page.mouse.down();
    await graph.hover({ position: { x: 300, y: 10 } });
    await page.mouse.up();
    expect((await view()).left).toBeCloseTo(zoomed.left + 100, -1);
    await press(page, "Fit");
    expect(await view()).toEqual({ zoom: 1, left: 0 });

    await press(page, "ada");
    await press(page, "Day before");
    expect(await count(page, ".nw-node-entry")).toBe(night.dayBefore.length);
  });

  test.each([1200, 390])("keeps 8 agents' labels apart, and the page within %i pixels", async (width) => {
    const page = await open(crowdedNight(), { viewport: { width, height: 800 } });
    for (let zooms = 0; zooms < 3; zooms++) {
      const boxes = await page
        .locator(".nw-node text, .nw-node-note path, .nw-tick")
        .evaluateAll((all) =>
          all.map((it) => ({ text: it.textContent, ...it.getBoundingClientRect().toJSON() })),
        );
      const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([]);
      expect(await count(page, ".nw-node text")).toBeGreaterThan(0.9 * (await count(page, ".nw-node-note")));
      await press(page, "Zoom in");
    }
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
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
    main.at(NOW).kb("review", "--html", "../review.html");
    expect(main.read("../review.html")).not.toContain(main.root);

    const page = await newPage();
    await page.goto(pathToFileURL(main.path("../review.html")).href);
    await page.locator(".nw-node-entry").click();
    expect(await page.getByRole("dialog").innerText()).toContain("[tap](javascript:alert(3))");
    await page.keyboard.press("Escape");
    for (const summary of await page.locator("summary").all()) await summary.press("Enter");
    expect(await page.locator("h3", { hasText: markup }).count()).toBe(2);
    expect(await count(page, "main :is(script, img, b, a)")).toBe(0);
  });
});
