import { statedTitle } from "../../notes/note.ts";
import { brief } from "../../scripture/phrases.ts";
import { valuesOf } from "../../scripture/properties.ts";
import type { TypedNote } from "../../scripture/scripture.ts";
import { wordingOf } from "../../scripture/wording.ts";
import type { Edit } from "./model.ts";

export const edit = (what: string, from = "", to = ""): Edit[] => (from === to ? [] : [{ what, from, to }]);

/** What changed in what a criterion asks for. */
export function criterionEdits(old: TypedNote, current: TypedNote): Edit[] {
  const [title = "", now = ""] = [statedTitle(old.note), statedTitle(current.note)];
  const listed = (note: TypedNote, key: string): string => valuesOf(note, key).sort().join(", ");
  return [
    ...(wordingOf(title) === wordingOf(now) ? [] : edit("title", title, now)),
    ...["run", "covers", "checks", "report", "guard", "control"].flatMap((key) =>
      edit(key, listed(old, key), listed(current, key)),
    ),
  ];
}

/** The lines that a text lost and gained. Wrapping them anew, or retargeting a link, is no edit. */
export function textEdits(what: string, old: string, current: string): Edit[] {
  const flat = (text: string): string => wordingOf(text).trim();
  if (flat(old) === flat(current)) return [];
  const only = (text: string, other: string): string => {
    const kept = new Set(other.split("\n").map(flat));
    return brief(
      text
        .split("\n")
        .filter((line) => !kept.has(flat(line)))
        .join("\n"),
      600,
    );
  };
  const edits = edit(what, only(old, current), only(current, old));
  return edits.length > 0 ? edits : edit(what, "", "(the same lines, in another order)");
}
