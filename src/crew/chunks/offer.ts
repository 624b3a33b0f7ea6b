import { once } from "../../notes/remember.ts";
import type { ArcStep } from "../../reports/arc-steps.ts";
import type { CrewPlace } from "../../workspace/crew-place.ts";
import { shellWord, some } from "../../scripture/phrases.ts";
import { isFinished, valueOf, withStatus } from "../../scripture/properties.ts";
import { related } from "../../scripture/relations.ts";
import {
  activeArcs,
  blockersOf,
  chunksOf,
  isOpenTo,
  questionsBlocking,
  readyChunks,
  repairs,
  waitingChunks,
} from "../../scripture/roadmap.ts";
import type { BareScripture, TypedNote } from "../../scripture/scripture.ts";
import { standingOf } from "../../scripture/standing.ts";
import type { DiskWorkspace } from "../../workspace/workspace.ts";
import type { LineOfWork } from "../../workspace/lines/lines.ts";
import { isRepair, takenElsewhere } from "../../workspace/lines/taken.ts";
import { acrossLines } from "../../workspace/lines/versions.ts";
import type { CrewView } from "../../workspace/lines/view.ts";
import { claimedChunks } from "./claims.ts";
import { catchUpCommand, shareSteps, stepsAcrossLines } from "./steps.ts";
import { allMembers } from "../members.ts";
import { otherLines } from "../../workspace/lines/clones.ts";
import { catchUp } from "../remote/decide.ts";
import { viewAcrossLines } from "../../workspace/lines/view.ts";

/** A piece of work: a chunk, or a fault to mend. */
export interface ChunkRow {
  readonly id: string;
  readonly title: string;
  readonly path: string;
  /** Set unless it is a chunk: "regression" for a criterion, or as in "P1 finding". */
  readonly fault?: string;
  readonly arc?: string;
  readonly priority?: string;
  readonly model?: string;
  readonly effort?: string;
  /** The main branch, when it holds what the chunk needs and this worktree does not yet. */
  readonly needs?: string;
  /** Its own note is missing or older in this worktree, so it cannot be claimed yet. */
  readonly outdated?: true;
}

export interface WaitingRow {
  readonly id: string;
  readonly title: string;
  readonly why: string;
  /** It comes after a chunk that another agent has, so `next --wait` can end without the architect. */
  readonly onPeer: boolean;
}

/** What an agent can start, and why it cannot start the rest. */
export interface Offer {
  readonly chunks: readonly ChunkRow[];
  readonly waiting: readonly WaitingRow[];
  /** What else would make work: an arc to start, to cut into chunks, to prove, to audit or to close. */
  readonly steps: readonly ArcStep[];
  /** The command that brings the main branch in, if some work `needs` it. */
  readonly catchUp?: string;
  /** Why the crew's remote could not be asked. */
  readonly offline?: string;
}

const chunkRow = (scripture: BareScripture, chunk: TypedNote): ChunkRow => ({
  id: chunk.id,
  title: chunk.title,
  path: chunk.path,
  fault:
    chunk.type === "criterion"
      ? "regression"
      : chunk.type === "finding"
        ? `${valueOf(chunk, "severity") ?? ""} finding`
        : undefined,
  arc: related(scripture, chunk, "arc")[0]?.id,
  priority: valueOf(chunk, "priority"),
  model: valueOf(chunk, "model"),
  effort: valueOf(chunk, "effort"),
});

/** By the path of each chunk that is todo here and taken elsewhere, what has become of it. */
type Taken = ReadonlyMap<string, string>;

function waitingRow(scripture: BareScripture, chunk: TypedNote, taken: Taken, agent: string): WaitingRow {
  const blockers = (isRepair(chunk) ? questionsBlocking : blockersOf)(scripture, chunk);
  const states = blockers.map(
    (note) => `${note.id} (${taken.get(note.path) ?? standingOf(scripture, note)})`,
  );
  const isPeers = (note: TypedNote): boolean =>
    note.type === "chunk" && (taken.has(note.path) || !isOpenTo(note, agent));
  const state = taken.get(chunk.path);
  const why = state
    ? `is ${state}`
    : blockers.length > 0
      ? `waits for ${some(states)}`
      : `is for ${valueOf(chunk, "owner") ?? ""}`;
  const onPeer = !state && isOpenTo(chunk, agent) && blockers.some(isPeers);
  return { id: chunk.id, title: chunk.title, why, onPeer };
}

type Chunks = Omit<Offer, "steps">;

function offerOf(scripture: BareScripture, agent: string, taken: Taken): Chunks {
  const faults = repairs(scripture);
  const isFree = (note: TypedNote): boolean =>
    isOpenTo(note, agent) && questionsBlocking(scripture, note).length === 0;
  const ready = new Set(
    [...faults.filter(isFree), ...readyChunks(scripture, agent)].filter(({ path }) => !taken.has(path)),
  );
  return {
    chunks: [...ready].map((chunk) => chunkRow(scripture, chunk)),
    waiting: [...faults, ...waitingChunks(scripture)]
      .filter((chunk) => !ready.has(chunk))
      .map((chunk) => waitingRow(scripture, chunk, taken, agent)),
  };
}

/** The chunks that others have landed half done. No claim says so, and their owners may have gone. */
function startedByOthers(place: CrewPlace, scripture: BareScripture): WaitingRow[] {
  const members = once(() => allMembers(place));
  return scripture
    .ofType("chunk")
    .filter((chunk) => withStatus("doing")(chunk) && !isOpenTo(chunk, place.agent))
    .map((chunk) => {
      const { id, title } = chunk;
      const advice = members().some(({ name, left }) => !left && isOpenTo(chunk, name))
        ? ""
        : `, who is not here; to free it: nw-kb set ${shellWord(id)} status=todo owner=`;
      return { id, title, why: `is doing, with ${valueOf(chunk, "owner") ?? ""}${advice}`, onPeer: false };
    });
}

/** Which of these notes another agent has claimed, started or finished, merged or not. */
export async function takenAmong(
  place: CrewPlace,
  scripture: BareScripture,
  notes: readonly TypedNote[],
  lines: readonly LineOfWork[] = otherLines(place),
): Promise<Taken> {
  if (notes.length === 0) return new Map();
  const found = await Promise.all([
    claimedChunks(place, scripture, notes),
    takenElsewhere({ place, scripture }, lines, notes),
  ]);
  return new Map(found.flatMap((states) => [...states]));
}

async function chunksAcrossLines(
  { place, scripture: own, lines, branches }: CrewView,
  agent: string,
): Promise<Chunks> {
  if (!place) return offerOf(own, agent, new Map());
  // This worktree's files do not change when a P0, or the work that a chunk waits for, lands.
  const main = branches.findLast(({ isMain }) => isMain);
  const scripture = main
    ? await acrossLines({ place, scripture: own }, [main], "arc", "chunk", "finding", "criterion")
    : own;
  const taken = await takenAmong(place, own, [...repairs(scripture), ...waitingChunks(scripture)], lines);
  const { chunks, waiting } = offerOf(scripture, agent, taken);
  const here = new Set((scripture === own ? chunks : offerOf(own, agent, taken).chunks).map(({ id }) => id));
  const rows = chunks.map((chunk): ChunkRow => {
    const outdated = scripture.noteAt(chunk.path) !== own.noteAt(chunk.path) || undefined;
    return outdated || !here.has(chunk.id) ? { ...chunk, needs: main?.name, outdated } : chunk;
  });
  return {
    chunks: rows,
    waiting: [...waiting, ...startedByOthers(place, scripture)],
    catchUp: main && rows.some(({ needs }) => needs) ? await catchUpCommand(place, own, main) : undefined,
  };
}

/** The work that is ready, less what another agent has taken. A caller that has a view already passes it. */
export async function offerFor(workspace: DiskWorkspace, given?: CrewView): Promise<Offer> {
  const view =
    given ?? (await viewAcrossLines(workspace, workspace.scripture({ typedOnly: true, noCode: true })));
  const { place: crewPlace, scripture: own, branches } = view;
  const arcs = activeArcs(own);
  const offer = await chunksAcrossLines(view, workspace.agent);
  const isIdle = offer.chunks.length === 0;
  if (!isIdle && !arcs.some((arc) => chunksOf(own, arc).every(isFinished))) return { ...offer, steps: [] };

  const worktrees = crewPlace ? otherLines(crewPlace) : [];
  const main = isIdle ? branches.findLast(({ isMain }) => isMain) : undefined;
  // Only the code tells whether a proof is of today's files.
  const withCode = await workspace.scripture({ typedOnly: true });
  const { steps, arcs: judged } = await stepsAcrossLines(workspace, withCode, worktrees, main);
  const planned = judged.filter(withStatus("planned"));
  const started = crewPlace && isIdle ? await takenAmong(crewPlace, own, planned) : undefined;
  const isWanted = ({ arc }: ArcStep): boolean => {
    const note = planned.find(({ id }) => id === arc);
    return !note || (isIdle && !started?.has(note.path));
  };
  const wanted = steps.filter(isWanted);
  return {
    ...offer,
    steps: crewPlace ? await shareSteps(crewPlace, own, [...worktrees, ...branches], wanted) : wanted,
  };
}

/** As `offerFor`, after a sync with the crew's remote. Not for hooks, which never wait for the network. */
export async function currentOffer(workspace: DiskWorkspace): Promise<Offer> {
  const offline = await catchUp(workspace.place);
  return { ...(await offerFor(workspace)), offline };
}
