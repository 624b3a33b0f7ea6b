import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { plainFolder } from "../support/project.ts";
import { flagsOf } from "../support/story.ts";

const TOP = resolve(import.meta.dirname, "../..");

test("npm start shows the gate, a search and a digest, and ends with a busy night's review", () => {
  const folder = plainFolder();
  const start = () =>
    folder.run(process.execPath, ["--import", "tsx", "scripts/example.ts", folder.root], {
      cwd: TOP,
      env: { NW_AGENT: "the-caller", TZ: "America/St_Johns" },
    });
  const { code, output } = start();
  expect(output).toMatch(/arc-unfinished[^]*dec-hold-seats[^]*exit-twice[^]*review\.html[^]*Obsidian/);
  expect(output).toMatch(/"a child pays half" failed[^]*No test ran[^]*made it pass, not the work/);
  expect(code).toBe(0);
  expect(readdirSync(folder.home)).toEqual([]);

  const review = JSON.parse(/id="review"[^>]*>(.*?)<\/script>/s.exec(folder.read("review.html"))[1]);
  expect(Object.values(review.needs).map((items) => items.length)).toEqual([1, 1, 0, 1, 1, 1]);
  expect(review.closed).toMatchObject([{ note: { id: "arc-seats" }, agent: "ada" }]);
  expect(flagsOf(review)).toEqual([
    "bypassed Note the feed's time zone",
    "amended exit-rush",
    "dropped chunk-refund-as-a-voucher",
  ]);
  expect(review.agents.map(({ name }) => name)).toEqual(["ada", "brook", "cato", "dara"]);
  expect(review.crew.map(({ kind }) => kind)).toEqual(["steal"]);
  expect(start()).toMatchObject({ code: 2, stderr: expect.stringContaining("is not empty") });
});
