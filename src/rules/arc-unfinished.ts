import {
  criteriaOf,
  type Criterion,
  informalItems,
  isUnmet,
  owesExtraRuns,
  unconfirmedWaiver,
} from "../scripture/criteria.ts";
import { cleanAudits, findingsOn, isAuditDue, isBlocking } from "../scripture/ledgers.ts";
import { hasOwnProof } from "../scripture/proof.ts";
import { lineOf, statusOf, unfinished, valueOf, withStatus } from "../scripture/properties.ts";
import { criterionNotesOf, related } from "../scripture/relations.ts";
import { isGranted, standingOf } from "../scripture/standing.ts";
import { chunksOf, hasStarted } from "../scripture/roadmap.ts";
import type { Scripture, TypedNote } from "../scripture/scripture.ts";
import { wordingOf } from "../scripture/wording.ts";
import { arc as exampleArc, criterion as exampleCriterion } from "./examples.ts";
import { shiftsIn, ungrantedAmendments } from "./judging/goalposts.ts";
import { becomes, earlier, later, pathAfter } from "./judging/identity.ts";
import type { Change, Rule, Complaint } from "./rule.ts";
import { explainStale } from "./judging/stale-proof.ts";
import { PROSE } from "../notes/informal-criteria.ts";
import { brief, shellWord } from "../scripture/phrases.ts";
import { STRENGTHS } from "../scripture/verdict.ts";

type Obstacle = Omit<Complaint, "path" | "line">;

const confirmHint = ({ id }: TypedNote): string =>
  `Work on until the architect has run \`nw-kb review confirm ${shellWord(id)}\`, and commit that note too.`;

function unmet(change: Change, { id, title, state, note, line, informal, proof }: Criterion): Obstacle {
  if (informal) {
    const message = `"${title}" (line ${line}) reads as an exit criterion, and is not ticked. Once it is true, write it as \`- [x] …\`, or make it a criterion note with the same title.`;
    return { message, key: wordingOf(title), mild: change.mode === "replay" };
  }
  if (!note) return { message: `"${title}" is not ticked. Tick it once it is true.`, key: wordingOf(title) };
  const waiver = unconfirmedWaiver(change.after, note);
  if (waiver) {
    const message = `${id} is waived by ${waiver.id}, which is unconfirmed. ${confirmHint(waiver)}`;
    return { message, key: state, about: note.path };
  }
  if (state === "failed" && statusOf(note) === "met") {
    const message = `${id} has failed on this very code since it passed. Run: nw-kb verify ${shellWord(id)}`;
    return { message, key: state, about: note.path };
  }
  if (proof && state === "open") {
    const message = `${id} is ${proof.strength}: ${STRENGTHS[proof.strength]}. To see the way on, run: nw-kb verify ${shellWord(id)}`;
    return { message, key: state, about: note.path };
  }
  const way = valueOf(note, "run")
    ? `Run: nw-kb verify ${shellWord(id)}`
    : `Give it a \`run\` and verify it, or claim it: nw-kb set ${shellWord(id)} status=met evidence=TEXT`;
  return {
    message: `${id} is ${state}. ${state === "stale" ? explainStale(change, note) : way}`,
    key: state,
    about: note.path,
    mild: state === "stale" && change.mode === "replay",
  };
}

function* ledgerObstacles({ after, mode }: Change, ledger: TypedNote): Iterable<Obstacle> {
  for (const finding of findingsOn(after, ledger).filter((one) => isBlocking(after, one))) {
    const message = `${finding.id} is an open ${valueOf(finding, "severity") ?? ""} on ${ledger.id}${statusOf(finding) === "deferred" ? ", since the chunk that it was deferred to has ended" : ""}. Fix it, then: nw-kb set ${shellWord(finding.id)} status=fixed`;
    yield { message, key: "finding", about: finding.path };
  }
  if (!isAuditDue(after, ledger)) return;
  const once = cleanAudits(after, ledger).some((audit) => hasOwnProof(after, audit));
  yield {
    message: `${ledger.id} requires a clean audit of today's code${once ? ", and its code changed after the last" : ""}. Start with: nw-kb digest --audit ${shellWord(ledger.id)}`,
    key: once ? "stale audit" : "audit",
    about: ledger.path,
    mild: once && mode === "replay",
  };
}

function ungranted(scripture: Scripture, amendment: TypedNote): Obstacle {
  const status = standingOf(scripture, amendment);
  const way =
    status === "unconfirmed"
      ? confirmHint(amendment)
      : status === "proposed"
        ? "The architect accepts it; work on meanwhile."
        : "Undo what it amended, and take it out of `amended-by`.";
  return {
    message: `its amendment ${amendment.id} is ${status}. ${way}`,
    key: "amendment",
    about: amendment.path,
  };
}

/** Why a criterion whose note says met must still be run once more. */
function* lastRunObstacles({ mode }: Change, criterion: Criterion): Iterable<Obstacle> {
  const { id, note } = criterion;
  // History holds arcs that version 0.1.0 closed, with no verdict at all.
  if (!note || !owesExtraRuns(criterion) || (mode === "replay" && !criterion.proof?.provisional)) return;
  const message = `${id} passed, but its control and the other extra runs are due once more before the close. Run: nw-kb verify ${shellWord(id)}`;
  yield { message, key: "last run", about: note.path };
}

function* closingObstacles(
  change: Change,
  arc: TypedNote,
  criteria: readonly Criterion[],
): Iterable<Obstacle> {
  const { before, after, mode } = change;
  const old = earlier(change, arc);
  if (mode !== "replay" && !(old && hasStarted(old))) {
    yield {
      message: "it has not been active. Commit it as active first, so that its criteria are fixed.",
      key: "inactive",
    };
  }
  for (const criterion of criteria) yield* lastRunObstacles(change, criterion);
  for (const { text, line } of informalItems(after, arc).filter(({ task }) => task === PROSE)) {
    const message = `"${brief(text, 80)}" (line ${line}) stands among its exit criteria but is no item of a list, so it counts for nothing. If it is one, write it as \`- [ ] …\`.`;
    yield { message, key: wordingOf(text), mild: true };
  }
  const had = old && before ? criterionNotesOf(before, old) : [];
  const amended = [
    arc,
    ...criteria.flatMap(({ note }) => note ?? []),
    ...had.flatMap((one) => later(change, one) ?? []),
  ];
  for (const decision of new Set(amended.flatMap((note) => related(after, note, "amended-by"))))
    if (!isGranted(after, decision)) yield ungranted(after, decision);
  for (const chunk of unfinished(chunksOf(after, arc))) {
    const message = `${chunk.id} is ${statusOf(chunk)}. Finish it, then: nw-kb set ${shellWord(chunk.id)} status=done`;
    yield { message, key: "chunk", about: chunk.path };
  }
  for (const ledger of related(after, arc, "ledgers")) yield* ledgerObstacles(change, ledger);
}

function* obstacles(change: Change, arc: TypedNote, closing: boolean): Iterable<Obstacle> {
  const criteria = criteriaOf(change.after, arc, closing);
  if (criteria.length === 0) {
    const message = `it has no exit criteria. Add one: nw-kb new criterion TITLE arc=${shellWord(arc.id)} run=COMMAND`;
    // Arcs that were closed before the project had a gate are history.
    yield { message, key: "none", mild: !closing && change.before !== undefined };
  }
  for (const criterion of criteria.filter(isUnmet)) yield unmet(change, criterion);
  if (closing) yield* closingObstacles(change, arc, criteria);
}

export const arcUnfinished: Rule = {
  name: "arc-unfinished",
  level: "error",
  summary: [
    "An arc is closed too early. It may become done only if:",
    "",
    "- it has been active, and has at least one criterion;",
    "- no criterion is open, failed or stale, or still needs its extra runs;",
    "- the architect has accepted each of its amendments and waivers;",
    "- its chunks are finished;",
    "- its ledgers have no open P0 or P1 finding, and each with `audit: required` has a clean audit of today's code.",
    "",
    "`nw-kb check` also lists the unmet criteria of arcs that are already done.",
  ].join("\n"),
  example: {
    before: { "arc-login.md": exampleArc("status: active"), "exit-lockout.md": exampleCriterion() },
    wrong: { "arc-login.md": exampleArc("status: done") },
    right: {
      "arc-login.md": exampleArc("status: done"),
      "exit-lockout.md": exampleCriterion("status: met", "evidence: Tried on staging with a locked account"),
    },
  },
  *change(change) {
    for (const arc of change.after.ofType("arc").filter(withStatus("done"))) {
      const closing = becomes(change, arc, "done");
      if (!closing && change.mode !== "whole") continue;
      for (const obstacle of obstacles(change, arc, closing)) {
        const message = `${arc.id} ${closing && !obstacle.mild ? "cannot close:" : "is done, but"} ${obstacle.message}`;
        yield { ...obstacle, path: arc.path, line: lineOf(arc, "status"), message };
      }
    }
  },
  // A criterion may have left the arc on an amendment of its own, which must be accepted before the arc closes.
  async *past(change, history) {
    const { before, after } = change;
    const closing = after.ofType("arc").filter((arc) => becomes(change, arc, "done"));
    for (const note of closing.length > 0 ? before.ofType("criterion") : []) {
      for (const decision of ungrantedAmendments(change, before, note).flatMap(
        (old) => later(change, old) ?? [],
      )) {
        const span = await history.fromBefore(change, note, decision.id);
        if (!span) continue;
        for (const { key, subject, arc: old } of shiftsIn(span)) {
          const arc = closing.find((one) => one === later(span, old));
          if (!arc || key !== "arc" || pathAfter(span, subject.path) !== pathAfter(change, note.path))
            continue;
          const obstacle = ungranted(change.after, decision);
          const message = `${arc.id} cannot close: ${note.id} was moved out of it, and ${obstacle.message}`;
          yield { ...obstacle, path: arc.path, line: lineOf(arc, "status"), message };
        }
      }
    }
  },
};
