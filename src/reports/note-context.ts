import { sortBy } from "../notes/group.ts";
import { idOf, type Note, titleOf } from "../notes/note.ts";
import { proofSummary, stateOf, stateOrStanding } from "../scripture/criteria.ts";
import { dayOf } from "../scripture/dates.ts";
import { dayOfJournal, entriesOf } from "../scripture/journal.ts";
import { auditsOf, type Drift, type Drifts, findingsOn, isAuditDue } from "../scripture/ledgers.ts";
import { backlinks, destinationOf } from "../scripture/links/links.ts";
import { brief } from "../scripture/phrases.ts";
import { valueOf } from "../scripture/properties.ts";
import { referrers, related, relationsOf } from "../scripture/relations.ts";
import { supersededBy } from "../scripture/standing.ts";
import { compare, type Scripture, type TypedNote } from "../scripture/scripture.ts";
import type { ProofSummary } from "../scripture/verdict.ts";
import { type Row, rowOf } from "./rows.ts";

/** A note with its type, and the one word that says how it stands. */
export interface NoteRow extends Row {
  readonly type: string;
  readonly state?: string;
}

export interface HistoryRow extends NoteRow {
  readonly day?: string;
  readonly line?: number;
}

export interface RelationRows {
  /** The property, and for an incoming relation the type that holds it. */
  readonly key: string;
  readonly from?: string;
  readonly notes: readonly NoteRow[];
}

/** All that the vault knows of one typed note. */
export interface NoteContext {
  readonly note: NoteRow;
  readonly supersededBy: readonly NoteRow[];
  readonly relations: readonly RelationRows[];
  /** The notes that its text links to, and whose texts link to it, besides those in its relations and history. */
  readonly links: readonly NoteRow[];
  readonly backlinks: readonly NoteRow[];
  /** Only a ledger has these. Its history has the newest first. */
  readonly history: readonly HistoryRow[];
  readonly drift?: Drift;
  readonly auditDue: boolean;
  readonly proof?: ProofSummary;
}

function stateWord(scripture: Scripture, note: TypedNote): string | undefined {
  const standing = stateOrStanding(scripture, note);
  if (note.type === "finding" && standing === "open") return valueOf(note, "severity") ?? standing;
  return standing || valueOf(note, "verdict") || valueOf(note, "outcome");
}

const typedRow = (scripture: Scripture, note: TypedNote): NoteRow => ({
  ...rowOf(note),
  type: note.type,
  state: stateWord(scripture, note),
});

export function noteRow(scripture: Scripture, note: Note): NoteRow {
  const { path } = note;
  const typed = scripture.typedAt(path);
  return typed ? typedRow(scripture, typed) : { id: idOf(path), path, title: titleOf(note), type: "note" };
}

/** Each journal is read from disk, so only the latest few are. */
const JOURNALS = 5;

function journalRows(scripture: Scripture, ledger: TypedNote): HistoryRow[] {
  const mentions = ({ note, path }: TypedNote): boolean =>
    note.links.some((link) => destinationOf(scripture, link, path) === ledger.path);
  return scripture
    .ofType("journal")
    .filter(mentions)
    .sort((a, b) => compare(dayOfJournal(b) ?? "", dayOfJournal(a) ?? ""))
    .slice(0, JOURNALS)
    .flatMap((journal) => entriesOf(scripture, journal))
    .filter(({ touches }) => touches.includes(ledger))
    .sort((a, b) => b.time - a.time)
    .map(({ journal, agent, text, line, time }) => ({
      ...typedRow(scripture, journal),
      title: `${agent}: ${brief(text.replace(/\[\[(?:[^\]|]*\|)?|\]\]|`/g, ""), 90)}`,
      day: dayOf(new Date(time)),
      line,
    }));
}

function historyOf(scripture: Scripture, ledger: TypedNote): HistoryRow[] {
  // A finding has no date of its own, and goes by its audit's.
  const dated = (note: TypedNote): HistoryRow => ({
    ...typedRow(scripture, note),
    day: valueOf(related(scripture, note, "audit")[0] ?? note, "date")?.slice(0, 10),
  });
  return [
    ...auditsOf(scripture, ledger).map(dated),
    ...findingsOn(scripture, ledger).map(dated),
    ...referrers(scripture, ledger, "decision", "affects").map(dated),
    ...journalRows(scripture, ledger),
  ].sort((a, b) => compare(b.day ?? "", a.day ?? ""));
}

export function noteContext(scripture: Scripture, note: TypedNote, drifts: Drifts): NoteContext {
  const rows = (notes: readonly TypedNote[]): NoteRow[] => notes.map((one) => typedRow(scripture, one));
  const { outgoing, incoming } = relationsOf(scripture, note);
  const isLedger = note.type === "ledger";
  const inHistory = (type: string): boolean => isLedger && ["audit", "finding", "decision"].includes(type);
  const history = isLedger ? historyOf(scripture, note) : [];
  const listed = new Set(
    [note, ...history, ...[...outgoing, ...incoming].flatMap(({ notes }) => notes)].map(({ path }) => path),
  );
  const unlisted = (notes: readonly Note[]): NoteRow[] =>
    [...new Set(notes)].filter(({ path }) => !listed.has(path)).map((one) => noteRow(scripture, one));
  const linked = note.note.links.flatMap(
    (link) => scripture.noteAt(destinationOf(scripture, link, note.path) ?? "") ?? [],
  );
  return {
    note: typedRow(scripture, note),
    links: unlisted(linked),
    // After months, journals far outnumber the other notes that link here.
    backlinks: sortBy(unlisted(backlinks(scripture, note.path)), ({ type }) => Number(type === "journal")),
    proof: note.type === "criterion" ? proofSummary(note, stateOf(scripture, note)) : undefined,
    supersededBy: rows(supersededBy(scripture, note)),
    relations: [
      ...outgoing.map(({ key, notes }) => ({ key, notes: rows(notes) })),
      ...incoming
        .filter(({ type }) => !inHistory(type))
        .map(({ type, key, notes }) => ({ key, from: type, notes: rows(notes) })),
    ],
    history,
    drift: drifts[note.path],
    auditDue: isLedger && isAuditDue(scripture, note),
  };
}
