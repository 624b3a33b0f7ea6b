import { dirname, isAbsolute, join, resolve } from "node:path";
import { Failure } from "../errors.ts";
import { cached, openCache } from "./cache.ts";
import { readIfPresent, realPath } from "../system/disk.ts";
import { type GitPlace, type Place, requireGit } from "./place.ts";

/** An agent's place, and the crew that it belongs to. */
export interface CrewPlace extends GitPlace {
  /** The crew's SQLite file. */
  readonly crew: string;
}

/** Hooks cannot afford to start git, so it is asked only when its settings change. */
async function fromGitConfig(place: GitPlace): Promise<string | undefined> {
  const { root, commonDir } = place.repo;
  const settings = readIfPresent(join(commonDir, "config")) ?? "";
  if (!/\bcrew\s*=/i.test(settings)) return undefined;
  const value = await cached(
    openCache<string>(place, "crew-file", [settings, process.env.HOME]),
    async () => {
      const { gitValue } = await import("../git/git.ts");
      return (await gitValue(root, ["config", "--local", "--type=path", "--get", "nw-kb.crew"])) ?? "";
    },
  );
  return value && resolve(dirname(commonDir), value);
}

/** By NW_KB_CREW, then git's `nw-kb.crew`. */
export async function crewPlaceOf(anywhere: Place): Promise<CrewPlace> {
  const place = requireGit(anywhere);
  const named = process.env.NW_KB_CREW || (await fromGitConfig(place));
  if (named && !isAbsolute(named)) {
    throw new Failure(`NW_KB_CREW is "${named}". Expected an absolute path, which all worktrees read alike.`);
  }
  return { ...place, crew: named ? realPath(named) : join(place.repo.commonDir, "nw-kb-crew.db") };
}

/** Beside the crew's file lies what hooks and the plugin read without SQLite. */
export const besideCrew = (crewPlace: CrewPlace, ...path: string[]): string =>
  join(`${crewPlace.crew}.d`, ...path);
