// Ends a step of work in one go: the chunk's state, the journal, the handoff, and what comes next.
import { finishWork } from "../../operations/done.ts";
import { handOff } from "../../operations/handoff.ts";
import { problemLine } from "../../reports/problems.ts";
import { named } from "../../reports/rows.ts";
import type { Problem } from "../../rules/rule.ts";
import { chunksInHand } from "../../scripture/roadmap.ts";
import { inGit } from "../../workspace/place.ts";
import type { DiskWorkspace } from "../../workspace/workspace.ts";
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
}

export async function done(workspace: DiskWorkspace, request: DoneRequest): Promise<DoneResult> {
  const { text, keep, claim } = request;
  const { finished, entry } = await finishWork(workspace, request.chunk, text);
  const next: NextResult = await (claim && inGit(workspace.place) ? claimNext : offerFor)(workspace);
  const inHand = chunksInHand(await workspace.scripture({ typedOnly: true, noCode: true }), workspace.agent);
  const [held] = next.claimed ? next.chunks : inHand;
  const handoff = await handOff(workspace, {
    now: finished ? `${finished.id} is ${finished.status}. ${text.trim()}` : text,
    next: request.next ?? (held ? `Work on ${named(held)}.` : nextLine(next)),
    keep,
  });
  return {
    finished: finished && { id: finished.id, path: finished.path, status: finished.status },
    journal: entry.path,
    handoff: handoff.path,
    problems: [finished, entry, handoff].flatMap((written) => written?.problems ?? []),
    next,
  };
}

/** `show` turns a path in the vault into the one to print. */
export const doneText = ({ finished, problems, next }: DoneResult, show: (path: string) => string): string =>
  [
    `${finished ? `${finished.id} is ${finished.status}. ` : ""}Logged and handed off; commit these notes with the work.`,
    ...problems.map((problem) => problemLine(problem, show)),
    next.claimed ? outcomeText(next) : `Next: ${nextLine(next)}`,
  ].join("\n");
