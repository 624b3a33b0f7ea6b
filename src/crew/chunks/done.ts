// Ends a step of work with one command: the chunk's state, the journal, the handoff, and what comes next.
import { explained } from "../../errors.ts";
import { findWork, finishWork } from "../../operations/done.ts";
import { handOff } from "../../operations/handoff.ts";
import { problemLine } from "../../reports/problems.ts";
import { named } from "../../reports/rows.ts";
import type { Problem } from "../../rules/rule.ts";
import { chunksInHand, questionsBlocking } from "../../scripture/roadmap.ts";
import { findCrewPlace } from "../../workspace/crew-place.ts";
import { viewAcrossLines } from "../../workspace/lines/view.ts";
import type { DiskWorkspace } from "../../workspace/workspace.ts";
import { requireNotHeld } from "./claims.ts";
import { claimNext, type NextResult, outcomeText } from "./next.ts";
import { nextLine } from "./offer-text.ts";
import { offerFor } from "./offer.ts";

export interface DoneRequest {
  readonly chunk?: string;
  readonly text: string;
  /** For the handoff. By default it names the next piece of work. */
  readonly next?: string;
  readonly keep?: string;
  /** Also takes the next piece of work. */
  readonly claim?: boolean;
}

export interface DoneResult {
  readonly finished?: { readonly id: string; readonly path: string; readonly status: string };
  readonly journal: string;
  readonly handoff: string;
  readonly problems: readonly Problem[];
  readonly next: NextResult;
  /** Why the claim could not be made. */
  readonly unclaimed?: string;
}

/** The chunk in hand, unless it waits for an answer, or else the next thing to do. */
export async function whatIsNext(workspace: DiskWorkspace, offer?: NextResult): Promise<string> {
  const view = await viewAcrossLines(workspace, workspace.scripture({ typedOnly: true, noCode: true }));
  const inHand = chunksInHand(view.scripture, workspace.agent).filter(
    (chunk) => questionsBlocking(view.scripture, chunk).length === 0,
  );
  const [held] = offer?.claimed ? offer.chunks : inHand;
  return held ? `Work on ${named(held)}.` : nextLine(offer ?? (await offerFor(workspace, view)));
}

export async function done(workspace: DiskWorkspace, request: DoneRequest): Promise<DoneResult> {
  const { text, keep, claim } = request;
  const place = await findCrewPlace(workspace.place);
  if (place && request.chunk !== undefined)
    requireNotHeld(place, workspace.config, findWork(await workspace.scripture(), request.chunk));
  const { finished, entry } = await finishWork(workspace, request.chunk, text);
  let unclaimed: string | undefined;
  // The step has ended, so its handoff is written even where nothing can be claimed, as in a sandbox or offline.
  const claiming = claim && place ? claimNext(workspace) : undefined;
  const claimed = await claiming?.catch((error: unknown) => void (unclaimed = explained(error)));
  const next: NextResult = claimed ?? (await offerFor(workspace));
  const handoff = await handOff(workspace, {
    now: finished ? `${finished.id} is ${finished.status}. ${text.trim()}` : text,
    next: request.next ?? (await whatIsNext(workspace, next)),
    keep,
  });
  return {
    finished: finished && { id: finished.id, path: finished.path, status: finished.status },
    journal: entry.path,
    handoff: handoff.path,
    problems: [finished, entry, handoff].flatMap((written) => written?.problems ?? []),
    next,
    unclaimed,
  };
}

/** `show` turns a path in the vault into the one to print. */
export const doneText = (
  { finished, problems, next, unclaimed }: DoneResult,
  show: (path: string) => string,
): string =>
  [
    `${finished ? `${finished.id} is ${finished.status}. ` : ""}Logged and handed off; commit these notes with the work.`,
    ...problems.map((problem) => problemLine(problem, show)),
    next.claimed ? outcomeText(next) : `Next: ${nextLine(next)}`,
    ...(unclaimed ? [`! Nothing was claimed. ${unclaimed}`] : []),
  ].join("\n");
