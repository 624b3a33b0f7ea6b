// What the reading pane shows of a note besides its text.
import { type CriterionState, proofSummary } from "../../scripture/criteria.ts";
import { bySeverity } from "../../scripture/ledgers.ts";
import { valuesOf, writtenValues } from "../../scripture/properties.ts";
import { referrers, related, relationKeys } from "../../scripture/relations.ts";
import type { TypedNote } from "../../scripture/scripture.ts";
import type { NoteDetails, NoteRef } from "./model.ts";
import { type CodeVerdict, trustOf } from "./outdated.ts";
import type { CombinedVault } from "./present.ts";
import { refOf } from "./refs.ts";

/** The computed state stands for `status` and the proof's properties, and `head` means nothing to a reader. */
const LEFT_OUT = /^(status|head|confirmation|relayed-by|proof(-.*)?)$/;

/** These show even where the note leaves them to their default. */
const ALWAYS_SHOWN = ["verdict", "outcome"];

function detailsOf(present: CombinedVault, note: TypedNote, { status }: NoteRef): NoteDetails {
  const { scripture } = present;
  const relations = relationKeys(note);
  const refs = (notes: readonly TypedNote[]): NoteRef[] => notes.map((one) => present.locate(refOf(one)));
  const isShown = (key: string): boolean =>
    !LEFT_OUT.test(key) &&
    !relations.includes(key) &&
    (ALWAYS_SHOWN.includes(key) || writtenValues(note, key).length > 0);
  const findings = note.type === "audit" ? referrers(scripture, note, "finding", "audit") : [];
  return {
    properties: Object.keys(note.schema.properties)
      .filter(isShown)
      .map((key) => ({ key, values: valuesOf(note, key) })),
    relations: [
      ...relations.map((key) => ({ key, notes: refs(related(scripture, note, key)) })),
      { key: "findings", notes: refs(findings.sort(bySeverity)) },
    ].filter(({ notes }) => notes.length > 0),
    proof: note.type === "criterion" ? proofSummary(note, status as CriterionState) : undefined,
  };
}

/** The details of the notes that a review names, and of its audits' findings. */
export function detailsIn(
  present: CombinedVault,
  named: Iterable<NoteRef>,
  code?: CodeVerdict,
): Map<NoteRef, NoteDetails> {
  const notes = new Map([...named].map((note) => [note.id, note]));
  const details = new Map<NoteRef, NoteDetails>();
  // A map's loop also visits what is added on the way.
  for (const ref of notes.values()) {
    if (ref.type === "journal" || !present.scripture.noteAt(ref.path)) continue;
    const note = present.scripture.typedAt(ref.path);
    const own = note ? detailsOf(present, note, ref) : { properties: [], relations: [] };
    // The code was compared with the notes here, and not with another worktree's version.
    details.set(ref, { ...own, trust: code && !ref.unmerged ? trustOf(code, ref.path) : undefined });
    for (const finding of own.relations.find(({ key }) => key === "findings")?.notes ?? [])
      if (!notes.has(finding.id)) notes.set(finding.id, finding);
  }
  return details;
}
