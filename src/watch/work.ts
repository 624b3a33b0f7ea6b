import { otherLines } from "../workspace/lines/clones.ts";
import { chunkLine } from "../crew/chunks/offer-text.ts";
import { offerFor } from "../crew/chunks/offer.ts";
import { viewAcrossLines } from "../workspace/lines/view.ts";
import { isFinished } from "../scripture/properties.ts";
import { crewPlaceOf } from "../workspace/crew-place.ts";
import { branchLines } from "../workspace/lines/branches.ts";
import { acrossLines, compareVersions, readVersions, withVersions } from "../workspace/lines/versions.ts";
import type { GitPlace } from "../workspace/place.ts";
import { named } from "../reports/rows.ts";
import { criteriaOf, isUnmet } from "../scripture/criteria.ts";
import { arcsFor, blockersOf, chunksInHand, openQuestions } from "../scripture/roadmap.ts";
import type { BareScripture } from "../scripture/scripture.ts";
import type { IndexedWorkspace } from "../store/workspace.ts";
import { codeCommit } from "./code-commit.ts";
import type { Work } from "./machine/state.ts";

const MOST_SHOWN = 8;

/** The questions of this machine, with their answers, which the architect may give in any line of work. */
export async function withAnswers<Part extends BareScripture>(
  scripture: Part,
  place: GitPlace,
): Promise<Part> {
  const here = await acrossLines({ place, scripture }, otherLines(await crewPlaceOf(place)), "question");
  const open = openQuestions(here).map(({ path }) => path);
  if (open.length === 0) return here;
  const base = { place, scripture: here };
  const versions = await readVersions(base, await branchLines(place, scripture.config), open);
  return withVersions(here, (await compareVersions(base, versions)).counting.values());
}

/** What is left for an agent to do. */
export async function workOf(workspace: IndexedWorkspace, place: GitPlace): Promise<Work> {
  const { agent } = place;
  const [scripture, commit, offer] = await Promise.all([
    workspace.scripture({ typedOnly: true }).then((own) => withAnswers(own, place)),
    codeCommit(place),
    viewAcrossLines(workspace, workspace.scripture({ typedOnly: true })).then((view) =>
      offerFor(workspace, view),
    ),
  ]);
  const inHand = chunksInHand(scripture, agent).filter((chunk) => blockersOf(scripture, chunk).length === 0);
  const unmet = arcsFor(scripture, agent).flatMap((arc) => criteriaOf(scripture, arc).filter(isUnmet));
  const steps = offer.steps.filter(({ action }) => action !== "wait");
  const tasks = [...[...inHand, ...offer.chunks].map(({ id }) => id), ...steps.map(({ arc }) => arc)];
  const [held, next] = [inHand[0], offer.chunks[0]];
  const summary = [
    unmet.length > 0 && "Unmet exit criteria (`nw-kb verify` runs them):",
    ...unmet.slice(0, MOST_SHOWN).map((criterion) => `- ${criterion.state}: ${named(criterion)}`),
    unmet.length > MOST_SHOWN && `- and ${unmet.length - MOST_SHOWN} more: \`nw-kb status\``,
    held && `Chunk in hand: ${named(held)}`,
    next && `Next chunk (\`nw-kb next --claim\`): ${chunkLine(next, offer)}`,
    steps[0]?.text,
  ];
  return {
    tasks,
    awaited: offer.waiting.some(({ onPeer }) => onPeer),
    summary: summary.filter(Boolean).join("\n"),
    progress: [commit, scripture.ofType("chunk").filter(isFinished).length, unmet.length].join(" "),
  };
}
