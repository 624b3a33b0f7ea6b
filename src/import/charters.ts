// Puts a project's own vision, architecture and roadmap in the place of the blank outlines that `init` wrote.
import { Failure } from "../errors.ts";
import { originOf } from "../notes/note.ts";
import { slugOf } from "../operations/destination.ts";
import { isBlankOutline } from "../scripture/charters.ts";
import type { Scripture } from "../scripture/scripture.ts";
import { stemOf } from "./document.ts";
import { type NoteDraft, withRemarks } from "./draft.ts";

export const CHARTERS = ["Vision", "Architecture", "Roadmap"];

/** A document deeper than `docs/design/vision.md` is about a part, and not the project. */
const MOST_DEPTH = 3;

const subjectOf = ({ origin }: NoteDraft): string =>
  slugOf(stemOf(origin)).replace(/\b(?:\d+|project|product|system|technical|overview)\b|-/g, "");
const depthOf = ({ origin }: NoteDraft): number => origin.split("/").length;

/** The charters that these drafts become, by origin. `chosen` gives a source by a charter's name. */
export function chartersAmong(
  scripture: Scripture,
  drafts: readonly NoteDraft[],
  chosen: Readonly<Record<string, string>>,
  isNew: (origin: string) => boolean,
): Map<string, NoteDraft> {
  const charters = CHARTERS.flatMap((name): [string, NoteDraft][] => {
    const note = scripture.withId(name);
    const filledBy = note && originOf(note.note);
    const isBlank = note !== undefined && isBlankOutline(scripture, note);
    const named = drafts
      .filter(
        (draft) =>
          subjectOf(draft) === name.toLowerCase() &&
          depthOf(draft) <= MOST_DEPTH &&
          !draft.properties?.history &&
          isNew(draft.origin),
      )
      .sort((a, b) => depthOf(a) - depthOf(b));
    const source = filledBy ?? chosen[name] ?? (isBlank ? named[0]?.origin : undefined);
    const draft = drafts.find(({ origin }) => origin === source);
    if (!draft) return [];
    if (!filledBy && (!isBlank || !isNew(draft.origin))) {
      const cause = isBlank ? "it is a note already" : "that is no blank outline";
      throw new Failure(
        `${draft.origin} cannot fill the charter ${name}, as ${cause}. Take it out of \`charters\`.`,
      );
    }
    const why = `${draft.why ? `${draft.why}, and ` : ""}it fills the charter ${name}`;
    const charter = { ...draft, type: "charter", outline: note.path, properties: { status: "draft" }, why };
    const rivals = chosen[name] || filledBy ? [] : named.slice(1);
    const remarks = rivals.map(({ origin }) => `is the ${name}, though ${origin} has that name too`);
    return [[draft.origin, withRemarks(charter, ...remarks)]];
  });
  return new Map(charters);
}
