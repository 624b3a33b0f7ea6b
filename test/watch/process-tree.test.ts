import { expect, test } from "vitest";
import { processTree, usageBetween } from "../../src/watch/process-tree.ts";

test.each([
  ["Linux", "23:59:50", "1-00:00:10", "00:00:10"],
  ["macOS", "119:50.50", "120:10.50", "0:10.00"],
])("a client's CPU and memory include its children's, on %s", (_, first, second, child) => {
  const before = processTree(7, `    7     1  1000 ${first}\n`);
  const after = processTree(
    7,
    `    9     7    24 ${child}\n    7     1  1000 ${second}\n    8     1   500 ${first}\n`,
  );
  expect(usageBetween(before, after, 60_000)).toEqual({ cpu: 50, memory: 2 ** 20 });
});
