import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { driverOf, loadWatch } from "../../src/watch/saved.ts";
import { watchStateFile } from "../../src/workspace/paths.ts";

test.each([
  ["authentication_failed", "account"],
  ["server_error", "server"],
  ["rate_limit", "rate_limit"],
  ["invalid_request", "request"],
  ["account", "account"],
  ["server", "server"],
])("a watch stored with the error %s opens as Claude Code's, with the error %s", (stored, kind) => {
  const root = mkdtempSync(join(tmpdir(), "watch-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const repo = { root, gitDir: root, commonDir: root };
  const file = watchStateFile(repo, "ada");
  const watch = { agent: "ada", run: { began: 1, pid: 7, error: { kind: stored, text: "No." } } };
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify({ format: 1, watch }));

  const opened = loadWatch(repo, "ada");
  expect(opened).toEqual({ ...watch, run: { ...watch.run, error: { kind, text: "No." } } });
  expect(driverOf(opened).command).toBe("claude");
});
