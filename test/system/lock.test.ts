import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, renameSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test, vi } from "vitest";
import { withLock } from "../../src/system/lock.ts";
import { describeWith, runs } from "../support/prerequisite.ts";
import { chunk, later } from "../support/crew.ts";
import { BIN, ended, scratch } from "../support/project.ts";
import { signIn } from "../support/sign-in.ts";

const NAMESPACE = ["unshare", "--user", "--map-root-user", "--pid", "--fork", "--kill-child"];

/** Another process, which takes the lock and keeps it until its input ends. */
async function holder(folder, wrapper = [], options = {}) {
  const contents = `import { withLock } from "./src/system/lock.ts";
    withLock(${JSON.stringify(folder)}, () => new Promise((release) => {
      console.log("held");
      process.stdin.on("end", release).resume();
    }), ${JSON.stringify(options)});`;
  const outfile = join(scratch(), "holder.cjs");
  buildSync({ stdin: { contents, resolveDir: resolve(".") }, bundle: true, platform: "node", outfile });
  const [program, ...args] = [...wrapper, process.execPath, outfile];
  const child = spawn(program, args);
  onTestFinished(() => child.kill("SIGKILL"));
  await once(child.stdout, "data");
  return child;
}

async function expectToWait(folder, until) {
  const work = vi.fn();
  const mine = withLock(folder, work);
  await setTimeout(300);
  expect(work).not.toHaveBeenCalled();
  until();
  await mine;
  expect(work).toHaveBeenCalledOnce();
  expect(readdirSync(folder)).toEqual([]);
}

/** Stops the clock, so that no ticket can merely grow old. */
function stopClock() {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
}

test("a living holder keeps the lock, however long it has had it", async () => {
  const folder = scratch();
  const child = await holder(folder);
  const [ticket] = readdirSync(folder);
  renameSync(join(folder, ticket), join(folder, ticket.replace(/-\d+/, "-1000")));
  await expectToWait(folder, () => child.kill("SIGKILL"));
});

test("without a pipe, the process id tells that a holder was killed", async () => {
  const folder = scratch();
  const child = await holder(folder, [], { noProcess: true });
  stopClock();
  await expectToWait(folder, () => child.kill("SIGKILL"));
});

describeWith({ "PID namespaces (unshare)": runs(...NAMESPACE, "true") }, "in another PID namespace", () => {
  test.each([
    ["lets go", (child) => child.stdin.end(), {}],
    ["has no pipe, and lets go", (child) => child.stdin.end(), { noProcess: true }],
    ["is killed", (child) => child.kill("SIGKILL"), {}],
  ])("a holder is waited for until it %s", async (_, end, options) => {
    const folder = scratch();
    const child = await holder(folder, NAMESPACE, options);
    stopClock();
    await expectToWait(folder, () => end(child));
  });

  test("a writer that cannot see the holder's process waits for it", async () => {
    const folder = scratch();
    let other;
    await withLock(folder, async () => {
      const [ticket] = readdirSync(folder);
      other = holder(folder, NAMESPACE);
      expect(await Promise.race([other, setTimeout(700, "waiting")])).toBe("waiting");
      expect(existsSync(join(folder, ticket))).toBe(true);
    });
    await other;
  });
});

const MOUNTS = ["unshare", "--user", "--map-root-user", "--mount"];

describeWith({ "mount namespaces (unshare)": runs(...MOUNTS, "true") }, "with a read-only folder", () => {
  const sandboxed = (folder) => [...MOUNTS, "sh", "-c", 'mount -o bind,ro "$0" "$0" && exec "$@"', folder];

  test("with .git read-only, `done` ends its step and says why it claims nothing, and the digest is still given", () => {
    const repo = signIn({ "vault/chunks/chunk-a.md": chunk(), "vault/chunks/chunk-b.md": chunk() });
    repo.kb("next", "--claim");
    const [program, ...words] = [...sandboxed(repo.path(".git")), process.execPath, BIN];
    const inside = (args, options) => repo.run(program, [...words, ...args], options);
    expect(inside(["done", "It works.", "--claim"])).toMatchObject(
      ended(0, /chunk-a is done.*Nothing was claimed.*read-only here/s),
    );
    // By then the claim on chunk-a has ended, and cannot be deleted.
    expect(inside(["digest"], later(5))).toMatchObject(ended(0, /chunk-a is done\. It works\./));
  });

  test("a writer inside the sandbox and one outside it wait for each other, and leave nothing behind", async () => {
    const [folder, spare] = [scratch(), join(scratch(), "spare")];
    let starting;
    await withLock(
      folder,
      async () => {
        starting = holder(folder, sandboxed(folder), { spare });
        expect(await Promise.race([starting, setTimeout(700, "waiting")])).toBe("waiting");
      },
      { spare },
    );
    const inside = await starting;
    const outside = withLock(folder, () => "written", { spare });
    expect(await Promise.race([outside, setTimeout(300, "waiting")])).toBe("waiting");
    inside.kill("SIGKILL");
    expect([await outside, existsSync(spare)]).toEqual(["written", false]);
  });
});
