// What the architect can do from a review, as plain data: the plugin carries it out, and the page gives its command.
import { maskSecrets } from "../../notes/secrets.ts";
import { fingerprint } from "../../scripture/confirmation.ts";
import { shellWord } from "../../scripture/phrases.ts";
import type { NoteRef, Review } from "./model.ts";

export type ReviewAct = { readonly note: NoteRef } & (
  | { readonly verb: "answer"; readonly value: string }
  | { readonly verb: "settle"; readonly value: "right" | "wrong" }
  | { readonly verb: "accept" | "reject" | "confirm"; readonly value?: undefined }
);

/** A line that is safe to paste into a shell, whatever an agent has put in an id or an option. */
export function commandLine(
  command: string,
  operands: readonly string[],
  options: readonly string[] = [],
): string {
  // A terminal acts on control characters as they are pasted, quoted or not.
  const words = operands.map((operand) => shellWord(operand.replace(/\p{Cc}+/gu, " ")));
  const looksLikeOption = operands.some((operand) => operand.startsWith("-"));
  return [
    "nw-kb",
    command,
    ...(looksLikeOption ? [...options, "--", ...words] : [...words, ...options]),
  ].join(" ");
}

/** The command for an act, bound to the version of the note that is shown. */
export const commandFor = ({ verb, note, value }: ReviewAct): string =>
  commandLine(
    `review ${verb}`,
    // A dash alone would wait for standard input.
    [note.id, ...(value === undefined ? [] : [value === "-" ? " -" : value])],
    note.version === undefined ? [] : ["--shown", shellWord(note.version)],
  );

/** Names one page for `review --mark-read`. */
export const pageKey = ({ period, tips }: Pick<Review, "period" | "tips">): string =>
  fingerprint(JSON.stringify([period.from, period.to, tips]));

/** What an act wrote, for the one who did it. */
export function actReport({ verb, value }: ReviewAct): string {
  if (verb === "answer") return `Answered "${maskSecrets(value)}"`;
  if (verb === "settle") return `Settled as ${value}`;
  return { accept: "Accepted", reject: "Rejected", confirm: "Confirmed" }[verb];
}
