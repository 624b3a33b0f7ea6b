import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { Failure } from "../errors.ts";
import { CONFIG_FILE } from "../scripture/config/config.ts";
import { composedName, readIfPresent, realPath, upwards, writeAtomically } from "../system/disk.ts";
import { findRepo, type Repo } from "../git/repo.ts";
import { vaultLocationFile } from "./paths.ts";

/** Where a command works. Finding it usually costs a few `stat` calls and no process. */
export interface Place {
  readonly vault: string;
  /** False for a plain folder given with `--vault`: link checks and search only, and nothing is written. */
  readonly configured: boolean;
  readonly repo?: Repo;
  /** The vault's path in the repository: "vault/", or "" for the root. */
  readonly prefix: string;
  readonly agent: string;
}

export type GitPlace = Place & { readonly repo: Repo };

export const slashed = (path: string): string => path.replaceAll(sep, "/");

/** Whether a relative path leaves the folder that it starts from. */
export const leadsOut = (path: string): boolean => path === ".." || path.startsWith("../");

/** Fit for a file name and a wikilink. */
export const agentName = (name: string): string =>
  // Unicode classes take a millisecond to compile, and every hook comes here.
  (/^[\w.-]*$/.test(name) ? name : name.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "-")).replace(
    /^[.-]+|[.-]+$/g,
    "",
  ) || "agent";

export const isVault = (folder: string): boolean => existsSync(join(folder, CONFIG_FILE));

/** The place of a folder that is known to be the vault. */
export function placeOf(folder: string): Place {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Failure(`${folder} is not a folder. Give --vault the folder that holds the notes.`);
  }
  const vault = realpathSync.native(folder);
  const repo = findRepo(vault);
  const configured = isVault(vault);
  const prefix =
    repo && repo.root !== vault ? `${slashed(composedName(repo.root, relative(repo.root, vault)))}/` : "";
  return {
    vault,
    configured,
    repo,
    prefix,
    agent: agentName(process.env.NW_AGENT || basename(repo?.root ?? vault)),
  };
}

/** Asks git where the vault is, and remembers the answer. */
async function searchRepo(repo: Repo): Promise<string | undefined> {
  const memo = vaultLocationFile(repo);
  const known = readIfPresent(memo);
  if (known && isVault(join(repo.root, known))) return join(repo.root, known);
  const { git, fields } = await import("../git/git.ts");
  const listing = await git(repo.root, [
    "ls-files",
    "-zco",
    "--exclude-standard",
    `:(glob)**/${CONFIG_FILE}`,
  ]);
  const folders = [...new Set(fields(listing).map(dirname))].filter((at) => isVault(join(repo.root, at)));
  const [folder] = folders;
  if (folder === undefined) return undefined;
  if (folders.length > 1) {
    throw new Failure(`This repository has several vaults (${folders.join(", ")}). Choose one with --vault.`);
  }
  writeAtomically(memo, folder);
  return join(repo.root, folder);
}

/** By the option, then NW_KB_VAULT, then from any folder of a repository. */
export async function findPlace(cwd: string, option?: string): Promise<Place | undefined> {
  const named = option ?? process.env.NW_KB_VAULT;
  if (named) return placeOf(resolve(cwd, named));
  const start = realpathSync.native(cwd);
  const repo = findRepo(start);
  const near = [...upwards(start, repo?.root)].flatMap((at) => [at, join(at, "vault")]).find(isVault);
  const vault = near ?? (repo && (await searchRepo(repo)));
  return vault === undefined ? undefined : placeOf(vault);
}

/** What paths are counted from: the repository's root, or the vault outside git. */
export const rootOf = ({ repo, vault }: Place): string => repo?.root ?? vault;

/** Where code lies and agents are started. Outside git, that is taken to be the folder around `vault/`. */
export const projectRoot = ({ repo, vault }: Place): string => repo?.root ?? vault.replace(/[\\/]vault$/, "");

/** Turns a path as typed in a folder into one from the repository's root. */
export function fromRoot(place: Place, typed: string, folder = "."): string {
  const path = slashed(relative(projectRoot(place), realPath(resolve(folder, typed))));
  if (leadsOut(path)) throw new Failure(`${typed} lies outside this repository.`);
  return path;
}

export const inGit = (place: Place): place is GitPlace => place.repo !== undefined;

export function requireGit(place: Place): GitPlace {
  if (inGit(place)) return place;
  throw new Failure(`This needs git, and ${place.vault} is not in a repository. Run: git init`);
}

export function requireSettings({ configured, vault }: Place): void {
  if (!configured)
    throw new Failure(`${vault} has no nw-kb.yaml, so nothing is written there. Run \`nw-kb init\` first.`);
}
