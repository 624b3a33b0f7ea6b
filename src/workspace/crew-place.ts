import { dirname, isAbsolute, join, resolve } from "node:path";
import { Failure } from "../errors.ts";
import { type Cache, cached, openCache } from "./cache.ts";
import { readIfPresent, realPath } from "../system/disk.ts";
import { type GitPlace, inGit, type Place, requireGit } from "./place.ts";

/** An agent's place, and the crew that it belongs to. */
export interface CrewPlace extends GitPlace {
  /** The crew's SQLite file. */
  readonly crew: string;
  /** The git remote on which the crew meets, if it has one. */
  readonly remote?: string;
}

export type RemotePlace = CrewPlace & { readonly remote: string };

export const hasRemote = <Where extends CrewPlace>(place: Where): place is Where & RemotePlace =>
  place.remote !== undefined;

type Settings = Partial<Pick<CrewPlace, "crew" | "remote">>;

/** Hooks cannot afford to start git, so it is asked only when its settings change. Undefined if they name no crew. */
function settingsCache(place: GitPlace): Cache<Settings> | undefined {
  const text = readIfPresent(join(place.repo.commonDir, "config")) ?? "";
  return /\[nw-kb\]/i.test(text) ? openCache(place, "crew-settings", [text, process.env.HOME]) : undefined;
}

async function askGit({ repo }: GitPlace): Promise<Settings> {
  const { gitValue } = await import("../git/git.ts");
  const [crew, remote] = await Promise.all([
    gitValue(repo.root, ["config", "--local", "--type=path", "--get", "nw-kb.crew"]),
    gitValue(repo.root, ["config", "--local", "--get", "nw-kb.remote"]),
  ]);
  return { crew: crew && resolve(dirname(repo.commonDir), crew), remote };
}

function withSettings(place: GitPlace, { crew, remote }: Settings = {}): CrewPlace {
  const named = process.env.NW_KB_CREW || crew;
  if (named && !isAbsolute(named)) {
    throw new Failure(`NW_KB_CREW is "${named}". Expected an absolute path, which all worktrees read alike.`);
  }
  return { ...place, remote, crew: named ? realPath(named) : join(place.repo.commonDir, "nw-kb-crew.db") };
}

/** By NW_KB_CREW, and git's `nw-kb.crew` and `nw-kb.remote`. */
export async function crewPlaceOf(anywhere: Place): Promise<CrewPlace> {
  const place = requireGit(anywhere);
  const cache = settingsCache(place);
  return withSettings(place, cache && (await cached(cache, () => askGit(place))));
}

/** Undefined outside git and in a plain folder of notes, where no crew can work. */
export const findCrewPlace = async (place: Place): Promise<CrewPlace | undefined> =>
  inGit(place) && place.configured ? crewPlaceOf(place) : undefined;

/** As `crewPlaceOf` last found it, for code that cannot wait. */
export const knownCrewPlace = (place: Place): CrewPlace | undefined =>
  inGit(place) ? withSettings(place, settingsCache(place)?.read()) : undefined;

/** Beside the crew's file lies what hooks and the plugin read without SQLite. */
export const besideCrew = (crewPlace: CrewPlace, ...path: string[]): string =>
  join(`${crewPlace.crew}.d`, ...path);
