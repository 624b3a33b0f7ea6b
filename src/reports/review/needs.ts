import { bodyOf, sectionText, withoutComments } from "../../notes/sections.ts";
import { amendedBy, CONFIRMATION, overturnedBy, relayerOf } from "../../scripture/authority.ts";
import { isRegression } from "../../scripture/criteria.ts";
import { bySeverity, isBlocking } from "../../scripture/ledgers.ts";
import { statusOf, valueOf, valuesOf } from "../../scripture/properties.ts";
import { related } from "../../scripture/relations.ts";
import { openQuestions, predictionsDue, proposedDecisions } from "../../scripture/roadmap.ts";
import type { Scripture, TypedNote } from "../../scripture/scripture.ts";
import { hasComeBack, unconfirmedActs } from "../../scripture/standing.ts";
import type { Needs, NoteRef, OpenFinding, Proposal } from "./model.ts";
import { refOf } from "./refs.ts";
import { withWorkHeldUp } from "./held-up.ts";

const LONGEST_TEXT = 20_000;

/** What a note says, without its title, comments and those of its type's sections that were left empty. */
export function readableText(scripture: Scripture, path: string): string {
  const note = scripture.typedAt(path);
  const isUnfilled = (heading: string): boolean => note?.schema.sections.includes(heading.trim()) ?? false;
  const text = withoutComments(bodyOf(scripture.text(path)))
    .replaceAll("\r\n", "\n")
    .replace(/^\s*# (.*)/, (line, heading: string) => (heading.trim() === note?.title ? "" : line))
    .replace(/^## (.*)\s*(?=^## |(?![^]))/gm, (lines, heading: string) => (isUnfilled(heading) ? "" : lines))
    .trim();
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
}

const proposalOf = (scripture: Scripture, note: TypedNote): Proposal => ({
  note: refOf(note),
  gist: sectionText(note.note, scripture.text(note.path), "Decision") || readableText(scripture, note.path),
  amends: amendedBy(scripture, note).map(refOf),
  supersedes: related(scripture, note, "supersedes").map(refOf),
  overturns: overturnedBy(scripture, note).map(refOf),
});

/** The findings that pass a test, the worst first. */
export const openFindings = (scripture: Scripture, test: (finding: TypedNote) => boolean): OpenFinding[] =>
  scripture
    .ofType("finding")
    .filter(test)
    .sort(bySeverity)
    .map((note) => ({
      note: refOf(note),
      severity: valueOf(note, "severity") ?? "",
      ledgers: related(scripture, note, "ledger").map(refOf),
      deferredTo: hasComeBack(scripture, note)
        ? related(scripture, note, "deferred-to").map(refOf)[0]
        : undefined,
    }));

/** What waits for the architect now. `lost` are the paths of criteria that stopped being met in the period. */
export function needsOf(scripture: Scripture, now: Date, lost: ReadonlySet<string>): Needs {
  const refs = (note: TypedNote, key: string): NoteRef[] => related(scripture, note, key).map(refOf);
  const regressions = scripture
    .ofType("criterion")
    .filter((note) => isRegression(scripture, note) || (statusOf(note) === "failed" && lost.has(note.path)))
    .filter((note) => !related(scripture, note, "arc").some((arc) => statusOf(arc) === "dropped"));
  const needs: Needs = {
    questions: openQuestions(scripture)
      .map((note) => ({
        note: refOf(note),
        askedBy: valueOf(note, "asked-by"),
        options: valuesOf(note, "options"),
        blocks: refs(note, "blocks"),
      }))
      .sort((a, b) => b.blocks.length - a.blocks.length),
    decisions: proposedDecisions(scripture)
      .map((note) => proposalOf(scripture, note))
      .sort((a, b) => b.amends.length - a.amends.length),
    unconfirmed: unconfirmedActs(scripture).map((note) => ({
      ...proposalOf(scripture, note),
      act: statusOf(note),
      relayedBy: relayerOf(scripture, note),
      changed: valueOf(note, CONFIRMATION) ? true : undefined,
      answer: valuesOf(note, "answer").join(", ") || undefined,
      blocks: refs(note, "blocks"),
    })),
    regressions: regressions.map((note) => ({
      note: refOf(note),
      arc: refs(note, "arc")[0],
      run: valueOf(note, "run"),
    })),
    findings: openFindings(scripture, (finding) => isBlocking(scripture, finding)),
    predictions: predictionsDue(scripture, now).map((note) => ({
      note: refOf(note),
      due: valueOf(note, "due") ?? "",
    })),
  };
  return {
    ...needs,
    questions: withWorkHeldUp(scripture, needs.questions),
    decisions: withWorkHeldUp(scripture, needs.decisions),
    unconfirmed: withWorkHeldUp(scripture, needs.unconfirmed),
    regressions: withWorkHeldUp(scripture, needs.regressions),
    findings: withWorkHeldUp(scripture, needs.findings),
  };
}
