import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compile } from "../../src/cli/bytecode.ts";
import { plainFolder, scratch } from "../support/project.ts";
import { addProperties, LEDGER, signIn } from "../support/sign-in.ts";

test("kept bytecode is used for the same code, and never for other code of the same length", () => {
  const folder = scratch();
  for (const word of ["old", "new"]) {
    writeFileSync(join(folder, "chunk.cjs"), `return "${word}";`);
    expect(compile(folder, "chunk.cjs").runInThisContext()()).toBe(word);
    expect(compile(folder, "chunk.cjs").cachedDataRejected).toBe(false);
  }
});

test("NW_KB_DEBUG names the line of the source that threw", () => {
  const { stderr } = plainFolder().try(["check", "--vault", "nowhere"], { env: { NW_KB_DEBUG: "1" } });
  const [, file, line] = /^ +at .*\/(src\/[\w/-]+\.ts):(\d+)/m.exec(stderr);
  expect(readFileSync(file, "utf8").split("\n")[line - 1]).toContain("is not a folder");
});

test("a search after an edit loads the YAML library only for frontmatter that needs it", () => {
  const repo = signIn({
    "spy.cjs": `const fs = require("node:fs"), read = fs.readFileSync;
      fs.readFileSync = (path, ...rest) => {
        const content = read(path, ...rest);
        if (/dist/.test(path) && content.includes("YAMLParseError")) console.error("YAML");
        return content;
      };`,
  });
  repo.kb("query", "lock");
  const search = () => repo.try(["query", "lock"], { env: { NODE_OPTIONS: "--require ./spy.cjs" } }).stderr;
  repo.replace(LEDGER, "Five", "Six");
  expect(search()).toBe("");
  addProperties(repo, LEDGER, "owner: { name: kim }");
  expect(search()).toContain("YAML");
});
