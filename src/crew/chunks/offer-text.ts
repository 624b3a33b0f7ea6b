import { brief, count } from "../../scripture/phrases.ts";
import type { ChunkRow, Offer } from "./offer.ts";

const MOST_SHOWN = 20;
const MOST_STEPS = 5;
const WAIT = "To take the next one as soon as it is ready: nw-kb next --wait --claim";
const NOTHING_LEFT = 'No chunk is left to do. Plan one: nw-kb new chunk "TITLE"';

export function chunkLine(chunk: ChunkRow, { catchUp = "" }: Offer): string {
  const { id, title, fault, arc, priority, model, effort, needs } = chunk;
  const details = [
    fault,
    arc,
    priority && `priority ${priority}`,
    model && `model ${model}`,
    effort && `effort ${effort}`,
    needs && `first: ${catchUp}`,
  ].filter(Boolean);
  return `${id}  ${brief(title)}${details.length > 0 ? `  (${details.join(", ")})` : ""}`;
}

export const offerText = (offer: Offer): string =>
  listText(offer) + (offer.offline ? `\n! ${offer.offline} Other machines may have done more since.` : "");

function listText(offer: Offer): string {
  const { chunks, waiting, steps } = offer;
  const isReady = chunks.length > 0;
  const lines = isReady
    ? chunks.map((chunk) => chunkLine(chunk, offer))
    : waiting.map(({ id, why }) => `  ${id} ${why}`);
  if (lines.length === 0 && steps.length === 0) return NOTHING_LEFT;
  const more = lines.length - MOST_SHOWN;
  return [
    ...(isReady ? [] : [lines.length > 0 ? "No chunk is ready." : "No chunk is left to do."]),
    ...lines.slice(0, MOST_SHOWN),
    ...(more > 0 ? [`…and ${count(more, "more chunk")}: nw-kb next --json`] : []),
    ...[...new Set(steps.map(({ text }) => text))].slice(0, MOST_STEPS),
    ...(!isReady && waiting.some(({ onPeer }) => onPeer) ? [WAIT] : []),
  ].join("\n");
}

/** The one thing to do next. */
export function nextLine(offer: Offer): string {
  const { chunks, waiting, steps, catchUp } = offer;
  const [first] = chunks;
  if (catchUp && (!first || first.needs))
    return `The next work needs what has landed. First: ${catchUp} && nw-kb next --claim`;
  const step = steps.find(({ action }) => action !== "wait");
  if (first && (first.fault || !step || step.action === "plan"))
    return `${chunkLine(first, offer)}: nw-kb next --claim`;
  if (step) return step.text;
  if (waiting.some(({ onPeer }) => onPeer)) return `No chunk is ready. ${WAIT}`;
  return steps[0]?.text ?? (waiting.length > 0 ? "No chunk is ready. To see why: nw-kb next" : NOTHING_LEFT);
}
