import { lineOf } from "../scripture/properties.ts";
import { shellWord } from "../scripture/phrases.ts";
import { related } from "../scripture/relations.ts";
import { hasStarted } from "../scripture/roadmap.ts";
import type { Scripture } from "../scripture/scripture.ts";
import { arc as exampleArc, criterion, decision } from "./examples.ts";
import { type Shift, shiftsIn, unamendedShifts, ungrantedAmendments } from "./judging/goalposts.ts";
import { earlier, isTouched, later, pathAfter } from "./judging/identity.ts";
import type { Change, Complaint, History, MergedSide, Rule } from "./rule.ts";

function wayForward(change: Change, { arc, subject, key, other }: Shift): string {
  if (key === "amended-by" && other && later(change, other))
    return `Put it back. To withdraw it, undo what it amended, and: nw-kb set ${shellWord(other.id)} status=rejected`;
  const amended =
    (subject.type === "criterion" && key !== "arc" && later(change, subject)) || later(change, arc);
  const amend = `\`nw-kb new decision TITLE\`, then \`nw-kb set ${shellWord((amended ?? arc).id)} amended-by+=DECISION`;
  return amended
    ? `Undo that, or propose an amendment in the same commit: ${amend}\`.`
    : `Restore it, and drop it with an amendment: ${amend} status=dropped\`.`;
}

function complaintOfShift(change: Change, shift: Shift, way = wayForward(change, shift)): Complaint {
  const { arc, subject, key, what, other } = shift;
  const current = later(change, subject);
  return {
    path: (current ?? later(change, arc) ?? arc).path,
    line: current ? lineOf(current, key) : 1,
    message: `${subject.id} ${what}${subject === arc ? "" : `, after ${arc.id} had started`}. ${way}`,
    key,
    about: pathAfter(change, (other ?? subject).path),
  };
}

/** An amendment that was turned down is taken off, and what it amended stays. */
async function* keptWithoutAmendment(
  change: Change,
  before: Scripture,
  history: History,
): AsyncIterable<Complaint> {
  for (const note of [...before.ofType("arc"), ...before.ofType("criterion")]) {
    const current = isTouched(change, note) && later(change, note);
    if (!current) continue;
    const kept = related(change.after, current, "amended-by");
    for (const decision of ungrantedAmendments(change, before, note)) {
      if (kept.some((one) => one === later(change, decision))) continue;
      const span = await history.fromBefore(change, note, decision.id);
      if (!span) continue;
      const way = `That was under ${decision.id}, which was not accepted. Undo it before taking that out of \`amended-by\`.`;
      for (const shift of unamendedShifts(span)) {
        if ([shift.arc, shift.subject].some(({ path }) => pathAfter(span, path) === current.path))
          yield complaintOfShift(span, shift, way);
      }
    }
  }
}

/** The goalposts that the other side of a merge had set, and that the merge leaves out. */
function lostInMerge(change: Change, { theirs, ours }: MergedSide): Complaint[] {
  const nameOf = ({ subject, key }: Shift): string => `${subject.id} ${key}`;
  const done = new Set([...shiftsIn(ours), ...shiftsIn(change)].map(nameOf));
  const hadStartedHere = ({ arc }: Shift): boolean => {
    const current = later(theirs, arc);
    const old = current && earlier(change, current);
    return old !== undefined && hasStarted(old);
  };
  const way = (shift: Shift): string =>
    `That is against the other side of this merge. ${wayForward(theirs, shift)}`;
  return unamendedShifts(theirs)
    .filter((shift) => hadStartedHere(shift) && !done.has(nameOf(shift)))
    .map((shift) => complaintOfShift(theirs, shift, way(shift)));
}

export const goalpostMoved: Rule = {
  name: "goalpost-moved",
  level: "error",
  summary: [
    "An arc that has started is made easier, with no decision to say why. Each of these moves a goalpost:",
    "",
    "- A criterion is removed, reworded, moved to another arc or stripped of its type.",
    "- A criterion's `run` changes, it loses its `report`, or it gains `guard: true` or `control: off`.",
    "- Its `covers` or `checks` are set for the first time, lose a glob or gain an exclusion. That includes the `checks` of `nw-kb.yaml`.",
    "- The arc is dropped, deleted or set back to planned, or it loses a ledger or a proposed amendment.",
    "- Before the arc is done, a ledger's audit is made optional, a P0 or P1 finding is lowered, or an open one is moved to another ledger.",
    "",
    "Any of these is allowed if `amended-by`, on the criterion or its arc, gains a decision, even a proposed one. A rejected decision may be taken out once what it amended is undone. You may always add a criterion, a first `run` or more `covers`, or reopen an arc that is done.",
  ].join("\n"),
  example: {
    before: {
      "arc-login.md": exampleArc("status: active"),
      "exit-lockout.md": criterion("run: npm test -- lockout"),
    },
    wrong: { "exit-lockout.md": criterion("run: npm test -- smoke") },
    right: {
      "exit-lockout.md": criterion("run: npm test -- smoke", 'amended-by: "[[dec-smoke-only]]"'),
      "dec-smoke-only.md": decision(["status: proposed"]),
    },
  },
  change: (change) => unamendedShifts(change).map((shift) => complaintOfShift(change, shift)),
  async *past(change, history) {
    yield* keptWithoutAmendment(change, change.before, history);
    for (const side of await history.mergedSides(change)) yield* lostInMerge(change, side);
  },
};
