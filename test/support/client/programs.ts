// How to run each real client with no account: where it is, what points it at the mock API, and its shell tool.
// `prepare` writes its settings into scratch folders, with the project trusted, and gives its variables.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

const INSTALLED = process.env.NW_KB_TEST_CLIENT ?? resolve(import.meta.dirname, "../../../.cache/client");
const PLATFORM = `linux-${process.arch}`;
const TARGET = `${process.arch === "arm64" ? "aarch64" : "x86_64"}-unknown-linux-musl`;
const KEY = "sk-made-up-00000000000000000000";

function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
}

/** Answers the first-run prompts, and allows tools so that no dialog opens for them. */
export function prepareClaude(folder, root, allow, trusted = true) {
  const path = join(folder, ".claude.json");
  const known = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
  put(path, {
    ...known,
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
    projects: { ...known.projects, [root]: { hasTrustDialogAccepted: trusted } },
  });
  const settings = { permissions: { allow, disableAutoMode: "disable" }, enableAllProjectMcpServers: true };
  put(join(folder, "settings.json"), settings);
}

export const PROGRAMS = {
  claude: {
    path: join(INSTALLED, `node_modules/@anthropic-ai/claude-code-${PLATFORM}/claude`),
    headless: ["-p"],
    ready: /─\n❯/,
    asksForSummary: /create a detailed summary/,
    shell: (command) => ({ tool: "Bash", input: { command } }),
    prepare({ env, root, address, allow }) {
      prepareClaude(env.CLAUDE_CONFIG_DIR, root, allow);
      return {
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        ANTHROPIC_API_KEY: KEY,
        ANTHROPIC_BASE_URL: address,
      };
    },
  },
  codex: {
    path: join(INSTALLED, `codex/node_modules/@openai/codex-${PLATFORM}/vendor/${TARGET}/bin/codex`),
    headless: ["exec", "--dangerously-bypass-hook-trust"],
    ready: /─\n›/,
    asksForSummary: /CONTEXT CHECKPOINT COMPACTION/,
    shell: (cmd) => ({ tool: "exec_command", input: { cmd, login: false, yield_time_ms: 30_000 } }),
    prepare({ env, root, address }) {
      const settings = [
        'model = "gpt-5.5"',
        'model_provider = "mock"',
        "check_for_update_on_startup = false",
        // Its sandbox makes placeholders in each folder that it may write to.
        "[sandbox_workspace_write]",
        "exclude_slash_tmp = true",
        "[notice.model_migrations]",
        '"gpt-5.5" = "gpt-6-sol"',
        "[model_providers.mock]",
        'name = "mock"',
        `base_url = "${address}/v1"`,
        'env_key = "MOCK_KEY"',
        'wire_api = "responses"',
        "request_max_retries = 0",
        "stream_max_retries = 0",
        `[projects.${JSON.stringify(root)}]`,
        'trust_level = "trusted"',
      ];
      put(join(env.HOME, ".codex/config.toml"), `${settings.join("\n")}\n`);
      return { MOCK_KEY: KEY };
    },
  },
  gemini: {
    path: join(INSTALLED, "gemini/node_modules/@google/gemini-cli/bundle/gemini.js"),
    headless: ["-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p"],
    asksForSummary: /<state_snapshot>/,
    shell: (command) => ({ tool: "run_shell_command", input: { command } }),
    prepare({ env, root, address }) {
      put(join(env.HOME, ".gemini/settings.json"), {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
      });
      put(join(env.HOME, ".gemini/trustedFolders.json"), { [root]: "TRUST_FOLDER" });
      return { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: address, GEMINI_CLI_NO_RELAUNCH: "true" };
    },
  },
  copilot: {
    path: join(INSTALLED, `copilot/node_modules/@github/copilot-${PLATFORM}/copilot`),
    headless: ["--allow-all-tools", "-p"],
    asksForSummary: /detailed summary of the conversation/,
    shell: (command) => ({ tool: "bash", input: { command, description: "Run", initial_wait: 90 } }),
    prepare({ env, root, address }) {
      put(join(env.HOME, ".copilot/config.json"), { trustedFolders: [root] });
      return {
        COPILOT_OFFLINE: "true",
        COPILOT_PROVIDER_BASE_URL: `${address}/v1`,
        COPILOT_PROVIDER_MAX_PROMPT_TOKENS: "100000",
        COPILOT_MODEL: "mock",
      };
    },
  },
  opencode: {
    path: join(INSTALLED, `opencode/node_modules/opencode-${PLATFORM}/bin/opencode`),
    headless: ["run"],
    asksForSummary: /anchored summary|summary of (our|the) conversation/i,
    shell: (command) => ({ tool: "bash", input: { command, description: "Run" } }),
    prepare({ address }) {
      const mock = {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: `${address}/v1`, apiKey: KEY },
        models: { m: { limit: { context: 100_000, output: 4000 } } },
      };
      return {
        OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider: { mock }, model: "mock/m" }),
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        // It tries to install the types for plugins, and would retry for over a minute.
        npm_config_fetch_retries: "0",
      };
    },
  },
};
