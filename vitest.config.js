import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const WITH_CLIENTS = "test/**/*.client.test.ts";

// The tests that drive real agent clients are slow and need those installed, so `npm run test:clients` runs them apart.
export default defineConfig(({ mode }) => ({
  define: { BUILD_ID: '"test"' },
  test: {
    include: [mode === "clients" ? WITH_CLIENTS : "test/**/*.test.ts"],
    exclude: mode === "clients" ? [] : [WITH_CLIENTS],
    // The tests mostly wait for the programs that they start, so one worker for each core would leave time unused.
    maxWorkers: mode === "clients" ? 1 : availableParallelism() + 1,
    globalSetup: ["test/support/global-setup.ts"],
    setupFiles: ["test/support/seed.ts"],
    testTimeout: mode === "clients" ? 400_000 : 120_000,
    hookTimeout: 120_000,
  },
}));
