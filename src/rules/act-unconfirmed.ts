import { amendedBy, isUnconfirmed, overturnedBy, takesActs } from "../scripture/authority.ts";
import { shellWord, someIds } from "../scripture/phrases.ts";
import { lineOf, statusOf } from "../scripture/properties.ts";
import { related } from "../scripture/relations.ts";
import { type Scripture, type TypedNote, vaultPathOf } from "../scripture/scripture.ts";
import { standingOf, unconfirmedActs } from "../scripture/standing.ts";
import { earlier } from "./judging/identity.ts";
import type { Change, Rule } from "./rule.ts";

/** The notes whose acts a change may have made: those that it touches, and the decisions that those now rest on. */
export function actsAtStake({ after, touched }: Change): TypedNote[] {
  const written = [...touched].flatMap((path) => after.typedAt(vaultPathOf(after, path)) ?? []);
  const relied = written.flatMap((note) =>
    ["amended-by", "waived-by"].flatMap((key) => related(after, note, key)),
  );
  return [...new Set([...written, ...relied])].filter(takesActs);
}

function newlyUnconfirmed(change: Change): TypedNote[] {
  const { before, after } = change;
  return actsAtStake(change).filter((note) => {
    const old = earlier(change, note);
    return standingOf(after, note) === "unconfirmed" && !(before && old && isUnconfirmed(before, old));
  });
}

function whatWaits(scripture: Scripture, note: TypedNote): string {
  const [blocked, amended, overturned] = [
    related(scripture, note, "blocks"),
    amendedBy(scripture, note),
    overturnedBy(scripture, note),
  ];
  return [
    blocked.length > 0 ? ` It still blocks ${someIds(blocked)}.` : "",
    amended.length > 0 ? ` No arc closes on what it does to ${someIds(amended)}.` : "",
    overturned.length > 0 ? ` It would overturn ${someIds(overturned)}, which stands meanwhile.` : "",
  ].join("");
}

const question = (...properties: string[]): string =>
  ["---", "type: question", "title: Drop the users table?", ...properties, "---", ""].join("\n");

export const actUnconfirmed: Rule = {
  name: "act-unconfirmed",
  level: "warn",
  summary:
    "A question is answered, a charter is signed, or a decision is accepted where that is [the architect's part](review.md#the-architects-word), and no record shows that the architect did it to this text. The act has no effect until `nw-kb review confirm`.",
  example: {
    before: { "nw-kb.confirmed": "# Written by nw-kb init.\n", "ask-drop.md": question("status: open") },
    wrong: { "ask-drop.md": question("status: answered", "answer: Yes") },
    right: { "ask-drop.md": question("status: open", "options: [Drop it, Keep it]") },
  },
  *change(change) {
    const { after, mode } = change;
    for (const note of mode === "whole" ? unconfirmedActs(after) : newlyUnconfirmed(change)) {
      const message = `${note.id} is ${statusOf(note)}, but unconfirmed: the architect's word on this text is not on record.${whatWaits(after, note)} The architect settles it with: nw-kb review confirm ${shellWord(note.id)}`;
      yield { path: note.path, line: lineOf(note, "status"), message, key: "unconfirmed" };
    }
  },
};
