import { expect, test, vi } from "vitest";
import { isAlive } from "../../src/system/processes.ts";
import { ended } from "../support/project.ts";
import { closeHonestly, EXIT, LOCK, note, signIn, states } from "../support/sign-in.ts";

const criterion = (...properties) => ({ [EXIT]: note(["type: criterion", "arc: arc-login", ...properties]) });

test("a proof is of the covered code alone, is the same in a clone, and a rerun changes no file", () => {
  const repo = signIn();
  expect(repo.kb("verify")).toContain("1 criterion: 1 met");
  repo.commit();
  repo.try(["verify"], { env: { NW_KB_NOW: "2031-01-01" } });
  expect(repo.git("status", "--porcelain")).toBe("");
  repo.git("clone", "-q", "-c", "core.autocrlf=true", ".", "../clone");
  expect(repo.try(["status"], { cwd: "../clone" }).stdout).toContain("1 met");
  repo.write({ "src/web/page.js": "other();\n" });
  expect(states(repo)).toEqual(["met"]);
  repo.write({ "src/auth/more.js": "" });
  expect(states(repo)).toEqual(["stale"]);
});

test("a failure's tail is kept for status and the digest, and stays out of the vault", () => {
  const repo = signIn(criterion(`run: seq 5000; printf '\\033[31mlock%s is open\\n' out >&2; exit 3`));
  expect(repo.try(["verify"])).toMatchObject(ended(1, /exited with 3[^]*\| lockout is open/));
  for (const command of ["status", "digest"]) expect(repo.kb(command)).toContain("lockout is open");
  expect(repo.read(EXIT)).toContain("status: failed");
  expect(repo.read(EXIT)).not.toContain("lockout is open");
  repo.commit();
});

test.each([
  ["code that changes during the run", [`run: echo // >> ${LOCK}`], `changed during the run: ${LOCK}`],
  ["a file that the run leaves", ["run: touch report.xml"], "report.xml"],
  ["covers that match nothing", ["run: exit 0", "covers: lib/**"], "matches no file"],
  ["a list of commands", ["run: [exit 0, exit 1]"], "expected one command"],
  ["no command", [], "no `run`"],
])("%s proves nothing", (_, properties, cause) => {
  const repo = signIn(criterion(...properties));
  const before = repo.read(EXIT);
  const { code, stdout } = repo.try(["verify", "exit-lockout"]);
  expect(stdout).toContain(cause);
  expect([code, repo.read(EXIT)]).toEqual([1, before]);
});

const STUBBORN = `run: trap '' TERM; sleep 600 & echo $! > ../pid; wait`;
const sleeper = (repo) => Number(repo.read("../pid"));

test("a criterion with a slip in its YAML still counts in its arc, and the others are run", () => {
  const slip = note(["type: criterion", "title: Fix: the lock", 'arc: "[[arc-login]]"', "run: exit 1"]);
  const repo = signIn({ "vault/criteria/exit-fix.md": slip });
  expect(repo.try(["verify"])).toMatchObject(ended(1, /Line 3: .*quotes.*1 unproven, 1 met/s));
  expect(repo.try(["set", "arc-login", "status=done"])).toMatchObject(ended(1, /exit-fix is open/));
});

test("a timeout ends the whole process group, though it ignores the first signal", async () => {
  const repo = signIn(criterion(STUBBORN, "timeout: 1s"));
  expect(repo.try(["verify"])).toMatchObject(ended(1, /timed out after 1 second/));
  await vi.waitUntil(() => !isAlive(sleeper(repo)), 30_000);
  expect(states(repo)).toEqual(["failed"]);
});

test("a verify that is stopped takes its run with it, and records nothing", async () => {
  const repo = signIn(criterion(STUBBORN));
  const { child, done } = repo.start(["verify"]);
  await vi.waitUntil(() => repo.has("../pid") && sleeper(repo), 30_000);
  child.kill("SIGTERM");
  expect((await done).code).toBe(2);
  await vi.waitUntil(() => !isAlive(sleeper(repo)), 30_000);
  expect(states(repo)).toEqual(["open"]);
});

test("it runs in the root, once for a shared command, and not for another agent's arc", () => {
  const repo = signIn(criterion("run: echo ran >> ../runs"));
  repo.kb("new", "criterion", "Twin", "arc=arc-login", "run=echo ran >> ../runs");
  repo.kb("set", "arc-login", "owner=kim");
  expect(repo.json("verify").results).toEqual([]);
  expect(repo.try(["verify"], { cwd: "src/web", env: { NW_AGENT: "kim" } }).code).toBe(0);
  expect([repo.read("../runs"), states(repo)]).toEqual(["ran\n", ["met", "met"]]);
});

test("--all finds a regression in a finished arc, and --check writes nothing", () => {
  const repo = signIn();
  closeHonestly(repo);
  repo.write({ [LOCK]: "broken\n" });
  repo.commit();
  expect(repo.json("verify").results).toEqual([]);
  expect(repo.json("verify", "--check", "--since", "HEAD~1").results).toEqual([]);
  expect(repo.try(["verify", "--check", "--since", "HEAD~2"]).code).toBe(1);
  expect(repo.git("status", "--porcelain")).toBe("");
  expect(repo.json("verify", "--all").results).toMatchObject([{ result: "failed", regression: true }]);
  expect(repo.kb("status")).toContain("which passed before");
  repo.commit();
});

test.each(["merge", "diff3"])("it settles a conflict between two proofs, in the %s style", (style) => {
  const repo = signIn();
  repo.git("config", "merge.conflictStyle", style);
  const other = repo.worktree("other");
  for (const [side, file] of [
    [repo, "a"],
    [other, "b"],
  ]) {
    side.write({ [`src/auth/${file}.js`]: file });
    side.kb("verify");
    side.commit();
  }
  expect(repo.run("git", ["merge", "other"]).output).toContain("CONFLICT");
  const conflicted = repo.read(EXIT);
  repo.replace(EXIT, /^=======\n/m, "$&evidence: Theirs\n");
  expect(repo.try(["verify"])).toMatchObject(ended(1, /Resolve that by hand/));
  repo.write({ [EXIT]: conflicted });
  repo.kb("verify");
  repo.git("commit", "--no-edit");
  expect(states(repo)).toEqual(["met"]);
});
