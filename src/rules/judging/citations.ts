import { type FalseCitation, falsehoodOf } from "../../scripture/citations.ts";
import type { Change, Rule } from "../rule.ts";

function adviceFor({ kind, instead }: FalseCitation): string {
  if (instead?.certain) return `It is now \`${instead.text}\`. Run: nw-kb check --fix`;
  if (instead) return `It may now be \`${instead.text}\`. Correct the note.`;
  return kind === "broken" ? "Correct the note, or take the statement out." : "Correct whichever is wrong.";
}

/** Of the whole vault, all that are false. Of a change, those that it makes false. */
export const falseCitationsIn = async ({ after, mode, code }: Change): Promise<FalseCitation[]> =>
  code?.falseCitations(after, after.notes, mode === "whole" ? "ever" : "change") ?? [];

/** The rule for one kind of false citation. Both kinds come from one look at the code. */
export const falseCitationRule = (
  kind: FalseCitation["kind"],
  about: Pick<Rule, "name" | "summary" | "example">,
): Rule => ({
  ...about,
  level: "error",
  async *change(change) {
    for (const found of await falseCitationsIn(change)) {
      if (found.kind !== kind) continue;
      const { path, line, text } = found;
      const isBinding = ["ledger", "charter"].includes(change.after.typedAt(path)?.type ?? "");
      yield {
        path,
        line,
        key: text,
        mild: !isBinding,
        message: `${falsehoodOf(found)}. ${adviceFor(found)}`,
      };
    }
  },
});
