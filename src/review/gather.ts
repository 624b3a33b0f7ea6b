import { basename } from "node:path";
import { LINE_END } from "../notes/source.ts";
import { buildReview } from "../reports/review/build.ts";
import type { Period, Review } from "../reports/review/model.ts";
import type { CodeVerdict } from "../reports/review/outdated.ts";
import { unreadPeriod } from "../reports/review/period.ts";
import { CONFIG_FILE } from "../scripture/config/config.ts";
import { someIds } from "../scripture/phrases.ts";
import { openQuestions } from "../scripture/roadmap.ts";
import type { Scripture } from "../scripture/scripture.ts";
import { readCrewLog } from "../workspace/crew-log.ts";
import { findCrewPlace } from "../workspace/crew-place.ts";
import { otherLines } from "../workspace/lines/clones.ts";
import { acrossLines, isSameText } from "../workspace/lines/versions.ts";
import type { NoteCache } from "../workspace/note-cache.ts";
import { readWatchLogs } from "../workspace/watch-log.ts";
import { type Place, rootOf } from "../workspace/place.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { readAllWork } from "./all-work.ts";
import { readMark } from "./mark.ts";
import { readPast } from "./past.ts";
import { otherMachinesIn, refresh } from "./machines.ts";

/** A process that stays open, as Obsidian does, gathers at every change. It asks the remote at most this often. */
const BETWEEN_SYNCS = 20_000;

/** The code was compared with the notes here, and the version of one that counts may have been mended elsewhere. */
function unmended({ drifts, falseCitations }: CodeVerdict, here: Scripture, all: Scripture): CodeVerdict {
  const textAt = (path: string): string => (all.noteAt(path) ? all.text(path) : "");
  return {
    drifts: Object.fromEntries(
      Object.entries(drifts).filter(([path]) => isSameText(textAt(path), here.text(path))),
    ),
    falseCitations: falseCitations.filter(({ path, line }) =>
      textAt(path).includes(here.text(path).split(LINE_END)[line - 1] ?? ""),
    ),
  };
}

/** The review reads only this repository, and must not say that nothing waits while another clone asks. */
async function askedInOtherClones(place: Place, all: Scripture): Promise<string | undefined> {
  const crewPlace = await findCrewPlace(place);
  const clones = crewPlace ? otherLines(crewPlace).filter(({ tip }) => !tip) : [];
  const questions = openQuestions(await acrossLines({ place, scripture: all }, clones, "question"));
  const unseen = questions.filter(({ path }) => !all.noteAt(path));
  return (
    unseen[0] && `Another clone in the crew asks ${someIds(unseen)}. Run \`nw-kb review\` there to answer.`
  );
}

/** The review of a period, by default of what is unread. `noteCache` reads the notes of other commits. */
export async function gatherReview(
  workspace: DiskWorkspace,
  noteCache: NoteCache,
  asked?: Period,
): Promise<Review> {
  const { place } = workspace;
  const fault = await refresh(place, BETWEEN_SYNCS);
  const now = workspace.now();
  const mark = asked && !asked.unread ? undefined : readMark(place);
  const period = asked && !asked.unread ? asked : unreadPeriod(now.getTime(), mark?.time);
  const read = await readAllWork(workspace, noteCache, { since: period.from });
  const { lines, present, treeReader } = read;
  const past = treeReader && (await readPast(treeReader, read, period, now.getTime(), period.unread && mark));
  const afar = otherMachinesIn(place, period, fault);
  const calls = [...(await readCrewLog(place, period.from, period.to)), ...afar.calls];
  const { after, code } = await workspace.pending();
  const [drifts, falseCitations] = await Promise.all([
    workspace.drifts(),
    code?.falseCitations(after, after.notes, "ever") ?? [],
  ]);
  const gaps = [
    ...afar.gaps,
    await askedInOtherClones(place, present.scripture),
    !place.configured &&
      `This folder has no ${CONFIG_FILE}, so there is nothing to review. Run \`nw-kb init\`.`,
    place.configured &&
      !place.repo &&
      "This vault is not in git, so closed arcs and changes of scope cannot be told.",
    past?.isCut &&
      "This clone is shallow, and its history ends within the period. Run: git fetch --unshallow",
  ];
  return buildReview({
    project: basename(rootOf(lines[0].place)),
    period,
    now,
    present,
    past,
    code: unmended({ drifts, falseCitations }, after, present.scripture),
    read: period.unread && mark?.uncommitted,
    watch: treeReader && [...readWatchLogs(treeReader.place.repo, period.from, period.to), ...afar.watch],
    crew: calls.map(({ at, kind, text }) => ({ time: at, kind, text })),
    gaps: [...read.gaps, ...gaps.flatMap((gap) => gap || [])],
  });
}
