// Tells when an answer in the client's dialog is a plain yes to a charter or a decision that the question names.
import { isUnconfirmed } from "../../scripture/authority.ts";
import { withStatus } from "../../scripture/properties.ts";
import { fold } from "../../scripture/schema.ts";
import type { BareScripture, TypedNote } from "../../scripture/scripture.ts";

const ASKS_FOR_APPROVAL = /\b(sign|accept|approve|confirm)\b|\b(right|correct)\?/i;
const ASKS_OTHERWISE = /\b(not|reject|before|instead)\b|n['’]t\b/i;
const YES = /^(yes|sign|accept|approve|confirm)/i;
const RESERVATION = /\b(but|except|only|after|if|once|when|not|no|later|changes?|edits?)\b|n['’]t\b/i;

/** The notes that wait for the architect, and that this answer says yes to. */
export function approvedBy(scripture: BareScripture, question: string, answer: string): TypedNote[] {
  if (!YES.test(answer) || RESERVATION.test(answer)) return [];
  const words = question.match(/[\p{L}\p{N}]+(?:[-_][\p{L}\p{N}]+)*/gu) ?? [];
  const named = [...new Set(words.flatMap((word) => scripture.withId(word) ?? []))];
  // An id may hold any word, such as "not".
  const asked = named.reduce((rest, { id }) => rest.replaceAll(fold(id), ""), fold(question));
  if (!ASKS_FOR_APPROVAL.test(`${asked} ${answer}`) || ASKS_OTHERWISE.test(asked)) return [];
  return named.filter(
    (note) =>
      (note.type === "charter" || note.type === "decision") &&
      (withStatus("draft", "proposed")(note) || isUnconfirmed(scripture, note)),
  );
}
