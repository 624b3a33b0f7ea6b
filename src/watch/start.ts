import { existsSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { simpleGit } from "simple-git";
import { CLIENTS, DEFAULT_CLIENT } from "../clients/all.ts";
import type { Client } from "../clients/client.ts";
import { Failure, Refusal } from "../errors.ts";
import { installGitHooks } from "../gate/install.ts";
import { gitHooks } from "../workspace/gate-hooks.ts";
import { readBlobs } from "../git/git.ts";
import { type GitPlace, placeOf, requireGit } from "../workspace/place.ts";
import { sleep } from "../system/processes.ts";
import { mainRootOf } from "../workspace/worktrees.ts";
import { span } from "../scripture/phrases.ts";
import { CONFIG_FILE } from "../scripture/config/config.ts";
import { openIndexedWorkspace } from "../store/workspace.ts";
import { codeCommit } from "./code-commit.ts";
import { observe } from "./observe.ts";
import { findAgent, stopNow } from "./control.ts";
import { closePane, launchClient, requireDriver } from "./launch.ts";
import { isDead, lastError } from "./machine/diagnose.ts";
import { log, newWatch, type Pane, transition, type Watch } from "./machine/state.ts";
import { loadWatch, pauseFile, updateOrCreateWatch } from "./saved.ts";
import { readSettings } from "./settings.ts";
import { newQuestions } from "./tick.ts";
import { lastLines, tmux, viewPane } from "./tmux.ts";
import { spawnWatchdog } from "./watchdog-process.ts";

export interface StartOptions {
  readonly flags: Readonly<Record<string, string>>;
  /** For the client. */
  readonly args: readonly string[];
  readonly ends?: Watch["ends"];
  /** How long to wait for the first reply. */
  readonly wait: number;
  readonly tell: (text: string) => void;
}

export interface Started {
  readonly agent: string;
  readonly worktree: string;
  readonly session: string;
  /** Why there was no first reply. The client and its watchdog run on. */
  readonly problem?: string;
}

/** Beside the main worktree, where the project's own tools will not come across it. */
async function makeWorktree({ repo, prefix }: GitPlace, agent: string): Promise<GitPlace> {
  const root = join(`${mainRootOf(repo)}-agents`, agent);
  const git = simpleGit(repo.root);
  const branch = (await git.branchLocal()).all.includes(agent);
  const config = `${branch ? `refs/heads/${agent}` : "HEAD"}:${prefix}${CONFIG_FILE}`;
  if (!(await readBlobs(repo.root, [config])).has(config)) {
    const where = branch ? `The branch ${agent}` : "The last commit";
    throw new Failure(`${where} has no vault, so a worktree of it would have none. Commit what init wrote.`);
  }
  await git.raw(["worktree", "add", "--quiet", ...(branch ? [root, agent] : ["-b", agent, root])]);
  return { ...requireGit(placeOf(join(root, prefix))), agent };
}

const LOOK_EVERY = 250;
/** A starting client shows no input box either, so a dialog counts only once it has stayed. */
const LOOKS_BEFORE_TELLING = 8;

/** Gives the problem, if there is no reply in time. */
async function firstReply(
  place: GitPlace,
  pane: Pane,
  attach: string,
  options: StartOptions,
): Promise<string | undefined> {
  const began = Date.now();
  let looksAtDialog = 0;
  for (;;) {
    await sleep(LOOK_EVERY);
    const watch = loadWatch(place.repo, place.agent);
    if (!watch) throw new Refusal("The watch was stopped before the first reply.");
    const { run } = watch;
    const observation = observe(watch);
    if (isDead(watch, observation)) {
      const words = lastLines(pane);
      await stopNow(place);
      throw new Failure(`The client ended before its first reply. Check --client or nw-kb.client.\n${words}`);
    }
    const error = lastError(watch, observation);
    if (error) return `The first request failed. ${error.text}`;
    const replied = run.answered === true || observation.tail?.turn === "tool";
    // A reply is in the transcript a moment before the dialog that it opens is on the screen.
    const settled =
      run.turn?.at !== undefined &&
      (observation.tail?.turn !== "tool" || Date.now() - observation.tail.at > 3000);
    if (replied && settled && !run.dialog && observation.screen !== "dialog") return undefined;
    looksAtDialog = observation.screen === "dialog" ? looksAtDialog + 1 : 0;
    if (looksAtDialog === LOOKS_BEFORE_TELLING)
      options.tell(`A dialog is open. To answer it: ${attach}\n${lastLines(pane)}`);
    if (Date.now() - began < options.wait) continue;
    if (observation.screen === "dialog") return "A dialog is still open.";
    return `No reply came in ${span(options.wait)}.${run.heard ? "" : " No hook has run either: try nw-kb doctor."}`;
  }
}

/** The client that a command names, as in `npx @openai/codex`. Failing that, the first one that is wired in `root`. */
async function clientFor(root: string, command = ""): Promise<Client> {
  for (const word of command.split(/\s+/).filter((one) => !one.includes("="))) {
    const named = CLIENTS.find(({ name }) => basename(word).split(/\W/).includes(name));
    if (named) return named;
  }
  for (const client of CLIENTS)
    if (client.driver && existsSync(join(root, (await client.setup()).hooksFile))) return client;
  return DEFAULT_CLIENT;
}

/** Runs a client for the agent in tmux, with a watchdog, and waits for its first reply. */
export async function start(here: GitPlace, agent: string, options: StartOptions): Promise<Started> {
  const { flags, args, ends } = options;
  const { client, limits, notify } = await readSettings(here.repo, flags);
  const kind = await clientFor(here.repo.root, client);
  const driver = requireDriver(kind);
  tmux(undefined, ["-V"], { must: true });
  const place = findAgent(here, agent) ?? (await makeWorktree(here, agent));
  const { repo, vault } = place;
  const { hooksFile } = await kind.setup();
  if (!existsSync(join(repo.root, hooksFile))) {
    throw new Failure(
      `${repo.root} has no ${hooksFile}, so no hook would run. Commit what this writes: nw-kb init --client ${kind.name}`,
    );
  }
  if ((await gitHooks(repo)).some(({ gated }) => !gated)) await installGitHooks(place);
  await newQuestions(await openIndexedWorkspace(place), place);
  const barren = { commit: await codeCommit(place), compactions: 0 };
  const { watch } = await updateOrCreateWatch(repo, agent, (old) => {
    if (old && (old.launch || old.run.heard) && !isDead(old, observe(old)))
      throw new Refusal(`${agent} is running already. To end it first: nw-kb watch stop ${agent}`);
    if (old) closePane(old);
    rmSync(pauseFile(repo, agent), { force: true });
    const fresh = newWatch(
      { agent, vault, limits, flags, barren, ends, client: kind.name, launch: args },
      Date.now(),
    );
    return transition(fresh, log("start", "Started."));
  });
  const pane = await launchClient(place, watch, client).catch(async (error: unknown) => {
    await stopNow(place);
    throw error;
  });
  spawnWatchdog(place);
  const advice = driver.advice?.([client ?? "", ...args], [...new Set([repo.commonDir, repo.gitDir])]);
  if (advice) options.tell(advice);
  if (!notify) options.tell("Alerts will only be logged. To get them: git config nw-kb.notify COMMAND");
  const session = viewPane(pane)?.session ?? "";
  const problem = await firstReply(place, pane, `tmux attach -t ${session}`, options);
  return { agent, worktree: repo.root, session, problem };
}
