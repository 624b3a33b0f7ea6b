import { mkdirSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { findRepo } from "../../src/git/repo.ts";
import { readWatchLogs } from "../../src/workspace/watch-log.ts";
import { ended } from "../support/project.ts";
import { EXIT, signIn } from "../support/sign-in.ts";

const OLD = ".git/nw-kb/vault-1mgkuufa9";
const NEW = ".git/nw-kb/state/vault-1mgkuufa9";
const DAY = "watch/main/log/2027-01-02.jsonl";
const logLine = (reason) => `\n{"format":1,"at":1798914614762,"kind":"restart","reason":"${reason}"}`;
const reasons = (repo) =>
  readWatchLogs(findRepo(repo.root), 0, 1799000000000)[0].decisions.map(({ reason }) => reason);

function withFailedRun() {
  const repo = signIn();
  repo.replace(EXIT, /run: .*/, "run: echo the oven is $((1 + 1)) degrees; exit 1");
  repo.try(["verify"]);
  return repo;
}

test("what 0.1.0 stored moves to state/, and outlives the deletion of cache/", () => {
  const repo = withFailedRun();
  const settings = { file: repo.path(".claude/settings.json"), before: '{"hooks":{}}' };
  repo.remove(".git/nw-kb");
  repo.write({
    [`${OLD}/runs/exit-lockout.json`]: '["70af7cebacc7",{"failure":"It exited with 1.\\nthe oven is cold"}]',
    [`${OLD}/review-read.json`]: `{"format":1,"time":${Date.now()},"tips":["${repo.git("rev-parse", "HEAD")}"]}`,
    [`${OLD}/facts-70af7cebacc7.db`]: "",
    [`${OLD}/verdict.json`]: "[]",
    [`.git/nw-kb/${DAY}`]: logLine("It died"),
    ".git/nw-kb/installed-v1.json": JSON.stringify([
      { ...settings, after: repo.read(".claude/settings.json") },
    ]),
  });
  for (let round = 0; round < 2; round++) {
    expect(repo.kb("digest")).toContain("the oven is cold");
    expect(repo.kb("review")).toContain("since you last read");
    expect(reasons(repo)).toEqual(["It died"]);
    repo.remove(".git/nw-kb/cache");
  }
  expect(readdirSync(repo.path(OLD))).toEqual([]);
  expect(repo.has(`${NEW}/review-read.json`)).toBe(true);
  // A watchdog of 0.1.0 that is still running finds its files.
  expect(repo.read(`.git/nw-kb/${DAY}`)).toBe(repo.read(`.git/nw-kb/state/${DAY}`));
  repo.kb("uninstall");
  expect(repo.read(".claude/settings.json")).toBe(settings.before);
});

test("logs that both versions wrote are joined, and a newer run record is refused", () => {
  const repo = withFailedRun();
  repo.write({ [`.git/nw-kb/state/${DAY}`]: logLine("First"), [`.git/nw-kb/${DAY}`]: logLine("Second") });
  expect(reasons(repo)).toEqual(["First", "Second"]);
  expect(repo.kb("digest")).toContain("the oven is 2 degrees");
  repo.replace(`${NEW}/runs/exit-lockout.json`, "[1,", "[2,");
  expect(repo.try(["status"])).toMatchObject(ended(2, /written by a newer nw-kb/));
});

test("an empty .git, as a sandbox leaves it, is no repository", () => {
  const repo = signIn();
  mkdirSync(repo.path("vault/arcs/.git"));
  repo.write({ "src/.git": "" });
  for (const folder of ["vault/arcs", "src/auth"]) expect(findRepo(repo.path(folder)).root).toBe(repo.root);
  expect(repo.kb("status")).toContain("arc-login");
});
