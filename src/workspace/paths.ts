// Where nw-kb keeps its own files, outside the working tree. What can be rebuilt lies under `cache/`, which may be
// deleted at any time, and what cannot lies under `state/`. None of these folders need exist yet.
import { appendFileSync, lstatSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Repo } from "../git/repo.ts";
import { makeFolder, namesIn } from "../system/disk.ts";
import { agentName, type Place } from "./place.ts";
import { tryOr } from "../errors.ts";

const inGitDir = (gitDir: string): string => join(gitDir, "nw-kb");

function userFolder(): string {
  const { XDG_CACHE_HOME, HOME, LOCALAPPDATA } = process.env;
  return join(XDG_CACHE_HOME || join(HOME || LOCALAPPDATA || "/tmp", ".cache"), "nw-kb");
}

/** The folder of one worktree, or the one that all share. Outside git, and for a plain folder, it is the user's. */
const home = ({ repo, configured }: Place, of: "gitDir" | "commonDir"): string =>
  repo && configured ? inGitDir(repo[of]) : userFolder();

/** A path as one folder name, short enough for any file system. */
function folderName(path: string): string {
  let hash = 0;
  for (const character of path) hash = (hash * 131 + (character.codePointAt(0) ?? 0)) % 2 ** 45;
  return `${agentName(basename(path)).slice(0, 40)}-${hash.toString(36)}`;
}

const vaultName = ({ repo, configured, prefix, vault }: Place): string =>
  folderName(repo && configured ? prefix || "root" : vault);

/** What is at a path, if it is not a link. */
function entryAt(path: string): "folder" | "file" | undefined {
  const stats = tryOr(undefined, () => lstatSync(path, { throwIfNoEntry: false }));
  return stats?.isDirectory() ? "folder" : stats?.isFile() ? "file" : undefined;
}

/** Both places are filled if 0.1.0 ran again after an upgrade. Then logs are joined, and its other files are newer. */
function move(from: string, to: string): void {
  if (entryAt(to) === "folder") for (const name of namesIn(from)) move(join(from, name), join(to, name));
  else if (entryAt(to) && /\.(jsonl|log)$/.test(to)) appendFileSync(to, readFileSync(from));
  else renameSync(from, to);
  rmSync(from, { recursive: true, force: true });
}

/** A path under `state/`. Version 0.1.0 had no such folder, so what it stored is moved there on first use. */
function statePath(folder: string, ...names: string[]): string {
  const [old, path] = [join(folder, ...names), join(folder, "state", ...names)];
  if (!entryAt(old)) return path;
  try {
    makeFolder(dirname(path));
    move(old, path);
    // A watchdog that was started before the upgrade goes on using the old path.
    if (names[0] === "watch") symlinkSync(join("state", "watch"), old);
  } catch {
    // Another process was quicker, or the disk is read-only and the old place still serves.
  }
  return entryAt(old) ? old : path;
}

const vaultState = (place: Place, of: "gitDir" | "commonDir", name: string): string =>
  statePath(home(place, of), vaultName(place), name);

/** This worktree's index and other caches. */
export const cacheFolder = (place: Place): string => join(home(place, "gitDir"), "cache", vaultName(place));

/** The cache folders of this vault in all of the repository's worktrees. */
export function allCacheFolders(place: Place): string[] {
  const { repo, configured } = place;
  if (!repo || !configured) return [];
  const linked = join(repo.commonDir, "worktrees");
  return [repo.commonDir, ...namesIn(linked).map((name) => join(linked, name))].map((gitDir) =>
    cacheFolder({ ...place, repo: { ...repo, gitDir } }),
  );
}

/** Deletes the caches of 0.1.0, which lay among its state. */
export function removeOldCaches(place: Place): void {
  const old = join(home(place, "gitDir"), vaultName(place));
  const caches = namesIn(old).filter((name) => /(\.db|(?<!review-read|installed-v1)\.json)$/.test(name));
  for (const name of caches) rmSync(join(old, name), { force: true });
}

/** Remembers where the repository's vault is. */
export const vaultLocationFile = (repo: Repo): string => join(inGitDir(repo.gitDir), "cache", "location");

/** What each agent's context has been told. All worktrees share it, since a context may move between them. */
export const contextsFolder = (place: Place): string =>
  join(
    place.repo && place.configured ? join(home(place, "commonDir"), "cache") : cacheFolder(place),
    "contexts",
  );

/** `name` may hold whatever a client uses as an id. */
export const contextFile = (place: Place, name: string): string =>
  join(contextsFolder(place), agentName(name).slice(-120));

/** How far the architect has read the review, for all worktrees. */
export const reviewMarkFile = (place: Place): string => vaultState(place, "commonDir", "review-read.json");

/** What the review last showed the architect, for all worktrees. */
export const reviewShownFile = (place: Place): string => vaultState(place, "commonDir", "review-shown.json");

/** The commits on which the gate saw a squash or a pick being committed, for all worktrees. */
export const replaysFile = (place: Place): string => vaultState(place, "commonDir", "replays");

/** What `verify` saw in this worktree. */
export const runsFolder = (place: Place): string => vaultState(place, "gitDir", "runs");

/** A worktree's proving copies. Inside the repository, tools that look upwards would find the real tree. */
export const provingFolder = (repo: Repo): string => join(userFolder(), "proving", folderName(repo.root));

/** What nw-kb last wrote to a claimed chunk's note. Other notes have no such file. */
export const lastWriteFile = (place: Place, path: string): string =>
  join(vaultState(place, "gitDir", "claimed"), path);

export const hookLogFile = (place: Place): string => vaultState(place, "gitDir", "hooks.log");

/** Not under `cache/`, since deleting it while it is held would let a second writer in. */
export const vaultLockFolder = (place: Place): string =>
  join(home(place, "gitDir"), "state", vaultName(place), "lock");

/** What `init` found in the files that it changed, for `uninstall`. */
export const installRecordFile = (place: Place): string =>
  place.repo
    ? statePath(inGitDir(place.repo.gitDir), "installed-v1.json")
    : vaultState(place, "gitDir", "installed-v1.json");

/** Where the watch keeps an agent's state and log, or with no name, all agents'. */
export const watchFolder = (repo: Repo, agent = ""): string =>
  join(statePath(inGitDir(repo.commonDir), "watch"), agent);

/** The watch is on for an agent while this file exists. */
export const watchStateFile = (repo: Repo, agent: string): string =>
  join(watchFolder(repo, agent), "state.json");
