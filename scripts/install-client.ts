// Installs the agent clients that the end-to-end tests drive: all, or those named. They are large, and some are
// proprietary, so none is a dependency.
import { execFileSync } from "node:child_process";

const PINNED = {
  claude: { folder: ".cache/client", release: "@anthropic-ai/claude-code@2.1.358" },
  codex: { folder: ".cache/client/codex", release: "@openai/codex@0.177.4" },
  gemini: { folder: ".cache/client/gemini", release: "@google/gemini-cli@0.72.0" },
  copilot: { folder: ".cache/client/copilot", release: "@github/copilot@1.0.102" },
  opencode: { folder: ".cache/client/opencode", release: "opencode-ai@1.19.5" },
};

const named = process.argv.slice(2);
for (const [name, { folder, release }] of Object.entries(PINNED)) {
  if (named.length > 0 && !named.includes(name)) continue;
  const options = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", ...options, release], { stdio: "inherit" });
}
