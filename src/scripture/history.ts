import { type Note, propertyOf, textsOf } from "../notes/note.ts";
import { standingOf } from "./standing.ts";
import { fold } from "./schema.ts";
import type { TypedScripture } from "./scripture.ts";

/** Notes of these types record one moment, so they are history whatever their status. */
export const RECORD_TYPES: readonly string[] = ["journal", "handoff", "audit"];

const ENDED_STATUS =
  /^(?:superseded|rejected|retired|withdrawn|dropped|fixed|deprecated|obsolete|archived)\b/;

/** Documents without a type show their age by their folder, or by a name such as `HANDOFF-2027-01.md`. */
const HISTORY_PATH =
  /(?:^|\/)(?:_?archived?|archives|superseded|handoffs|journals?)\/|(?:hand-?off[-_ ]?\d|\d[-_ ]hand-?off\b)[^/]*$/i;

const writtenValue = (note: Note, key: string): string => fold(textsOf(propertyOf(note, key))[0] ?? "");

/** Whether a note tells of the past and no longer holds. Its own `history: true` or `false` has the last word. */
export function isHistory(scripture: TypedScripture, note: Note): boolean {
  const declared = writtenValue(note, "history");
  if (/^(?:true|yes|false|no)$/.test(declared)) return declared === "true" || declared === "yes";
  const typed = scripture.typedAt(note.path);
  if (typed) return RECORD_TYPES.includes(typed.type) || ENDED_STATUS.test(standingOf(scripture, typed));
  return (
    ENDED_STATUS.test(writtenValue(note, "status")) ||
    ["superseded-by", "superseded_by"].some((key) => writtenValue(note, key) !== "") ||
    HISTORY_PATH.test(note.path)
  );
}
