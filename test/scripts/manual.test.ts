import { cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { commandsPage } from "../../scripts/docs/commands.ts";
import { follow } from "../../scripts/docs/examples.ts";
import { BIN, plainFolder, scratch } from "../support/project.ts";

const read = (name) => readFileSync(`docs/${name}`, "utf8");

test("the tutorial goes as it says, and so do the examples that start from its project", () => {
  const { root, home, env } = plainFolder();
  symlinkSync(BIN, `${home}/nw-kb`);
  env.PATH = `${home}:${env.PATH}`;
  expect(follow(read("tutorial.md"), root, env)).toEqual([]);

  for (const name of readdirSync("docs").filter((name) => name.endsWith(".md"))) {
    if (!read(name).includes("[the tutorial's shop](tutorial.md)")) continue;
    const shop = `${scratch()}/shop`;
    cpSync(`${root}/shop`, shop, { recursive: true });
    expect.soft(follow(read(name), shop, env), name).toEqual([]);
  }
}, 300_000);

test.each([
  ["$ echo Took 1.5 s; echo more\nTook 0.2 s\n…", 0],
  ["$ echo one two three\none … three", 0],
  ["$ echo one\ntwo", 1],
  ["$ echo one; echo two\none", 1],
  ["$ false", 1],
  ["$ exit\n$ true", 2],
])("the example %j draws %i complaints", (example, complaints) => {
  expect(follow(`\`\`\`console\n${example}\n\`\`\`\n`, scratch(), {})).toHaveLength(complaints);
});

test("the manual's own links lead somewhere", () => {
  const folder = plainFolder();
  for (const path of ["README.md", "CHANGELOG.md", "docs"])
    cpSync(path, folder.path(path), { recursive: true });
  expect(folder.json("check", "--vault", ".").problems).toEqual([]);
});

test("docs/commands.md is what `npm run docs` builds", async () => {
  expect(read("commands.md")).toBe(await commandsPage());
});
