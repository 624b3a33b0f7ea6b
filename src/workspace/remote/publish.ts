// The part of a sync that needs no database, and so is the plugin's too: branches come in, and the questions,
// decisions and events of this machine go out.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../errors.ts";
import { mergeBase } from "../../git/git.ts";
import { currentBranch } from "../../git/history.ts";
import { fetchBranches } from "../../git/network.ts";
import type { Config } from "../../scripture/config/config.ts";
import { withStatus } from "../../scripture/properties.ts";
import { readIfPresent, statOf, writeAtomically } from "../../system/disk.ts";
import { loadConfig } from "../config.ts";
import { readCrewLog } from "../crew-log.ts";
import { besideCrew, type RemotePlace } from "../crew-place.ts";
import { otherWorktrees, worktreeLine, type WorktreeLine } from "../lines/lines.ts";
import { findMainBranch } from "../lines/main-branch.ts";
import { unlandedFiles } from "../lines/unlanded.ts";
import { propertiesOnly, textIn } from "../lines/versions.ts";
import { rootOf } from "../place.ts";
import { readWatchLogs } from "../watch-log.ts";
import { readCopy, type RemoteCopy, SHARED_TYPES } from "./copy.ts";
import { type Machine, NOTE_PATH, WATCH_EVENTS } from "./document.ts";
import { exchange, ownMachine, type Proposal, requireRemote, withOwn } from "./exchange.ts";

const WEEK = 7 * 86_400_000;
const MOST_EVENTS = 200;
/** In characters, for each worktree. Notes beyond this are seen once their branch is pushed. */
const ROOM_FOR_DRAFTS = 800_000;

/** The questions and decisions that a worktree has not landed: those that wait for the architect first, then the latest. */
async function draftsIn(line: WorktreeLine, config: Config, main: string): Promise<Machine["drafts"]> {
  const root = rootOf(line.place);
  let room = ROOM_FOR_DRAFTS;
  const notes = (await unlandedFiles(line, [main], [line.place.prefix || "."]))
    .filter((path) => NOTE_PATH.test(path))
    .flatMap((path) => {
      const text = textIn(root, path) ?? "";
      const note = propertiesOnly(config, path, text);
      if (!note || !SHARED_TYPES.includes(note.type) || text.length > ROOM_FOR_DRAFTS) return [];
      const waits = Number(withStatus("open", "proposed")(note));
      return { path, text, waits, at: statOf(join(root, path))?.mtimeMs ?? 0 };
    })
    .sort((a, b) => b.waits - a.waits || b.at - a.at)
    .filter(({ text }) => (room -= text.length) >= 0);
  const base = notes[0] && (await mergeBase(root, "HEAD", main));
  const at = Math.max(...notes.map((note) => note.at));
  return base ? [{ name: line.name, branch: await currentBranch(root), base, at, notes }] : [];
}

async function draftsOf(place: RemotePlace): Promise<Machine["drafts"]> {
  const config = await loadConfig(place);
  const main = (await findMainBranch(place, config))?.ref ?? "HEAD";
  const lines = [worktreeLine(place), ...otherWorktrees(place)].sort((a, b) => (a.name < b.name ? -1 : 1));
  // A worktree may be removed at any moment.
  return (await Promise.all(lines.map((line) => draftsIn(line, config, main).catch(() => [])))).flat();
}

async function eventsOf(place: RemotePlace): Promise<Machine["events"]> {
  const copy = readCopy(place);
  const told = (copy ? ownMachine(copy).events : []).filter(({ at }) => at > Date.now() - WEEK);
  const since = (told.at(-1)?.at ?? Date.now() - WEEK) + 1;
  const watched = readWatchLogs(place.repo, since).flatMap(({ agent, decisions }) =>
    decisions.flatMap(({ at, kind, reason: text }) =>
      WATCH_EVENTS.filter((one) => one === kind).map((one) => ({ at, agent, kind: one, text })),
    ),
  );
  const said = (await readCrewLog(place, since)).map((record) => ({ ...record, agent: "crew" }));
  return [...told, ...[...watched, ...said].sort((a, b) => a.at - b.at)].slice(-MOST_EVENTS);
}

/** `propose` adds the crew's part. */
export async function publish(
  place: RemotePlace,
  propose = (copy: RemoteCopy): Proposal => copy,
): Promise<void> {
  await requireRemote(place);
  await fetchBranches(place.repo.root, place.remote);
  // Mail must get through even while the settings cannot be read.
  const [drafts, events] = await Promise.all([draftsOf(place).catch(() => undefined), eventsOf(place)]);
  await exchange(place, (copy) =>
    propose({ ...copy, document: withOwn(copy, { events, ...(drafts && { drafts }) }) }),
  );
}

const triedHere = new Set<string>();

/**
 * Runs an exchange for a caller that can go on without the remote, and gives the cause if it failed. A process always
 * runs its first one. It skips a later one if any process ran one of this name in the last `rest` milliseconds.
 */
export async function bestEffort(
  place: RemotePlace,
  name: string,
  rest: number,
  work: () => Promise<unknown>,
) {
  const file = besideCrew(place, "remote", `last-${name}`);
  const last = readIfPresent(file);
  if (triedHere.has(file) && Math.abs(Date.now() - (statOf(file)?.mtimeMs ?? 0)) < rest)
    return last || undefined;
  triedHere.add(file);
  writeAtomically(file, last ?? "");
  const fault = await work().then(
    () => undefined,
    (error: unknown) => (error instanceof Failure ? error.message : Promise.reject(error as Error)),
  );
  writeFileSync(file, fault ?? "");
  return fault;
}
