import { Refusal } from "../../errors.ts";
import { assign } from "../../operations/assignments.ts";
import { findTyped } from "../../operations/find.ts";
import { set } from "../../operations/set.ts";
import { crewPlaceOf } from "../../workspace/crew-place.ts";
import { inGit } from "../../workspace/place.ts";
import type { DiskWorkspace } from "../../workspace/workspace.ts";
import { statusOf, valueOf } from "../../scripture/properties.ts";
import { isFinished, isOpenTo } from "../../scripture/roadmap.ts";
import { claimFirst, confirmClaim, dropClaim } from "./claims.ts";
import { textIn } from "../../workspace/lines/versions.ts";
import { fetchAnswers } from "../listener.ts";
import { unread, wakes } from "../mail/mail.ts";
import { isWaitedOn } from "../mail/text.ts";
import { chunkLine, type Offer, offerFor, offerText } from "./offer.ts";
import { poll } from "../../system/processes.ts";
import { present } from "../presence.ts";
import { joinCrew, existingCrew } from "../state.ts";

export interface NextResult extends Offer {
  /** The one chunk in `chunks` is now this agent's. */
  readonly claimed?: boolean;
  /** Nothing was claimed, because the ready chunks' notes are only on this branch so far. */
  readonly needs?: string;
  /** The wait ended because someone wants this agent. */
  readonly mail?: true;
}

/** Gives this agent the first ready chunk that no other has, and marks the note as its own. */
export async function claimNext(workspace: DiskWorkspace): Promise<NextResult> {
  const crew = await joinCrew(workspace.place);
  const offer = await offerFor(workspace);
  const here = offer.chunks.filter(({ path }) => textIn(crew.vault, path) !== undefined);
  // After a claim, `chunks` holds only what is this agent's: a caller starts on whatever it finds there.
  if (here.length === 0) return { ...offer, chunks: [], claimed: false, needs: offer.chunks[0]?.needs };
  const chunk = await present(crew, async ({ id }) => {
    const won = claimFirst(crew, workspace.config, here, id);
    if (won) await set(workspace, won.path, assign({ status: "doing", owner: crew.agent }));
    confirmClaim(crew, id);
    return won;
  });
  if (chunk) return { chunks: [chunk], waiting: [], claimed: true };
  workspace.forget();
  return claimNext(workspace);
}

const isReady = ({ chunks, needs }: NextResult): boolean => chunks.length > 0 || needs !== undefined;

/** Looks until a chunk is ready. New mail or a call ends the wait, so that the sender is not kept waiting too. */
export async function awaitNext(
  workspace: DiskWorkspace,
  look: (workspace: DiskWorkspace) => Promise<NextResult>,
  timeout: number,
  onWait: (offer: Offer) => void,
): Promise<NextResult> {
  const crewPlace = inGit(workspace.place) ? await crewPlaceOf(workspace.place) : undefined;
  async function mail(): Promise<{ id: number; isCall: boolean }[]> {
    if (crewPlace) await fetchAnswers(crewPlace);
    const crew = crewPlace && existingCrew(crewPlace);
    if (!crew) return [];
    return unread(crew)
      .filter(wakes)
      .map((message) => ({ id: message.id, isCall: isWaitedOn(crew, message) }));
  }
  const before = (await mail()).at(-1)?.id ?? 0;
  let last = await look(workspace);
  if (isReady(last)) return last;
  onWait(last);
  const attempt = async (): Promise<NextResult | undefined> => {
    const isWanted = (await mail()).some(({ id, isCall }) => isCall || id > before);
    workspace.forget();
    last = await look(workspace);
    return isReady(last) ? last : isWanted ? { ...last, mail: true } : undefined;
  };
  return (await poll(attempt, timeout, 3000)) ?? last;
}

/** Gives a chunk back, so that any agent may claim it. */
export async function releaseChunk(workspace: DiskWorkspace, name: string): Promise<string> {
  const chunk = await findTyped(await workspace.scripture(), name, "chunk");
  if (isFinished(chunk))
    throw new Refusal(`${chunk.id} is ${statusOf(chunk)}, so there is nothing to give back.`);
  if (!isOpenTo(chunk, workspace.agent)) {
    throw new Refusal(
      `${chunk.id} belongs to ${valueOf(chunk, "owner") ?? ""}. If that agent has gone: nw-kb set ${chunk.id} status=todo owner=`,
    );
  }
  dropClaim(await joinCrew(workspace.place), workspace.config, chunk.id);
  await set(workspace, chunk.path, assign({ status: "todo", owner: "" }));
  return chunk.id;
}

export function outcomeText(outcome: NextResult): string {
  const [chunk] = outcome.chunks;
  if (outcome.claimed && chunk) {
    return `Claimed ${chunkLine(chunk)}\nRead it: nw-kb show ${chunk.id}. When it is finished: nw-kb set ${chunk.id} status=done`;
  }
  if (outcome.needs) {
    return `Nothing was claimed: the ready chunks are not in this worktree yet. First: git rebase --autostash ${outcome.needs}`;
  }
  return `${offerText(outcome)}${outcome.mail ? "\nThe wait ended because mail came: nw-kb inbox" : ""}`;
}
