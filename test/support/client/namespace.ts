import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";

const isRoot = process.getuid?.() === 0;
export const UNSHARE = isRoot ? ["-n"] : ["-rn"];
const ENTER = isRoot ? ["-n"] : ["-n", "-U", "--preserve-credentials"];

/** Empty for a process that has ended. */
function networkOf(pid) {
  try {
    return readlinkSync(`/proc/${pid}/ns/net`);
  } catch {
    return "";
  }
}

/** When the test ends, so does all that it ran in this process's network, down to a hook that has lost its parent. */
function endWithTest(pid) {
  // While this is open, no other network can be given the same name.
  const held = openSync(`/proc/${pid}/ns/net`, "r");
  const network = readlinkSync(`/proc/self/fd/${held}`);
  if (network === networkOf("self")) throw new Error("The mock API is not in a network of its own.");
  const inside = () =>
    readdirSync("/proc").filter((name) => /^\d+$/.test(name) && networkOf(name) === network);
  onTestFinished(() => {
    for (let left; (left = inside()).length > 0;) spawnSync("kill", ["-KILL", ...left]);
    closeSync(held);
  });
}

/** A network with nothing on it but the mock API, and a tmux server of its own. All ends with the test. */
export async function namespace(env, answer) {
  const socket = join(env.TMUX_TMPDIR, "tmux");
  const command = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", process.execPath];
  const api = spawn("unshare", [...UNSHARE, ...command, join(import.meta.dirname, "api.js"), socket], {
    env,
    stdio: ["ignore", "inherit", "inherit", "ipc"],
  });
  const [{ port }] = await once(api, "message");
  endWithTest(api.pid);
  api.on("message", async ({ id, agent, request }) =>
    api.send({ id, reply: await answer(agent, request) }, () => {}),
  );

  /** Never synchronous: this process has to answer for the model meanwhile. */
  const run = (program, args, options = {}) =>
    new Promise((done) => {
      const words = ["-t", String(api.pid), ...ENTER, program, ...args];
      const child = execFile("nsenter", words, { env, ...options }, (_, stdout, stderr) => {
        done({ code: child.exitCode, stdout, stderr, output: stdout + stderr });
      });
      child.stdin.end();
    });

  function tmux(...args) {
    const ran = spawnSync("tmux", ["-N", "-u", "-S", socket, ...args], { env, encoding: "utf8" });
    if (ran.status !== 0) throw new Error(`tmux ${args.join(" ")}: ${ran.stderr}`);
    return ran.stdout.trimEnd();
  }
  await run("tmux", ["-S", socket, "-f", "/dev/null", "start-server", ";", "set", "-s", "exit-empty", "off"]);
  const server = Number(tmux("display", "-p", "#{pid}"));
  return { port, run, tmux, TMUX: `${socket},${server},0` };
}
