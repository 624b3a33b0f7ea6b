import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compile } from "../../src/cli/bytecode.ts";
import { plainFolder, scratch } from "../support/project.ts";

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
