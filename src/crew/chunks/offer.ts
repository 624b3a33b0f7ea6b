import { crewPlaceOf } from "../../workspace/crew-place.ts";
import { inGit, rootOf } from "../../workspace/place.ts";
import { brief, count, some } from "../../scripture/phrases.ts";
import { statusOf, valueOf } from "../../scripture/properties.ts";
import { related } from "../../scripture/relations.ts";
import { blockersOf, isFinished, isOpenTo, readyChunks, waitingChunks } from "../../scripture/roadmap.ts";
import type { BareScripture, TypedNote } from "../../scripture/scripture.ts";
import { standingOf } from "../../scripture/standing.ts";
import type { DiskWorkspace } from "../../workspace/workspace.ts";
import { currentBranch } from "../../git/history.ts";
import { isMainWorktree, type LineOfWork, unmergedBranches, whereIs } from "../../workspace/lines/lines.ts";
import { acrossLines, type Base, compareVersions, readVersions } from "../../workspace/lines/versions.ts";
import { claimedChunks } from "./claims.ts";
import { otherLines } from "../members.ts";

export interface ChunkRow {
  readonly id: string;
  readonly title: string;
  readonly path: string;
  readonly arc?: string;
  readonly model?: string;
  readonly effort?: string;
  /** The main branch, when it holds what the chunk needs and this worktree does not yet. */
  readonly needs?: string;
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
}

const MOST_SHOWN = 20;
const WAIT = "To take the next one as soon as it is ready: nw-kb next --wait --claim";

const chunkRow = (scripture: BareScripture, chunk: TypedNote, needs?: string): ChunkRow => ({
  id: chunk.id,
  title: chunk.title,
  path: chunk.path,
  arc: related(scripture, chunk, "arc")[0]?.id,
  model: valueOf(chunk, "model"),
  effort: valueOf(chunk, "effort"),
  needs,
});

/** By the path of each chunk that is todo here and taken elsewhere, what has become of it. */
type Taken = ReadonlyMap<string, string>;

function waitingRow(scripture: BareScripture, chunk: TypedNote, taken: Taken, agent: string): WaitingRow {
  const blockers = blockersOf(scripture, chunk);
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

function offerOf(scripture: BareScripture, agent: string, taken: Taken, needs?: string): Offer {
  const ready = new Set(readyChunks(scripture, agent).filter(({ path }) => !taken.has(path)));
  return {
    chunks: [...ready].map((chunk) => chunkRow(scripture, chunk, needs)),
    waiting: waitingChunks(scripture)
      .filter((chunk) => !ready.has(chunk))
      .map((chunk) => waitingRow(scripture, chunk, taken, agent)),
  };
}

/** What other lines of work have done with these chunks: started them, finished them, or given them to another agent. */
async function takenElsewhere(
  base: Base,
  lines: readonly LineOfWork[],
  chunks: readonly TypedNote[],
): Promise<[path: string, state: string][]> {
  const versions = await readVersions(
    base,
    lines,
    chunks.map(({ path }) => path),
  );
  // A branch that was left half done, with no worktree, must not keep its chunk for ever.
  const taken = versions.filter(
    ({ line, note }) =>
      note &&
      (line.place ? statusOf(note) !== "todo" || !isOpenTo(note, base.place.agent) : isFinished(note)),
  );
  return [...(await compareVersions(base, taken)).counting.values()].flatMap(({ line, path, note }) => {
    if (!note) return [];
    const state = statusOf(note) === "todo" ? `given to ${valueOf(note, "owner") ?? ""}` : statusOf(note);
    return [[path, `${state} ${whereIs(line)}`]];
  });
}

/**
 * The ready chunks, less those that another agent has claimed, started or finished, merged or not. A caller that
 * reads the code anyway turns `noCode` off, to share its scripture.
 */
export async function offerFor(workspace: DiskWorkspace, noCode = true): Promise<Offer> {
  const { place, agent } = workspace;
  const read = (): Promise<BareScripture> => workspace.scripture({ typedOnly: true, noCode });
  if (!inGit(place) || !place.configured) return offerOf(await read(), agent, new Map());
  const [branches, own] = await Promise.all([unmergedBranches(place), read()]);
  const crewPlace = await crewPlaceOf(place);
  const base = { place, scripture: own };
  const worktrees = otherLines(crewPlace);
  async function judge(scripture: BareScripture, needs?: string): Promise<Offer> {
    const chunks = waitingChunks(scripture);
    const [claimed, taken, withQuestions] = await Promise.all([
      claimedChunks(crewPlace, own, chunks),
      takenElsewhere(base, [...worktrees, ...branches], chunks),
      acrossLines({ place, scripture }, worktrees, "question"),
    ]);
    return offerOf(withQuestions, agent, new Map([...claimed, ...taken]), needs);
  }
  const here = await judge(own);
  // Otherwise an agent would wait for ever for work that has landed, because its own files do not change.
  const main = here.chunks.length === 0 && branches.length > 0 && worktrees.find(isMainWorktree);
  const name = main && (await currentBranch(rootOf(main.place)));
  const landed = branches.find((branch) => branch.name === name);
  const there = landed && (await judge(await acrossLines(base, [landed], "arc", "chunk"), landed.name));
  return there && there.chunks.length > 0 ? there : here;
}

export function chunkLine({ id, title, arc, model, effort, needs }: ChunkRow): string {
  const details = [
    arc,
    model && `model ${model}`,
    effort && `effort ${effort}`,
    needs && `first: git rebase --autostash ${needs}`,
  ].filter(Boolean);
  return `${id}  ${brief(title)}${details.length > 0 ? `  (${details.join(", ")})` : ""}`;
}

export function offerText({ chunks, waiting }: Offer): string {
  const lines = chunks.length > 0 ? chunks.map(chunkLine) : waiting.map(({ id, why }) => `  ${id} ${why}`);
  if (lines.length === 0) return 'No chunk is left to do. Plan one: nw-kb new chunk "TITLE" arc=ARC';
  const more = lines.length - MOST_SHOWN;
  return [
    ...(chunks.length > 0 ? [] : ["No chunk is ready."]),
    ...lines.slice(0, MOST_SHOWN),
    ...(more > 0 ? [`…and ${count(more, "more chunk")}: nw-kb next --json`] : []),
    ...(chunks.length === 0 && waiting.some(({ onPeer }) => onPeer) ? [WAIT] : []),
  ].join("\n");
}
