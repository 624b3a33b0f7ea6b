import { appendFileSync, chmodSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { claude } from "../../src/clients/claude/client.ts";
import { codex } from "../../src/clients/codex/client.ts";
import { awakeSwitch, needsMachine } from "../../src/watch/awake.ts";
import { newWatch } from "../../src/watch/machine/state.ts";
import { onTick } from "../../src/watch/machine/tick.ts";
import { readTokens, readUntil } from "../../src/watch/settings.ts";
import { countSpending } from "../../src/watch/spending.ts";
import { isAlive } from "../../src/system/processes.ts";
import { until } from "../support/client.ts";
import { plainFolder } from "../support/project.ts";

const limits = { waterline: 60, backoff: 30_000, stall: 900_000 };
const run = { began: 0, heard: 1, pid: 1, pane: {}, answered: true };
const watchWith = (more) => newWatch({ agent: "ada", vault: "", limits, run, ...more }, 0);

test.each([
  ["07:00", [3, 7, 0]],
  ["7am", [3, 7, 0]],
  [" 11:30 PM", [2, 23, 30]],
  ["12am", [3, 0, 0]],
  ["8h", [3, 6, 0]],
])("at ten in the evening, --until %s", (typed, [day, hour, minute]) => {
  expect(readUntil(typed, new Date(2027, 0, 2, 22))).toBe(new Date(2027, 0, day, hour, minute).getTime());
});

test("limits that cannot be read are refused", () => {
  for (const typed of ["7", "24:00", "13pm", "7:60", "soon", ""])
    expect(() => readUntil(typed)).toThrow("07:00");
  for (const typed of ["0", "1.5", "1,5M", "-4", "many"]) expect(() => readTokens(typed)).toThrow("500k");
  expect(["1,500,000", "1.5M", "1500k"].map(readTokens)).toEqual(Array(3).fill(1_500_000));
});

test.each([
  [{ ends: { at: 5000 } }, "Its time was up."],
  [{ ends: { tokens: 70 }, spent: { tokens: 71 } }, "It had used 71 tokens, of 70 allowed."],
])("a limit ends the watch with a handoff and a notice: %j", (given, reason) => {
  const seen = { now: 5000, alive: true, screen: "empty" };
  expect(onTick(watchWith({ ends: { at: 5001, tokens: 70 } }), seen).effects).toEqual([]);
  const told = onTick(watchWith(given), seen);
  expect(told.effects).toContainEqual({ do: "type", line: "stop" });
  const { watch, effects } = onTick(told.watch, { ...seen, handedOff: true });
  expect(effects).toContainEqual({ do: "end" });
  expect(watch.outbox).toEqual([`ada: The watch has ended. ${reason} It handed off.`]);
});

test("each request is counted once, without cached input, and with the subagents'", () => {
  const line = (entry, at = 2000) =>
    `${JSON.stringify({ ...entry, timestamp: new Date(at).toISOString() })}\n`;
  const reply = (id, output_tokens, at) => {
    const usage = {
      input_tokens: 10,
      cache_creation_input_tokens: 100,
      cache_read_input_tokens: 9000,
      output_tokens,
    };
    return line({ type: "assistant", message: { id, usage } }, at);
  };
  const count = (total_tokens) => {
    const last_token_usage = { input_tokens: 500, cached_input_tokens: 400, output_tokens: 5 };
    return line({ payload: { info: { last_token_usage, total_token_usage: { total_tokens } } } });
  };
  const folder = plainFolder({
    "a.jsonl": reply("before the watch", 1, 0) + reply("one", 1) + reply("one", 7).slice(0, 30),
    "a/subagents/b.jsonl": reply("two", 2),
    "codex.jsonl": count(505) + count(505) + count(1010),
  });
  const none = { since: 1000, tokens: 0, read: {} };
  const first = countSpending(none, claude.driver, folder.path("a.jsonl"));
  appendFileSync(folder.path("a.jsonl"), reply("one", 7).slice(30));
  const second = countSpending(first, claude.driver, folder.path("a.jsonl"));
  expect([first.tokens, second.tokens]).toEqual([111 + 112, 117 + 112]);
  expect(countSpending(none, codex.driver, folder.path("codex.jsonl")).tokens).toBe(210);
});

test("a Mac is kept awake while an agent works, and for a while after", async () => {
  const needed = (health, now) => needsMachine(watchWith({ health }), now);
  expect([needed("working", 9e6), needed("idle", 60_000), needed("idle", 9e6)]).toEqual([true, true, false]);
  const folder = plainFolder({ caffeinate: '#!/bin/sh\necho "$$ $*" >> "$0.log"\nexec sleep 60\n' });
  chmodSync(folder.path("caffeinate"), 0o755);
  vi.stubEnv("PATH", `${folder.root}:${process.env.PATH}`);
  const keepAwake = awakeSwitch("darwin");
  for (const flip of [keepAwake, keepAwake, awakeSwitch("linux")]) flip(true);
  vi.unstubAllEnvs();
  const log = await until(() => folder.has("caffeinate.log") && folder.read("caffeinate.log"));
  keepAwake(false);
  await until(() => !isAlive(parseInt(log)));
  expect(folder.read("caffeinate.log")).toBe(`${parseInt(log)} -i -w ${process.pid}\n`);
});
