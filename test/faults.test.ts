// The soak. SOAK_SEED and SOAK_ROUNDS set its course and length; `npm run soak` runs a long one.
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { describeWith, runs } from "./support/prerequisite.ts";
import { BIN, ended, folderAt, scratch } from "./support/project.ts";
import { ARC, LEDGER, LOCK, signIn } from "./support/sign-in.ts";

const SEED = Number(process.env.SOAK_SEED ?? 1);
const ROUNDS = Number(process.env.SOAK_ROUNDS ?? 10);

const READS = [
  ["query", "failures"],
  ["check"],
  ["status"],
  ["digest"],
  ["why", LOCK],
  ["show", "arc-login"],
  ["review"],
];
const STACK_TRACE = /^\s+at .*:\d+/m;

const indexFiles = (repo) =>
  repo.run("find", [".git", "-type", "f", "-path", "*nw-kb/cache/*.db"]).stdout.match(/.+/g) ?? [];

/** Every reading command answers, and as it would with no index. */
function expectFreshAnswers(repo, words = "failures") {
  const answers = () =>
    [["check"], ["status"], ["query", words, "--limit", "999"]].map((args) => repo.json(...args));
  const kept = answers();
  expect(kept[2].results).not.toEqual([]);
  expect(indexFiles(repo)).not.toEqual([]);
  repo.run("sh", ["-c", "rm -rf .git/nw-kb/cache"]);
  expect(kept).toEqual(answers());
}

function expectAllRead(run) {
  for (const args of READS)
    expect(run(args), args[0]).toMatchObject({ code: 0, stdout: expect.stringMatching(/\w/) });
}

test(
  "8 writers and readers, killed at random over an index that is damaged at random, lose nothing",
  async () => {
    const repo = signIn();
    const steps = fc.sample(fc.record({ kind: fc.nat(9), fate: fc.nat(9), delay: fc.nat(600) }), {
      seed: SEED,
      numRuns: 8 * ROUNDS,
      unbiased: true,
    });
    const promised = [];
    async function take({ kind, fate, delay }, word) {
      const writes = [
        ["log", word],
        ["set", "arc-login", `tags+=${word}`],
        ["new", "lesson", word],
      ];
      const args = writes[kind % 5] ?? READS[delay % READS.length];
      const { child, done } = repo.start(args);
      if (fate < 2) void setTimeout(delay).then(() => child.kill("SIGKILL"));
      if (fate === 2)
        repo.run("sh", ["-c", 'for f; do echo "not a database" > "$f"; done', "-", ...indexFiles(repo)]);
      const { code, output } = await done;
      expect(output).not.toMatch(STACK_TRACE);
      if (!child.killed) expect(code, `${args.join(" ")}: ${output}`).toBe(0);
      if (code === 0 && writes.includes(args)) promised.push(word);
    }
    const queue = steps.entries();
    await Promise.all(
      Array.from({ length: 8 }, async () => {
        for (const [at, step] of queue) await take(step, `soak-w${at}w`);
      }),
    );
    const written = repo.run("grep", ["-rh", "soak", "vault"]).stdout;
    expect(promised.filter((word) => !written.includes(word))).toEqual([]);
    expect(repo.json("check").problems).toEqual([]);
    expectFreshAnswers(repo, "soak");
  },
  12_000 * ROUNDS,
);

test("an index with pages overwritten, or cut short, costs only a rebuild", () => {
  const repo = signIn();
  for (const damage of [(bytes) => bytes.fill(7, 4096), (bytes) => bytes.subarray(0, 6000)]) {
    repo.kb("query", "failures");
    for (const file of indexFiles(repo).map(repo.path)) writeFileSync(file, damage(readFileSync(file)));
    expectFreshAnswers(repo);
  }
});

test("in the middle of a rebase everything answers, and the conflict is named", () => {
  const repo = signIn();
  const other = repo.worktree("other");
  for (const side of [repo, other]) {
    side.replace(ARC, "People", side.root);
    side.commit();
  }
  expect(other.run("git", ["rebase", "main"]).code).toBe(1);
  for (const args of [...READS, ["log", "Rebasing"]])
    expect(other.try(args), args[0]).toMatchObject(
      args[0] === "check" ? ended(1, /merge-marker/) : { code: 0 },
    );
});

test("a shallow clone, in a path with spaces and quotes, with symlink loops, works through to a commit", () => {
  const origin = signIn();
  origin.write({ [LOCK]: "const tries = 3;\n" });
  origin.commit();
  const root = join(scratch(), `it's a "clone" $HOME`);
  origin.git("clone", "-q", "--depth=1", `file://${origin.root}`, root);
  const repo = folderAt(root, origin.home);
  symlinkSync(".", repo.path("vault/loop"));
  symlinkSync("self.md", repo.path("vault/self.md"));
  repo.kb("init");
  expectAllRead((args) => repo.try(args));
  repo.kb("verify");
  repo.commit();
  repo.write({ "vault/a.md": "[[nowhere]]" });
  expect(repo.tryCommit()).toMatchObject(ended(1, /link-broken/));
  expect(repo.try(["check", "--since", "HEAD~5"])).toMatchObject(ended(2, /fetched/));
});

test("no id, link or symlink reads or writes outside the vault", () => {
  const repo = signIn({
    "secret.md": "---\ntype: lesson\n---\nhunter2\n",
    "vault/a.md": "![[../secret]] ![[out]]\n",
  });
  symlinkSync("../secret.md", repo.path("vault/out.md"));
  mkdirSync(repo.path("elsewhere"));
  repo.run("rm", ["-rf", "vault/lessons"]);
  symlinkSync("../elsewhere", repo.path("vault/lessons"));
  const { mtimeMs } = statSync(repo.path("secret.md"));
  for (const args of [
    ...["a", "out", "../secret", repo.path("secret.md")].map((id) => ["show", id]),
    ...["out", "../secret.md"].flatMap((id) => [
      ["set", id, "owner=me"],
      ["mv", id, "mine"],
    ]),
    ["mv", "a", "../moved"],
    ["new", "lesson", "Astray"],
    ["query", "hunter"],
  ])
    expect(repo.try(args).output, args.join(" ")).not.toContain("hunter2");
  expect(statSync(repo.path("secret.md")).mtimeMs).toBe(mtimeMs);
  expect([repo.run("ls", ["elsewhere"]).stdout, repo.has("moved.md")]).toEqual(["", false]);
});

test("a reader that goes away ends the command quietly", async () => {
  const repo = signIn({ "vault/long.md": "A line of a long note.\n".repeat(20_000) });
  for (const args of [["show", "long"], ["--help"], ["verify"]]) {
    const { child, done } = repo.start(args);
    child.stdout.destroy();
    expect(await done).toMatchObject({ code: 0, stderr: expect.not.stringMatching(/EPIPE/) });
  }
  const { child, done } = repo.start(["no-such-command"]);
  child.stderr.destroy();
  expect((await done).code).toBe(2);
});

// Root reads every file, unless it gives that right up.
const asUser =
  process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : ["env"];

describeWith({ "a user who is not root": runs(...asUser, "true") }, "with files that may not be read", () => {
  test("everything answers, and a proof that covers one is stale", () => {
    const repo = signIn();
    repo.kb("verify");
    repo.write({ "data/db.bin": "A container wrote this.", [LOCK]: "const tries = 3;\n" });
    for (const path of ["data/db.bin", LOCK]) chmodSync(repo.path(path), 0);
    const kb = (args) => repo.run(asUser[0], [...asUser.slice(1), process.execPath, BIN, ...args]);
    expectAllRead(kb);
    expect(kb(["status"]).stdout).toContain("1 stale");
    expect(kb(["log", "Still here"]).code).toBe(0);
  });
});

describeWith({ "mount namespaces (Linux)": runs("unshare", "-rm", "true") }, "on a bad disk", () => {
  /** Puts a project on a small disk of its own, which only the commands that it returns can see. */
  async function onSmallDisk(repo) {
    renameSync(repo.root, `${repo.root}.kept`);
    mkdirSync(repo.root);
    const script = 'mount -t tmpfs -o size=16m none "$0" && cp -a "$0.kept/." "$0" && echo && exec cat';
    const holder = spawn("unshare", ["-rm", "sh", "-c", script, repo.root]);
    onTestFinished(() => void holder.kill());
    await once(holder.stdout, "data");
    const enter = ["-t", String(holder.pid), "-m", "-U", "--preserve-credentials"];
    const sh = (line, ...args) =>
      repo.run("nsenter", [...enter, "sh", "-c", `cd "$0" && ${line}`, repo.root, ...args]);
    return { sh, kb: (args) => sh('exec "$@"', process.execPath, BIN, ...args) };
  }

  test.each([
    ["full", "cat /dev/zero > .git/filler", "rm .git/filler", /no space|full/i],
    ["read-only", 'mount -o remount,ro "$0"', 'mount -o remount,rw "$0"', /read-only/i],
  ])("that is %s, reading sees fresh edits, and a write fails cleanly", async (_, harm, heal, cause) => {
    const repo = signIn();
    repo.kb("query", "failures");
    repo.replace(LEDGER, /$/, "- A zeppelin waits.\n");
    const { sh, kb } = await onSmallDisk(repo);
    const vault = () => sh("find vault -type f -exec cksum {} + | sort").stdout;
    const before = vault();
    sh(harm);
    expectAllRead(kb);
    expect(kb(["query", "zeppelin"]).stdout).toContain("ledger-auth");
    for (const args of [
      ["log", "Lost"],
      ["set", "arc-login", "owner=kim"],
      ["new", "lesson", "Lost"],
      ["verify"],
    ]) {
      const { code, output } = kb(args);
      expect({ code, output }).toMatchObject(ended(2, cause));
      expect(output).not.toMatch(STACK_TRACE);
    }
    expect(vault()).toBe(before);
    sh(heal);
    expect(kb(["log", "Back"]).code).toBe(0);
  });
});
