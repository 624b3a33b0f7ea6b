import { Failure } from "../errors.ts";
import { unlessFetching } from "../git/git.ts";
import { findCrewPlace } from "../workspace/crew-place.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import type { DigestInputs } from "../reports/digest/digest.ts";
import { brief, shellWord, some } from "../scripture/phrases.ts";
import { compare } from "../scripture/scripture.ts";
import { isSame, membersOf } from "./members.ts";
import { offerFor } from "./chunks/offer.ts";
import { heldLeases } from "./leases/queue.ts";
import { existingCrew } from "./state.ts";
import { viewAcrossLines } from "../workspace/lines/view.ts";

const NOT_FETCHED =
  "! This partial clone lacks the notes of other branches, and a hook fetches nothing. For all of it: nw-kb digest";

/** What the digest tells of the crew. An agent that works alone hears nothing of it. */
export async function crewBriefing(workspace: DiskWorkspace): Promise<DigestInputs["crew"]> {
  const { place, agent } = workspace;
  try {
    const crewPlace = await findCrewPlace(place);
    if (!crewPlace) return undefined;
    const peers = membersOf(crewPlace).flatMap(({ name, left }) => (left || isSame(name, agent) ? [] : name));
    const crew = existingCrew(crewPlace);
    const leases = (crew ? heldLeases(crew) : []).map(({ name, holder, yours, reason }) =>
      yours
        ? `- You hold the lease ${name} (${brief(reason, 80)}): nw-kb lease release ${shellWord(name)}`
        : `- ${holder} holds the lease ${name}.`,
    );
    const company =
      peers.length > 0 ? [`- Also here: ${some(peers.sort(compare), 12)}. See nw-kb crew.`] : [];
    const view = await viewAcrossLines(workspace, workspace.scripture({ typedOnly: true })).catch(
      unlessFetching,
    );
    const offer = view && (await offerFor(workspace, view).catch(unlessFetching));
    const lines = [...(offer ? [] : [NOT_FETCHED]), ...company, ...leases];
    return { scripture: view?.scripture, ready: offer?.chunks, steps: offer?.steps, lines };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { lines: [`! ${brief(error.message, 400)}`] };
  }
}
