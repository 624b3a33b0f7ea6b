// Where a worktree stands now: git's state, its latest work, and how it is tested.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { git } from "../git/git.ts";
import { currentBranch } from "../git/history.ts";
import { unfinishedIn } from "../git/unfinished.ts";
import type { GitState } from "../reports/digest/present.ts";
import type { Config } from "../scripture/config/config.ts";
import { readIfPresent } from "../system/disk.ts";
import { crewPlaceOf } from "./crew-place.ts";
import { findMainBranch } from "./lines/main-branch.ts";
import type { GitPlace } from "./place.ts";
import type { DiskWorkspace } from "./workspace.ts";

export async function gitState(place: GitPlace, config: Config): Promise<GitState> {
  const { repo } = place;
  const [branch, main, stopped] = await Promise.all([
    currentBranch(repo.root),
    // The digest's part on the crew reports a setting that is wrong.
    findMainBranch(await crewPlaceOf(place).catch(() => place), config),
    unfinishedIn(repo),
  ]);
  if (!main || main.ref === `refs/heads/${branch ?? ""}`) return { branch, stopped };
  const name = main.ref.replace(/^refs\/\w+\//, "");
  const counts = await git(repo.root, ["rev-list", "--left-right", "--count", `${main.ref}...HEAD`]);
  const [behind = 0, ahead = 0] = counts.split("\t").map(Number);
  return { branch, stopped, main: { name, ahead, behind } };
}

/**
 * Where the latest work starts, once it is all committed: the main branch if there is work to land, else the commit
 * before the last change of code. Undefined while code is uncommitted.
 */
export async function latestWork({ place, config, diff, head }: DiskWorkspace): Promise<string | undefined> {
  const { repo, prefix } = place;
  const touched = [...((await diff())?.touched ?? [])];
  if (!repo || !(await head()) || touched.some((path) => !prefix || !path.startsWith(prefix)))
    return undefined;
  const { main } = await gitState({ ...place, repo }, config);
  if (main?.ahead) return main.name;
  const code = prefix ? [`:(exclude,literal)${prefix}`] : [];
  const parents = await git(repo.root, [
    "log",
    "-1",
    "--first-parent",
    "--format=%p",
    "HEAD",
    "--",
    ".",
    ...code,
  ]);
  return /^\w+/.exec(parents)?.[0];
}

/** A build file, what it must hold, and the command that then runs the tests. The first that fits counts. */
const TEST_COMMANDS: readonly (readonly [file: string, holds: RegExp, command: string])[] = [
  ["Makefile", /^test\s*:/m, "make test"],
  ["package.json", /"test"\s*:\s*"(?!echo \\"Error)/, "npm test"],
  ["Cargo.toml", /^\[/m, "cargo test"],
  ["go.mod", /^module /m, "go test ./..."],
  ["pyproject.toml", /pytest/, "pytest"],
  ["pytest.ini", /pytest/, "pytest"],
  ["Makefile", /^check\s*:/m, "make check"],
];

const PACKAGE_MANAGERS = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun run" };

export function guessTestCommand(root: string): string | undefined {
  const command = TEST_COMMANDS.find(([file, holds]) =>
    holds.test(readIfPresent(join(root, file)) ?? ""),
  )?.[2];
  const manager = Object.entries(PACKAGE_MANAGERS).find(([lock]) => existsSync(join(root, lock)))?.[1];
  return command?.replace(/^npm/, manager ?? "npm");
}
