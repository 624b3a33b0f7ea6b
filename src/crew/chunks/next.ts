import { Refusal } from "../../errors.ts";
import { bodyOf, withoutComments } from "../../notes/sections.ts";
import { assign } from "../../operations/assignments.ts";
import { findTyped } from "../../operations/find.ts";
import { set } from "../../operations/set.ts";
import { stepFor } from "../../reports/arc-steps.ts";
import { rowOf } from "../../reports/rows.ts";
import type { TypedNote } from "../../scripture/scripture.ts";
import { shellWord } from "../../scripture/phrases.ts";
import { findCrewPlace } from "../../workspace/crew-place.ts";
import type { DiskWorkspace } from "../../workspace/workspace.ts";
import { isFinished, statusOf, valueOf } from "../../scripture/properties.ts";
import { isOpenTo } from "../../scripture/roadmap.ts";
import { claimAndWrite, dropClaim, hasClaimed, isStepClaim, stepClaim } from "./claims.ts";
import { textIn } from "../../workspace/lines/versions.ts";
import { fetchAnswers } from "../listener.ts";
import { unread, wakes } from "../mail/mail.ts";
import { isWaitedOn } from "../mail/text.ts";
import { chunkLine, nextLine, offerText } from "./offer-text.ts";
import { type ChunkRow, type Offer, offerFor } from "./offer.ts";
import { setClaiming } from "./start-arc.ts";
import { poll } from "../../system/processes.ts";
import { type Crew, existingCrew, joinCrew } from "../state.ts";
import { catchUp, share } from "../remote/decide.ts";

export interface NextResult extends Offer {
  /** The one piece of work in `chunks` is now this agent's. */
  readonly claimed?: boolean;
  /** The claimed note's text, which saves a `show`. */
  readonly text?: string;
  /** The arc that was started with the claim. */
  readonly started?: string;
  /** The step of an arc that is now this agent's. */
  readonly step?: string;
  /** Nothing was claimed, because the first piece of work is only on this branch so far. */
  readonly needs?: string;
  /** The wait ended because someone wants this agent. */
  readonly mail?: true;
}

const LONGEST_TEXT = 2000;
const BETWEEN_LOOKS = 3000;

const start = (workspace: DiskWorkspace, arc: TypedNote): Promise<unknown> =>
  setClaiming(workspace, arc.path, assign({ status: "active" }));

/** Work on a planned arc starts it, since its proofs are measured from the code before the start. */
async function startArcOf(workspace: DiskWorkspace, chunk: ChunkRow): Promise<string | undefined> {
  const scripture = await workspace.scripture({ typedOnly: true });
  const arc = chunk.fault || chunk.needs ? undefined : scripture.withId(chunk.arc ?? "");
  if (!arc || stepFor(scripture, arc)?.action !== "start") return undefined;
  return start(workspace, arc).then(
    () => arc.id,
    // Another agent has started it, which serves as well.
    (error: unknown) => (error instanceof Refusal ? undefined : Promise.reject(error as Error)),
  );
}

function whyNotReady({ waiting }: Offer, note: TypedNote): Refusal {
  const owner = statusOf(note) === "doing" && valueOf(note, "owner");
  const why = waiting.find(({ id }) => id === note.id)?.why;
  const state =
    statusOf(note) === "todo"
      ? "has been finished on the main branch, or is in an arc that is over"
      : `is ${statusOf(note)}${owner ? `, with ${owner}` : ""}`;
  return new Refusal(`${note.id} ${why ?? state}, so it was not claimed. For what is ready: nw-kb next`);
}

/** Takes the named step of an arc, or else the first that nobody has. */
async function claimStep(
  workspace: DiskWorkspace,
  crew: Crew,
  offer: Offer,
  name?: string,
): Promise<NextResult> {
  const scripture = await workspace.scripture({ typedOnly: true, noCode: true });
  const free = offer.steps.flatMap(({ arc, claim }) => {
    const note = scripture.withId(arc);
    return note && claim && claim === (name ?? claim) ? { ...rowOf(note), id: claim } : [];
  });
  const won = free.length > 0 && (await claimAndWrite(crew, workspace.config, free, () => Promise.resolve()));
  const now = free.length > 0 ? await offerFor(workspace) : offer;
  if (won) return { ...now, chunks: [], claimed: false, step: won.chunk.id };
  if (name === undefined || hasClaimed(crew, name)) return { ...now, chunks: [], claimed: false, step: name };
  const why = now.steps.find((step) => stepClaim(step) === name)?.text ?? `${name} is not due.`;
  throw new Refusal(`${why} Nothing was claimed. For what is ready: nw-kb next`);
}

/** Gives this agent the named work, or else the first that is ready and that no other has. An arc is started. */
export async function claimNext(workspace: DiskWorkspace, name?: string): Promise<NextResult> {
  const crew = await joinCrew(workspace.place);
  await catchUp(crew);
  const offer = await offerFor(workspace);
  if (name === undefined ? offer.chunks.length === 0 : isStepClaim(name))
    return claimStep(workspace, crew, offer, name);
  const isOffered = offer.chunks.some(({ id }) => id === name);
  const wanted =
    name === undefined || isOffered
      ? undefined
      : findTyped(await workspace.scripture(), name, "chunk", "arc", "finding", "criterion");
  if (wanted?.type === "arc") {
    if (statusOf(wanted) !== "planned") throw whyNotReady(offer, wanted);
    await start(workspace, wanted);
    return { ...(await offerFor(workspace)), started: wanted.id };
  }
  const offered = offer.chunks.filter(({ id }) => name === undefined || id === (wanted?.id ?? name));
  if (wanted && offered.length === 0) throw whyNotReady(offer, wanted);
  const here = offered.filter(({ outdated }) => !outdated);
  // After a claim, `chunks` holds only what is this agent's: a caller starts on whatever it finds there.
  if (here[0] !== offered[0]) return { ...offer, chunks: [], claimed: false, needs: offered[0]?.needs };
  const won = await claimAndWrite(crew, workspace.config, here, async ({ path, fault }) => {
    if (!fault) await set(workspace, path, assign({ status: "doing", owner: crew.agent }));
  });
  if (!won) {
    workspace.forget();
    return claimNext(workspace, name);
  }
  const { chunk } = won;
  const text = withoutComments(bodyOf(textIn(crew.vault, chunk.path) ?? "")).trim();
  return {
    chunks: [chunk],
    waiting: [],
    steps: [],
    catchUp: chunk.needs && offer.catchUp,
    claimed: true,
    text,
    started: await startArcOf(workspace, chunk),
  };
}

const isReady = ({ chunks, needs, step }: NextResult): boolean =>
  chunks.length > 0 || (needs ?? step) !== undefined;

/** Waits until a chunk is ready, or an arc has a new step. New mail or a call ends the wait, so that the sender is not kept waiting too. */
export async function awaitNext(
  workspace: DiskWorkspace,
  look: (workspace: DiskWorkspace) => Promise<NextResult>,
  timeout: number,
  onWait: () => void,
): Promise<NextResult> {
  const crewPlace = await findCrewPlace(workspace.place);
  async function mail(): Promise<{ id: number; isCall: boolean }[]> {
    if (crewPlace) await catchUp(crewPlace, BETWEEN_LOOKS).then(() => fetchAnswers(crewPlace));
    const crew = crewPlace && existingCrew(crewPlace);
    if (!crew) return [];
    return unread(crew)
      .filter(wakes)
      .map((message) => ({ id: message.id, isCall: isWaitedOn(crew, message) }));
  }
  const before = (await mail()).at(-1)?.id ?? 0;
  let last = await look(workspace);
  if (isReady(last)) return last;
  onWait();
  const known = new Set(last.steps.map(({ arc, action }) => `${arc} ${action}`));
  const hasNewStep = ({ steps }: Offer): boolean =>
    steps.some(({ arc, action }) => action !== "wait" && !known.has(`${arc} ${action}`));
  const attempt = async (): Promise<NextResult | undefined> => {
    const isWanted = (await mail()).some(({ id, isCall }) => isCall || id > before);
    workspace.forget();
    last = await look(workspace);
    return isReady(last) || hasNewStep(last) ? last : isWanted ? { ...last, mail: true } : undefined;
  };
  return (await poll(attempt, timeout, BETWEEN_LOOKS)) ?? last;
}

async function ownWork(workspace: DiskWorkspace, name: string): Promise<TypedNote> {
  const chunk = findTyped(await workspace.scripture(), name, "chunk", "finding", "criterion", "arc");
  if (isFinished(chunk))
    throw new Refusal(`${chunk.id} is ${statusOf(chunk)}, so there is nothing to give back.`);
  if (!isOpenTo(chunk, workspace.agent)) {
    throw new Refusal(
      `${chunk.id} belongs to ${valueOf(chunk, "owner") ?? ""}. If that agent has gone: nw-kb set ${shellWord(chunk.id)} status=todo owner=`,
    );
  }
  return chunk;
}

/** Gives a chunk, a repair or an arc's step back, so that any agent may claim it. */
export async function releaseChunk(workspace: DiskWorkspace, name: string): Promise<string> {
  const chunk = isStepClaim(name) ? undefined : await ownWork(workspace, name);
  const id = chunk?.id ?? name;
  const crew = await joinCrew(workspace.place);
  await dropClaim(crew, workspace.config, id);
  if (chunk?.type === "chunk") await set(workspace, chunk.path, assign({ status: "todo", owner: "" }));
  await share(crew);
  return id;
}

function claimText(chunk: ChunkRow, outcome: NextResult): string[] {
  const { text = "" } = outcome;
  const ending =
    chunk.fault === "regression"
      ? `To see how it fails, and again once it is mended: nw-kb verify ${shellWord(chunk.id)}`
      : `When it is finished: nw-kb done ${chunk.fault ? `${shellWord(chunk.id)} ` : ""}"TEXT"`;
  const body = text.length > LONGEST_TEXT ? `Read it: nw-kb show ${shellWord(chunk.id)}` : text;
  return [`Claimed ${chunkLine(chunk, outcome)}`, body, ending];
}

export function outcomeText(outcome: NextResult): string {
  const [chunk] = outcome.chunks;
  const started = outcome.started && `Started ${outcome.started}.`;
  if (outcome.claimed && chunk) return [started, ...claimText(chunk, outcome)].filter(Boolean).join("\n");
  if (started) return `${started}\n${offerText(outcome)}`;
  const step = outcome.steps.find((one) => stepClaim(one) === outcome.step);
  if (step) return `Claimed ${stepClaim(step)}.\n${step.text}`;
  if (outcome.needs) return `Nothing was claimed. ${nextLine(outcome)}`;
  return `${offerText(outcome)}${outcome.mail ? "\nThe wait ended because mail came: nw-kb inbox" : ""}`;
}
