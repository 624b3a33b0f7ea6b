import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Client, ClientDriver } from "../clients/client.ts";
import { Failure, tryOr } from "../errors.ts";
import { launcherOf } from "../workspace/gate-hooks.ts";
import { outsideHook } from "../git/git.ts";
import type { GitPlace } from "../workspace/place.ts";
import { mainRootOf } from "../workspace/worktrees.ts";
import { type Pane, transition, type Watch, withRun } from "./machine/state.ts";
import { LINES } from "./machine/words.ts";
import { clientOf, updateWatch } from "./saved.ts";
import { tmux, viewPane } from "./tmux.ts";
import { processTree } from "./process-tree.ts";

/** These describe the caller's terminal, or its place in the crew. */
const CALLERS_OWN = /^(TERM(_PROGRAM.*)?|TMUX_PANE|PWD|OLDPWD|SHLVL|_|NW_AGENT|NW_KB_VAULT)$/;

/** One word to tmux's parser, whatever it holds. */
const word = (text: string): string =>
  `"${text.replace(/[^\w\u0080-\uffff]/g, (one) => `\\${one.charCodeAt(0).toString(8).padStart(3, "0")}`)}"`;

function sessionName({ repo, agent }: GitPlace, socket?: string): string {
  const project = basename(mainRootOf(repo));
  const wanted = `${project}-${agent}`.replace(/[^\p{L}\p{N}_-]+/gu, "-");
  const taken = tmux(socket, ["list-sessions", "-F", "#{session_name}"])?.split("\n") ?? [];
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = `${wanted}-${number}`;
  return name;
}

/** Ends whatever still runs in a pane that the watch opened. A client that is stuck would ignore SIGHUP. */
function killClient(pane: Pane): void {
  const pid = viewPane(pane)?.pid;
  for (const running of pid ? processTree(pid) : []) {
    // It may have ended meanwhile.
    if (running.pid !== process.pid) tryOr(false, () => process.kill(running.pid, "SIGKILL"));
  }
}

/** Lets the pane close with its client. */
export function releasePane({ launch, run: { pane } }: Watch): void {
  if (launch && pane && viewPane(pane)) tmux(pane.socket, ["set-option", "-put", pane.id, "remain-on-exit"]);
}

export function closePane({ launch, run: { pane } }: Watch): void {
  if (launch && pane && viewPane(pane)) tmux(pane.socket, ["kill-pane", "-t", pane.id]);
}

export function requireDriver({ driver, title }: Client): ClientDriver {
  if (driver) return driver;
  throw new Failure(
    `The watch cannot run ${title}. Start it yourself, and to guard its stops: nw-kb watch resume`,
  );
}

/** Runs the client in its old pane if that is still there, else in a new session, with the caller's environment. */
export async function launchClient(place: GitPlace, watch: Watch, client?: string): Promise<Pane> {
  const { repo, agent, vault } = place;
  const driver = requireDriver(clientOf(watch));
  const env = Object.fromEntries(
    Object.entries(outsideHook()).filter(
      ([name]) => !CALLERS_OWN.test(name) && !driver.droppedEnv.test(name),
    ),
  );
  const variables = Object.entries({
    ...env,
    // PATH cannot hold a folder with a colon in its name.
    ...(!launcherOf(repo).includes(":") && { PATH: `${env.PATH ?? ""}:${dirname(launcherOf(repo))}` }),
    NW_AGENT: agent,
    NW_KB_VAULT: join(repo.root, "vault") === vault ? "" : vault,
    ...driver.env,
  }).flatMap(([name, value]) => (name === "TMUX" ? [] : ["-e", `${name}=${value}`]));
  // The shell changes folder, since tmux falls back on the home folder when a worktree is gone.
  const command = ["sh", "-c", `cd "$0" && exec env ${client ?? driver.command} "$@"`, repo.root];
  const program = [
    ...variables,
    ...command,
    ...(driver.args ?? []),
    ...(watch.launch ?? []),
    "--",
    LINES.start,
  ];
  const old = watch.run.pane && viewPane(watch.run.pane) ? watch.run.pane : undefined;
  // A reboot removes the socket's folder.
  const socket =
    watch.run.pane && existsSync(dirname(watch.run.pane.socket)) ? watch.run.pane.socket : undefined;
  const target = old?.id ?? `=${sessionName(place, socket)}:`;
  if (old) killClient(old);
  const script = [
    old
      ? ["respawn-pane", "-k", "-t", target, ...program]
      : ["new-session", "-d", "-s", target.slice(1, -1), "-x", "160", "-y", "50", ...program],
    // The pane stays after the client exits, since its last lines show why.
    ["set-option", "-p", "-t", target, "remain-on-exit", "on"],
    ["display", "-p", "-t", target, "#{pid} #{pane_id} #{socket_path}"],
  ];
  // On standard input, since the environment holds keys and any user can read a process's arguments.
  const input = `${script.map((words) => words.map(word).join(" ")).join(" ; ")}\n`;
  const output = tmux(socket, ["start-server", ";", "source-file", "-"], { input, env, must: true });
  const [, server, id = "", path = ""] = /^(\d+) (%\d+) (.+)$/m.exec(output ?? "") ?? [];
  const pane = { socket: path, server: Number(server), id, at: Date.now() };
  await updateWatch(repo, agent, (known) => transition(withRun(known, { pane })));
  return pane;
}
