import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { isAlive } from "../../src/system/processes.ts";
import { ARC, arcOn, criterionNote, EXIT } from "../support/arcs.ts";
import { ended } from "../support/project.ts";
import { addProperties, note } from "../support/sign-in.ts";
import { TOKEN } from "../support/secrets.ts";

const COUNTED = { run: "echo >>$HOME/runs; sh smoke.sh" };
const CHUNK = { "vault/chunk-more.md": note(["type: chunk", "arc: arc-login"]) };

/** How many times one verify runs the command. */
function runsOf(repo) {
  repo.write({ "../home/runs": "" });
  repo.try(["verify", "exit-lock"]);
  return repo.read("../home/runs").length;
}

function eased() {
  const repo = arcOn("shell");
  repo.half();
  repo.editTest(/.*locks.*\n/, "");
  return repo;
}

test("the extra runs are made once for the checks, and once more before the close", () => {
  const repo = arcOn("shell", COUNTED);
  repo.write(CHUNK);
  expect(runsOf(repo)).toBe(1);
  repo.whole();
  expect([runsOf(repo), runsOf(repo)]).toEqual([3, 1]);
  repo.write({ more: "code" });
  expect(runsOf(repo)).toBe(1);
  repo.kb("set", "chunk-more", "status=done");
  expect(repo.try(["set", "arc-login", "status=done"])).toMatchObject(
    ended(1, /due once more before the close/),
  );
  expect([runsOf(repo), runsOf(repo)]).toEqual([2, 1]);
  expect(repo.close()).toMatchObject({ flags: [] });
  repo.write({ more: "later code" });
  expect(runsOf(repo)).toBe(1);
});

test("a hollow criterion says why in verify, status and the digest, and its rerun costs one run", () => {
  const repo = arcOn("shell", COUNTED);
  repo.editTest("set -e", "exit 0");
  expect(repo.try(["verify"])).toMatchObject(
    ended(1, /Only the change to smoke.sh[^]*taken as checks: smoke.sh[^]*extra run: a copy/),
  );
  expect(runsOf(repo)).toBe(1);
  for (const command of ["status", "digest"])
    expect(repo.kb(command)).toContain("made it pass, not the work");
});

test("an eased check is shown with its diff, and the doubt goes when the check is restored", () => {
  const repo = eased();
  addProperties(repo, ARC, "ledgers: [ledger-lock]");
  repo.write({
    "vault/ledger-lock.md": note(["type: ledger", "code: lock.conf"], "## Purpose\n\n## Invariants\n"),
  });
  repo.kb("verify");
  expect(repo.kb("review")).toMatch(/1 flag needs your judgment[^]*Checks eased[^]*\| -grep -q locks=true/);
  repo.commit();
  expect(repo.kb("review")).toContain("| -grep -q locks=true");
  expect(repo.kb("status")).toContain("(exit-lock), eased");
  expect(repo.kb("digest", "--audit", "ledger-lock")).toMatch(/pass on wrong code[^]*smoke.sh \(\+0 -1\)/);
  repo.git("checkout", "HEAD~1", "--", "smoke.sh");
  repo.whole();
  expect(repo.json("verify").results[0].proof).toMatchObject({ strength: "proven", doubts: [] });
});

test("a doubt that the architect has confirmed stays on record, and is not raised again", () => {
  const repo = eased();
  repo.kb("verify");
  repo.kb("review", "confirm", "exit-lock");
  expect(repo.kb("status")).toContain("(exit-lock), proven");
  repo.write({ more: "code" });
  expect(repo.close()).toMatchObject({ flags: [], proof: { doubts: [{ kind: "eased", seen: true }] } });
});

test("CI repeats the verdict in a fresh clone, and writes nothing", () => {
  const repo = eased();
  repo.close();
  repo.git("clone", "-q", ".", "../clone");
  const { stdout } = repo.try(["verify", "--check", "--since", "HEAD~1"], { cwd: "../clone" });
  expect(stdout).toContain("eased: smoke.sh changed");
  expect(repo.git("-C", "../clone", "status", "--porcelain")).toBe("");
});

test("a failure on the proven code outlives a checkout of the note", () => {
  const repo = arcOn("shell", { run: "sh smoke.sh && test ! -e $HOME/red" });
  repo.whole();
  repo.kb("verify");
  repo.commit();
  repo.write({ "../home/red": "" });
  repo.try(["verify"]);
  repo.git("checkout", "vault");
  expect(repo.kb("status")).toContain("1 failed");
  expect(repo.try(["set", "arc-login", "status=done"])).toMatchObject(ended(1, /failed on this very code/));
});

test("checks count towards a proof whatever `covers` says, and weaker settings are amendments", () => {
  const repo = arcOn("shell", { properties: ["covers: lock.conf"] });
  repo.write({ "vault/criteria/exit-wide.md": criterionNote("true") });
  repo.whole();
  repo.kb("verify");
  repo.commit();
  repo.editTest("set -e", "exit 0");
  expect(repo.json("status").arcs[0].criteria[0].state).toBe("stale");
  for (const setting of [
    "covers=lock.conf",
    "checks=other/**",
    "checks=!smoke.sh",
    "guard=true",
    "control=off",
  ])
    expect(repo.try(["set", "exit-wide", setting])).toMatchObject(ended(1, /goalpost-moved/));
  repo.write({ "vault/nw-kb.yaml": 'checks: ["!smoke.sh"]\n' });
  expect(repo.try(["check"])).toMatchObject(ended(1, /leaves smoke.sh out of `checks`/));
});

test("a check that reaches the real tree is in doubt, and not called hollow", () => {
  const repo = arcOn("shell", { run: "sh test/served.sh" });
  repo.write({ "test/served.sh": `grep -q locks=true ${repo.path("lock.conf")}\n` });
  repo.whole();
  expect(repo.close()).toMatchObject({ flags: ["local"] });
});

test("the copy of a worktree that is gone is deleted, and a cache that cannot be written is no doubt", () => {
  const repo = arcOn("shell");
  const other = repo.worktree("other");
  const copies = () => readdirSync(join(repo.home, ".cache/nw-kb/proving")).map((name) => name.split("-")[0]);
  other.write({ "lock.conf": "locks=true\nopens=true\n" });
  other.kb("verify");
  expect(copies()).toEqual(["other"]);
  rmSync(other.root, { recursive: true });
  repo.whole();
  repo.kb("verify");
  expect(copies()).toEqual(["main"]);
  repo.write({ "../tmp/.keep": "", "../file": "" });
  repo.git("checkout", EXIT);
  Object.assign(repo.env, { XDG_CACHE_HOME: repo.path("../file"), TMPDIR: repo.path("../tmp") });
  expect(repo.close()).toMatchObject({ flags: [] });
});

test("no part of a secret is left where a failure's output is cut", () => {
  const repo = arcOn("shell", { files: { "smoke.sh": "echo $KEY; printf %3975s x; exit 1\n" } });
  repo.env.KEY = TOKEN;
  expect(repo.json("verify").results[0].output).toMatch(/^REDACTED\n/);
});

test("a run ends when verify is killed outright", async () => {
  const repo = arcOn("shell", { run: "sleep 600 & echo $! >$HOME/pid; wait" });
  const { child } = repo.start(["verify"]);
  const pid = await vi.waitUntil(
    () => existsSync(repo.path("../home/pid")) && Number(repo.read("../home/pid")),
    30_000,
  );
  child.kill("SIGKILL");
  await vi.waitUntil(() => !isAlive(pid), 30_000);
  expect(repo.read(EXIT)).not.toContain("status");
});
