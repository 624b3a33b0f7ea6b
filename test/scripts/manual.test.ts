import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { commandsPage } from "../../scripts/docs/commands.ts";
import { follow } from "../../scripts/docs/examples.ts";
import { BIN, folderAt, plainFolder, scratch } from "../support/project.ts";

const read = (name) => readFileSync(`docs/${name}`, "utf8");

const PAGES = readdirSync("docs").filter(
  (name) => name.endsWith(".md") && read(name).includes("[the tutorial's shop](tutorial.md)"),
);

describe("a reader who follows the manual sees what it shows", () => {
  let top, env, complaints;
  beforeAll(() => {
    top = mkdtempSync(join(tmpdir(), "nw-kb-"));
    symlinkSync(BIN, join(top, "nw-kb"));
    env = { ...folderAt(top, top).env, PATH: `${top}:${process.env.PATH}` };
    complaints = follow(read("tutorial.md"), top, env);
    return () => rmSync(top, { recursive: true });
  });

  test("tutorial.md", () => expect(complaints).toEqual([]));

  test.each(PAGES)("%s, which starts from the tutorial's project", (name) => {
    const shop = join(scratch(), "shop");
    cpSync(join(top, "shop"), shop, { recursive: true });
    expect(follow(read(name), shop, env)).toEqual([]);
  });
});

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
