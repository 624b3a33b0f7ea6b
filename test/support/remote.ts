// Clones that share nothing but a bare repository.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { soon } from "./crew.ts";
import { folderAt } from "./project.ts";
import { signIn } from "./sign-in.ts";

/** The sign-in project, pushed to a bare repository. `clone` makes a machine whose one agent has that name. */
export function pushedProject(files = {}) {
  const first = signIn(files);
  const top = dirname(first.root);
  const bare = folderAt(join(top, "shop.git"), first.home);
  first.git("clone", "-q", "--bare", ".", bare.root);
  function clone(name, { url = bare.root, joins = true } = {}) {
    const folder = folderAt(join(top, name), join(top, `home-${name}`));
    mkdirSync(folder.home);
    first.git("clone", "-q", url, folder.root);
    if (joins) folder.git("config", "nw-kb.remote", "origin");
    return folder;
  }
  const document = () => JSON.parse(bare.git("log", "-1", "--format=%b", "refs/nw-kb/crew"));
  /** Changes the crew's state as no nw-kb did. */
  function plant(changes) {
    const input = `nw-kb crew state\n\n${JSON.stringify({ ...document(), ...changes })}`;
    const commit = bare.run("git", ["commit-tree", "refs/nw-kb/crew^{tree}"], { input }).stdout.trim();
    bare.git("update-ref", "refs/nw-kb/crew", commit);
  }
  return { bare, clone, document, plant };
}

/** Serves a bare repository with `git daemon` on 127.0.0.1. `stop` also cuts every transfer that is under way. */
export async function serve(bare) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await new Promise((closed) => probe.close(closed));
  const url = `git://127.0.0.1:${port}/shop.git`;
  const flags = [
    "--reuseaddr",
    "--listen=127.0.0.1",
    `--port=${port}`,
    "--export-all",
    "--enable=receive-pack",
  ];
  let daemon;
  async function start() {
    const options = { env: bare.env, detached: true, stdio: "ignore" };
    daemon = spawn("git", ["daemon", ...flags, `--base-path=${dirname(bare.root)}`], options);
    await soon(() => bare.run("git", ["ls-remote", url]).code === 0);
  }
  async function stop() {
    if (daemon.exitCode !== null || daemon.signalCode) return;
    process.kill(-daemon.pid, "SIGTERM");
    await once(daemon, "exit");
  }
  await start();
  onTestFinished(stop);
  return { url, start, stop };
}

/** Sets the clock of a machine's commands ahead or back. It goes on ticking. */
export function skew(folder, minutes) {
  const file = join(folder.home, "clock.cjs");
  writeFileSync(
    file,
    `const Real = Date;
    const now = () => Real.now() + ${minutes * 60_000};
    globalThis.Date = class extends Real {
      constructor(...given) { super(...(given.length > 0 ? given : [now()])); }
      static now = now;
    };`,
  );
  folder.env.NODE_OPTIONS = `--require ${file}`;
}

/** Runs `work` while a machine cannot reach its remote. */
export function offline(folder, work) {
  const url = folder.git("remote", "get-url", "origin");
  folder.git("remote", "set-url", "origin", join(folder.home, "nowhere.git"));
  work();
  folder.git("remote", "set-url", "origin", url);
}
