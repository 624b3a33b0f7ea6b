// The real clients, cut off from the network and from the user's own settings, talking to a scripted model.
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scriptedModel } from "./client/model.ts";
import { namespace, UNSHARE } from "./client/namespace.ts";
import { PROGRAMS, prepareClaude } from "./client/programs.ts";
import { describeWith, runs } from "./prerequisite.ts";
import { BIN, scratch } from "./project.ts";

export { apiError, bash, say, tool } from "./client/model.ts";

export const describeWithClient = (title, tests, names = ["claude"]) =>
  describeWith(
    {
      [`its own copy of ${names.join(", ")} (npx tsx scripts/install-client.ts)`]: names.every((name) =>
        existsSync(PROGRAMS[name].path),
      ),
      "Linux network namespaces (unshare, ip)": runs("unshare", ...UNSHARE, "ip", "link"),
      tmux: runs("tmux", "-V"),
    },
    title,
    tests,
  );

/** Waits for a condition and gives its value. `explain` says what there was instead. */
export async function until(condition, explain = () => "") {
  for (const end = Date.now() + 90_000; Date.now() < end; await sleep(50)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Never came true: ${condition}\n${explain()}`);
}

function isolatedEnvironment(project) {
  const top = scratch();
  const folders = ["CLAUDE_CONFIG_DIR", "TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR", "TMUX_TMPDIR"];
  for (const name of ["bin", ...folders.keys()]) mkdirSync(join(top, String(name)), { mode: 0o700 });
  for (const [name, { path }] of Object.entries(PROGRAMS)) symlinkSync(path, join(top, "bin", name));
  symlinkSync(BIN, join(top, "bin/nw-kb"));
  return {
    ...project.env,
    ...Object.fromEntries(folders.map((name, at) => [name, join(top, String(at))])),
    PATH: `${join(top, "bin")}:${project.env.PATH}`,
    TERM: "xterm-256color",
    LANG: "C.UTF-8",
    SHELL: "/bin/bash",
  };
}

function paneAt(tmux, target) {
  const screen = () => tmux("capture-pane", "-p", "-t", target);
  const pane = {
    screen,
    pid: () => Number(tmux("display", "-p", "-t", target, "#{pane_pid}")),
    shows: (text) => until(() => screen().includes(text), screen),
    press: (key) => tmux("send-keys", "-t", target, key),
    async type(text) {
      tmux("send-keys", "-t", target, "-l", "--", text);
      await pane.shows(text.slice(0, 40));
    },
    async submit(text) {
      await pane.type(text);
      pane.press("Enter");
    },
  };
  return pane;
}

/** A place to run any number of clients for a project. The clients and `nw-kb` are on its PATH. */
export async function sandbox(
  project,
  { allow = ["Bash", "Read", "Edit", "Write", "mcp__nw-kb"], env = {} } = {},
) {
  const shared = { ...isolatedEnvironment(project), ...env };
  const models = [];
  const { port, run, tmux, TMUX } = await namespace(shared, (agent, request) =>
    models[agent].answer(request),
  );

  /** A scripted model, and ways to run a client against it in a folder: the project's, or a worktree. */
  function agentOf(name, folder, ...steps) {
    const program = PROGRAMS[name];
    const model = scriptedModel(program);
    const address = `http://127.0.0.1:${port}/${models.push(model) - 1}`;
    const own = { ...program.prepare({ env: shared, root: folder.root, address, allow }), ...env };
    const options = { cwd: folder.root, env: { ...shared, TMUX, ...own } };
    model.script(...steps);
    return {
      ...model,
      /** Waits for a request that brings this text, and gives it. */
      hears: (text) =>
        until(
          () => model.requests.find(({ latest }) => latest.includes(text)),
          () => `${text}\nThe last request brought: ${model.requests.at(-1)?.latest.slice(-2000)}`,
        ),
      headless: (prompt, ...args) => run(name, [...program.headless, prompt, ...args], options),
      /** Any program, in the clients' network and with this agent's environment. */
      run: (command, ...args) => run(command, args, options),
      /** nw-kb, with this agent's environment. */
      kb: (...args) => run("nw-kb", args, options),
      /** The client in a tmux pane, once it is ready for input. */
      async terminal(...args) {
        const session = ["new-session", "-dPF", "#{pane_id}", "-x", "160", "-y", "50", "-c", folder.root];
        const variables = Object.entries(own).flatMap(([key, value]) => ["-e", `${key}=${value}`]);
        const target = tmux(...session, ...variables, "env", name, ...args);
        const pane = paneAt(tmux, target);
        await until(() => program.ready.test(pane.screen()), pane.screen);
        return pane;
      },
    };
  }
  const trust = (root, trusted) => prepareClaude(shared.CLAUDE_CONFIG_DIR, root, allow, trusted);
  const agent = (folder, ...steps) => agentOf("claude", folder, ...steps);
  return { agent, agentOf, tmux, trust, pane: (target) => paneAt(tmux, target) };
}
