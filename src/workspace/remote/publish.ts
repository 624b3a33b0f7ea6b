// The part of a sync that needs no database, and so is the plugin's too: branches come in, and the questions,
// decisions and events of this machine go out.
import { DAY } from "../../scripture/dates.ts";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../errors.ts";
import type { UnmergedBranch } from "../../git/branches.ts";
import { readNamedFiles } from "../../git/filters.ts";
import { mergeBase } from "../../git/git.ts";
import { currentBranch } from "../../git/history.ts";
import { fetchBranches } from "../../git/network.ts";
import type { Config } from "../../scripture/config/config.ts";
import { withStatus } from "../../scripture/properties.ts";
import { readIfPresent, statOf, writeAtomically } from "../../system/disk.ts";
import { loadConfig } from "../config.ts";
import { readCrewLog } from "../crew-log.ts";
import { besideCrew, type RemotePlace } from "../crew-place.ts";
import { unmergedBranches } from "../lines/branches.ts";
import { otherWorktrees, worktreeLine, type WorktreeLine } from "../lines/lines.ts";
import { findMainBranch } from "../lines/main-branch.ts";
import { unlandedFiles } from "../lines/unlanded.ts";
import { propertiesOnly, textIn } from "../lines/versions.ts";
import { rootOf } from "../place.ts";
import { readWatchLogs } from "../watch-log.ts";
import { readCopy, type RemoteCopy, SHARED_TYPES } from "./copy.ts";
import { type Machine, NOTE_PATH, WATCH_EVENTS } from "./document.ts";
import { exchange, ownMachine, type Proposal, requireRemote, withOwn } from "./exchange.ts";

const WEEK = 7 * DAY;
const MOST_EVENTS = 200;
/** In characters, for each worktree or branch. Notes beyond this are seen once their branch is pushed. */
const ROOM_FOR_DRAFTS = 800_000;

interface Draft {
  readonly path: string;
  readonly text: string;
  readonly at: number;
}

/** Of some unlanded notes, the questions and decisions: those that wait for the architect first, then the latest. */
function sharedAmong(config: Config, drafts: readonly Draft[]): Draft[] {
  let room = ROOM_FOR_DRAFTS;
  return drafts
    .flatMap((draft) => {
      const note = propertiesOnly(config, draft.path, draft.text);
      if (!note || !SHARED_TYPES.includes(note.type) || draft.text.length > ROOM_FOR_DRAFTS) return [];
      return { ...draft, waits: Number(withStatus("open", "proposed")(note)) };
    })
    .sort((a, b) => b.waits - a.waits || b.at - a.at)
    .filter(({ text }) => (room -= text.length) >= 0);
}

async function draftsOf(place: RemotePlace): Promise<Machine["drafts"]> {
  const config = await loadConfig(place);
  const main = (await findMainBranch(place, config))?.ref ?? "HEAD";
  const isNote = (path: string): boolean => path.startsWith(place.prefix) && NOTE_PATH.test(path);
  async function entryOf(name: string, branch: string | undefined, tip: string, drafts: Draft[]) {
    const notes = sharedAmong(config, drafts);
    const base = notes[0] && (await mergeBase(place.repo.root, tip, main));
    return base ? [{ name, branch, base, at: Math.max(...notes.map((note) => note.at)), notes }] : [];
  }
  async function inWorktree(line: WorktreeLine) {
    const root = rootOf(line.place);
    const drafts = (await unlandedFiles(line, [main], [place.prefix || "."])).filter(isNote).map((path) => ({
      path,
      text: textIn(root, path) ?? "",
      at: statOf(join(root, path))?.mtimeMs ?? 0,
    }));
    return entryOf(line.name, await currentBranch(root), line.tip ?? "HEAD", drafts);
  }
  async function onBranch({ name, tip, time: at, files }: UnmergedBranch) {
    const paths = files.filter(isNote);
    const blobs = await readNamedFiles(
      place.repo,
      paths.map((path) => `${tip}:${path}`),
    );
    const drafts = paths.map((path) => ({ path, text: blobs.get(`${tip}:${path}`)?.toString() ?? "", at }));
    return entryOf(name, name, tip, drafts);
  }
  const lines = [worktreeLine(place), ...otherWorktrees(place)].sort((a, b) => (a.name < b.name ? -1 : 1));
  // A branch has no worktree while it is being rebased, or once its agent has turned to another.
  const branches = (await unmergedBranches(place, config)).filter(
    (one) => one.name === one.branch && !one.isMain,
  );
  const found = [...lines.map(inWorktree), ...branches.map(onBranch)];
  // A worktree may be removed at any moment.
  return (await Promise.all(found.map((drafts) => drafts.catch(() => [])))).flat();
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
