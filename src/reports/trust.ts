import { type FalseCitation, falsehoodOf } from "../scripture/citations.ts";
import type { Drift } from "../scripture/ledgers.ts";
import { lagText } from "../scripture/staleness.ts";

/** How far a note can be trusted. Both keys are missing where nothing speaks against it. */
export interface Trust {
  /** A ledger's lag behind its code. */
  readonly stale?: Drift;
  readonly falseCitations?: readonly FalseCitation[];
}

/** By a note's path. */
export type TrustIn = (path: string) => Trust;

const standsIn = (line: string, { text }: FalseCitation): boolean =>
  line.includes(`\`${text}\``) || line.includes(`${text})`) || line.trim() === text;

const correction = (found: FalseCitation): string =>
  falsehoodOf(found) +
  (found.instead ? `; it ${found.instead.certain ? "is now" : "may now be"} \`${found.instead.text}\`` : "");

/** Some text of a note, with a mark after each line that holds a false citation. */
export function marked(text: string, { falseCitations }: Trust): string {
  if (!falseCitations) return text;
  return text.replace(/.+/g, (line) => {
    const own = new Set(falseCitations.filter((found) => standsIn(line, found)).map(correction));
    return own.size > 0 ? `${line} [NO LONGER TRUE: ${[...own].join(". ")}]` : line;
  });
}

/** What to say above a note: its lag, and the false citations that `marked` does not show in the text below. */
export function warnings({ stale, falseCitations = [] }: Trust, shown = ""): string[] {
  const lines = shown.split("\n");
  const unseen = falseCitations.filter((found) => !lines.some((line) => standsIn(line, found)));
  return [
    ...(stale ? [`! Stale, ${lagText(stale)}. Check it against the code.`] : []),
    ...unseen.map((found) => `! Line ${found.line} is no longer true: ${correction(found)}.`),
  ];
}
