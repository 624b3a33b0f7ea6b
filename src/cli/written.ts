import type { WriteResult } from "../operations/trial.ts";
import type { Place } from "../workspace/place.ts";
import { problemLine } from "../reports/problems.ts";
import { type Answer, fromHere } from "./command.ts";

/** The answer of a command that wrote a note: what it did, then what the gate will say of it. */
export function wrote(place: Place, written: WriteResult, did: string, aside = ""): Answer {
  const show = fromHere(place);
  const lines = [
    `${did} ${show(written.path)}${aside}`,
    ...written.problems.map((problem) => problemLine(problem, show)),
  ];
  return { json: written, text: lines.join("\n") };
}
