import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const ALL = ["test/**/*.test.ts"];
/** These drive real agent clients, and need them installed. */
const CLIENTS = ["test/**/*.client.test.ts"];
/** These drive a browser or other languages' test runners, or run the tour, the manual or the benchmark. */
const SLOW = [
  "test/{plugin,ui}/**/*.test.ts",
  "test/proofs/{shortcuts,honest}.test.ts",
  "test/scripts/{example,manual,bench}.test.ts",
];

/** By `--mode`. With none, vitest runs all but the clients' tests. */
const GROUPS = {
  test: { include: ALL, exclude: CLIENTS },
  quick: { include: ALL, exclude: [...CLIENTS, ...SLOW] },
  slow: { include: SLOW, exclude: CLIENTS, maxWorkers: 2, testTimeout: 300_000 },
  clients: { include: CLIENTS, maxWorkers: 1 },
};

export default defineConfig(({ mode }) => ({
  define: { BUILD_ID: '"test"' },
  test: {
    // The tests mostly wait for the programs that they start, so one worker for each core would leave time unused.
    maxWorkers: availableParallelism() + 1,
    globalSetup: ["test/support/global-setup.ts"],
    setupFiles: ["test/support/seed.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    ...GROUPS[mode],
  },
}));
