import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

test("the benchmark can run every command that it times", () => {
  const args = ["--import", "tsx", "scripts/bench.ts", "--scale", "0.02", "--rounds", "1", "--all"];
  expect(spawnSync(process.execPath, args, { encoding: "utf8" })).toMatchObject({
    status: 0,
    stderr: "",
    stdout: expect.stringMatching(/^gate, on code and a note +\d+ +\d+\.\d+ /m),
  });
}, 300_000);
