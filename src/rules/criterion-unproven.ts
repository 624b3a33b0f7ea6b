import { isUnbacked } from "../scripture/criteria.ts";
import { shellWord } from "../scripture/phrases.ts";
import { hasCurrentProof } from "../scripture/proof.ts";
import { lineOf, statusOf, valueOf } from "../scripture/properties.ts";
import { related } from "../scripture/relations.ts";
import { standingOf } from "../scripture/standing.ts";
import type { Scripture, TypedNote } from "../scripture/scripture.ts";
import { arc, criterion } from "./examples.ts";
import { becomes, claimsAsBefore, earlier } from "./judging/identity.ts";
import type { Change, Rule } from "./rule.ts";
import { explainStale } from "./judging/stale-proof.ts";

function whatIsMissing(scripture: Scripture, note: TypedNote): string {
  const { id } = note;
  if (statusOf(note) === "waived") {
    const [decision] = related(scripture, note, "waived-by");
    const found = decision
      ? `${decision.id} is ${standingOf(scripture, decision)}`
      : "`waived-by` names none";
    return `A waiver needs an accepted decision, and ${found}. Propose one, and leave the criterion open until the architect accepts it.`;
  }
  if (!valueOf(note, "run")) {
    return `It is met with no \`run\` and no \`evidence\`. Give it a command and verify it, or claim it: nw-kb set ${shellWord(id)} status=met evidence=TEXT`;
  }
  const found = valueOf(note, "proof")
    ? "Its proof was not made for this title, `run`, `covers` and verdict"
    : "It is met with no proof";
  return `${found}. Only a passing run sets that: nw-kb verify ${shellWord(id)}`;
}

/** Editing what a met criterion asks for only reopens it. Taking away its evidence or its decision is a new claim. */
function isNewClaim(change: Change, note: TypedNote): boolean {
  const old = earlier(change, note);
  if (!claimsAsBefore(change, note)) return true;
  if (!change.before || !old || isUnbacked(change.before, old)) return false;
  if (statusOf(note) === "met") return !valueOf(note, "run");
  return !related(change.after, note, "waived-by").some(
    (one) => standingOf(change.after, one) === "superseded",
  );
}

export const criterionUnproven: Rule = {
  name: "criterion-unproven",
  level: "error",
  summary:
    "A criterion becomes met without a proof of this code (or, if it has no `run`, without `evidence`), or waived without an accepted decision.",
  example: {
    before: { "arc-login.md": arc("status: active"), "exit-lockout.md": criterion() },
    wrong: { "exit-lockout.md": criterion("status: met") },
    right: {
      "exit-lockout.md": criterion("status: met", "evidence: Tried on staging with a locked account"),
    },
  },
  *change(change) {
    const { after, mode } = change;
    for (const note of after.ofType("criterion")) {
      const at = { path: note.path, line: lineOf(note, "status") };
      if (isUnbacked(after, note)) {
        const mentions = related(after, note, "waived-by")[0]?.path;
        if (mode === "whole" || isNewClaim(change, note))
          yield { ...at, message: whatIsMissing(after, note), key: statusOf(note), mentions };
      } else if (becomes(change, note, "met") && valueOf(note, "run") && !hasCurrentProof(after, note)) {
        const message = `Its proof is of other code. ${explainStale(change, note)}`;
        yield { ...at, message, key: "stale", mild: mode !== "commit" };
      }
    }
  },
};
