import { appendFileSync, readSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { contextTokens, tailOf } from "../../../src/clients/claude/transcript.ts";
import { scratch } from "../../support/project.ts";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, readSync: vi.fn(fs.readSync) };
});

const timestamp = "2027-01-02T09:00:00.000Z";
const usage = (tokens) => ({ input_tokens: 1, cache_read_input_tokens: tokens - 3, output_tokens: 2 });
const reply = (tokens, message = {}) => ({
  type: "assistant",
  timestamp,
  message: { id: "one", model: "big", usage: usage(tokens), stop_reason: "end_turn", ...message },
});
const call = (id) => reply(9, { stop_reason: "tool_use", content: [{ type: "tool_use", id }] });
const from = (block) => ({ type: "user", timestamp, message: { content: [block] } });
const result = (tool_use_id, content = "") => from({ type: "tool_result", tool_use_id, content });
const boundary = { type: "system", subtype: "compact_boundary" };
const INTERRUPTED = "[Request interrupted by user]";

const linesOf = (entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");

function transcript(entries, path = join(scratch(), "transcript.jsonl")) {
  writeFileSync(path, linesOf(entries));
  return path;
}

test.each([
  ["the last reply's, never a sum", [reply(100), reply(200), reply(200)], 200],
  ["none after a compaction", [reply(100), boundary], undefined],
  ["not a subagent's", [reply(100), { ...reply(900), isSidechain: true }], 100],
  ["not an error's", [reply(100), { ...reply(3), isApiErrorMessage: true }], 100],
  ["not what a tool printed", [reply(100), result("a", linesOf([reply(900), boundary]))], 100],
  ["none in an empty file", [], undefined],
])("tokens: %s", (_, entries, tokens) => expect(contextTokens(transcript(entries))).toBe(tokens));

test("a count from before a compaction is void, though the boundary is not written yet", () => {
  const path = transcript([reply(100)]);
  const { mtimeMs } = statSync(path);
  expect([contextTokens(path, mtimeMs + 1), contextTokens(path, mtimeMs)]).toEqual([undefined, 100]);
  expect(contextTokens(join(scratch(), "missing"))).toBeUndefined();
});

test.each([
  ["over", [call("a"), result("a"), reply(9)]],
  ["open", [call("a"), result("a")]],
  ["tool", [call("a")]],
  ["tool", [call("a"), call("b"), result("b")]],
  ["interrupted", [call("a"), from({ type: "text", text: INTERRUPTED })]],
  ["open", [call("a"), result("a", INTERRUPTED)]],
])("the turn is %s", (turn, entries) =>
  expect(tailOf(transcript(entries))).toMatchObject({ turn, model: "big" }),
);

test("the last reply is found behind entries of any size, and half a line", () => {
  const path = transcript([]);
  const sizes = fc.array(fc.oneof(fc.nat(20_000), fc.integer({ min: 15_800, max: 16_000 })), {
    maxLength: 9,
  });
  fc.assert(
    fc.property(sizes, fc.nat(100), (lengths, cut) => {
      transcript([reply(5), reply(77), ...lengths.map((length) => result("a", "é".repeat(length)))], path);
      appendFileSync(path, linesOf([reply(900)]).slice(0, cut));
      expect(contextTokens(path)).toBe(77);
    }),
  );
});

test("no more is read of 200 MB than of 100 kB", () => {
  function read(size, ending) {
    const path = transcript([]);
    truncateSync(path, size);
    appendFileSync(path, ending);
    readSync.mockClear();
    return [contextTokens(path), readSync.mock.results.reduce((sum, { value }) => sum + value, 0)];
  }
  const ending = `\n${linesOf([reply(77)])}{"type":"assi`;
  expect(read(200e6, ending)).toEqual([77, read(100e3, ending)[1]]);
  expect(read(200e6, "")).toEqual(read(10e6, ""));
});
