import type { ProofSummary } from "../../scripture/verdict.ts";
import type { Trust } from "../trust.ts";

/** The evening review as plain data, which the text, the page and the plugin all show. Times are milliseconds. */
export interface Review {
  readonly project: string;
  readonly period: Period;
  readonly needs: Needs;
  readonly closed: readonly ClosedArc[];
  readonly flags: readonly Flag[];
  readonly entries: readonly Entry[];
  /** The entries of the 24 hours before the period, for the graph's step back. */
  readonly dayBefore: readonly Entry[];
  readonly arcs: readonly ArcProgress[];
  readonly audits: readonly AuditTrail[];
  /** The everyday decisions that agents accepted in the period. */
  readonly decided: readonly NoteRef[];
  /** P2 and P3 findings that are open again, since the chunk that they were deferred to has ended. */
  readonly returned: readonly OpenFinding[];
  /** The ledgers that went stale in the period, and the notes whose citations broke. */
  readonly outdated: readonly OutdatedNote[];
  readonly agents: readonly AgentDay[];
  readonly commits: readonly Commit[];
  readonly crew: readonly CrewEvent[];
  /** The body of each note that the review names, by id. */
  readonly texts: Readonly<Record<string, string>>;
  /** What else the reading pane shows of those notes, by id. */
  readonly details: Readonly<Record<string, NoteDetails>>;
  /** What could not be read, and so may be missing. */
  readonly gaps: readonly string[];
  /** The commits that the worktrees stood on. Marking the review as read remembers them. */
  readonly tips: readonly string[];
  /** Keys of the flags and closed arcs that are not committed yet. Marking the review as read remembers them too. */
  readonly uncommitted: readonly string[];
}

export interface NoteDetails {
  readonly properties: readonly { readonly key: string; readonly values: readonly string[] }[];
  /** The notes that it points to, and an audit's findings. */
  readonly relations: readonly { readonly key: string; readonly notes: readonly NoteRef[] }[];
  readonly proof?: ProofSummary;
  /** A ledger's lag, and the citations that are false. */
  readonly trust?: Trust;
  /** How a criterion's checks changed during its arc, as git prints it. Only the page and the plugin have it. */
  readonly diff?: string;
}

export interface OutdatedNote extends Trust {
  readonly note: NoteRef;
  /** A sentence for its lag, and one for each false citation. */
  readonly details: readonly string[];
}

export interface Period {
  readonly from: number;
  readonly to: number;
  /** It runs up to the moment of asking. */
  readonly open: boolean;
  /** It starts where the last review was marked as read. */
  readonly unread?: true;
}

export interface NoteRef {
  readonly id: string;
  /** "note" for one without a type. */
  readonly type: string;
  readonly title: string;
  /** From the vault's root. */
  readonly path: string;
  /** How it stands. For a criterion that is its computed state, such as `stale` or `claimed`. */
  readonly status?: string;
  /** A decision's `decided-by`. */
  readonly by?: string;
  /** Of a note that the architect can act on: names the text that is shown, so that an act can be bound to it. */
  readonly version?: string;
  /** The vault's folder in the worktree that holds this version. Absent for a note that is gone. */
  readonly vault?: string;
  /** The linked worktree that holds it, while the main one does not. */
  readonly unmerged?: string;
  /** When the version was made, if it comes from a branch or another machine. */
  readonly asOf?: number;
}

export interface Needs {
  readonly questions: readonly Question[];
  readonly decisions: readonly Proposal[];
  readonly unconfirmed: readonly UnconfirmedAct[];
  readonly regressions: readonly Regression[];
  readonly findings: readonly OpenFinding[];
  readonly predictions: readonly { readonly note: NoteRef; readonly due: string }[];
}

export interface Question {
  readonly note: NoteRef;
  readonly askedBy?: string;
  readonly options: readonly string[];
  readonly blocks: readonly NoteRef[];
}

export interface Proposal {
  readonly note: NoteRef;
  /** Its Decision section, else its start. */
  readonly gist: string;
  /** The criteria and arcs that it would amend or waive. */
  readonly amends: readonly NoteRef[];
  readonly supersedes: readonly NoteRef[];
  /** The decisions, far or near, that it supersedes and only the architect may overturn. */
  readonly overturns: readonly NoteRef[];
}

/** An answer, a signature or a verdict that only the architect may give, with no record that they did. */
export interface UnconfirmedAct extends Proposal {
  /** The status that the note claims. */
  readonly act: string;
  /** The agent who wrote it, if that is known. */
  readonly relayedBy?: string;
  /** The architect did settle the note once, and it has changed since. */
  readonly changed?: true;
  readonly answer?: string;
  readonly blocks: readonly NoteRef[];
}

/** A criterion that was met and fails now. */
export interface Regression {
  readonly note: NoteRef;
  readonly arc?: NoteRef;
  readonly run?: string;
}

export interface OpenFinding {
  readonly note: NoteRef;
  readonly severity: string;
  readonly ledgers: readonly NoteRef[];
  /** The chunk that it was deferred to, which has ended. */
  readonly deferredTo?: NoteRef;
}

/** Who made a change, and when. One that is not yet committed has no commit. */
export interface Origin {
  readonly time: number;
  readonly agent: string;
  readonly commit?: string;
}

export interface Edit {
  readonly what: string;
  readonly from: string;
  readonly to: string;
}

export interface CriterionLine {
  /** Absent for a checkbox in the arc. */
  readonly note?: NoteRef;
  readonly title: string;
  /** A criterion's state, or "removed". */
  readonly state: string;
}

export interface ClosedCriterion extends CriterionLine {
  readonly run?: string;
  readonly evidence?: string;
  /** How strong its proof is, the tests that ran, and how its checks changed during the arc. */
  readonly proof?: ProofSummary;
  /** Its `proof`, if that is of other code than the close, as after a rebase. */
  readonly staleProof?: string;
  /** The decisions that waived or amended it. */
  readonly decisions: readonly NoteRef[];
  /** What changed between the arc's start and its close. */
  readonly edits: readonly Edit[];
}

export interface ClosedArc extends Origin {
  readonly note: NoteRef;
  /** It was already done when its note first appeared. */
  readonly arrivedDone?: true;
  readonly criteria: readonly ClosedCriterion[];
  /** Those of its ledgers that were filed on the way, or that vouch for the code at the close. */
  readonly audits: readonly ClosedAudit[];
  /** The P0 and P1 findings on its ledgers that were settled on the way. */
  readonly findings: readonly SettledFinding[];
}

export interface ClosedAudit {
  readonly note: NoteRef;
  readonly verdict: string;
  readonly reviewer?: string;
}

export interface SettledFinding {
  readonly note: NoteRef;
  readonly severity: string;
  readonly status: string;
  /** Its regression test, the chunk that it was deferred to, or the reason that it was withdrawn. */
  readonly why?: string;
}

/** In the order in which they are shown: the gravest first. */
export const FLAG_KINDS = {
  bypassed: "Went round the gate",
  rules: "Rules loosened",
  charter: "Signed charter edited",
  record: "Record changed",
  secret: "Passed as no secret",
  accepted: "Accepted by an agent",
  eased: "Checks eased",
  flaky: "Flaky",
  local: "Not proven in a clean copy",
  unmoved: "Closed with nothing proven",
  waived: "Waived",
  amended: "Amended",
  finding: "Finding set aside",
  audit: "Audited by its author",
  dropped: "Dropped",
} as const;

/** Something that shrank the scope or went round the gate. */
export interface Flag extends Origin {
  readonly kind: keyof typeof FLAG_KINDS;
  readonly note?: NoteRef;
  /** The note's title, a commit's subject or a setting's name. */
  readonly title: string;
  readonly details: readonly string[];
  /** For `eased`: how the checks changed, as git prints it. */
  readonly diff?: string;
  readonly edits: readonly Edit[];
  /** The decisions that it rests on. */
  readonly decisions: readonly NoteRef[];
}

export interface Entry {
  readonly time: number;
  readonly agent: string;
  readonly text: string;
  readonly journal: NoteRef;
  readonly links: readonly NoteRef[];
}

export interface ArcProgress {
  readonly note: NoteRef;
  /** As they stand now. */
  readonly criteria: readonly CriterionLine[];
  readonly met: readonly CriterionLine[];
  readonly lost: readonly CriterionLine[];
}

export interface AuditRound {
  readonly note: NoteRef;
  readonly verdict: string;
  /** P0 and P1 findings, and the rest. */
  readonly major: number;
  readonly minor: number;
  /** It started on one model and ended on another. */
  readonly modelChanged?: true;
}

/** The rounds of a ledger that was audited in the period, oldest first. */
export interface AuditTrail {
  readonly ledger: NoteRef;
  readonly rounds: readonly AuditRound[];
}

export interface WatchSample {
  readonly time: number;
  /** Percent of one core. */
  readonly cpu?: number;
  /** Bytes. */
  readonly memory?: number;
  readonly tokens?: number;
}

export interface WatchEvent {
  readonly time: number;
  readonly kind: "compaction" | "stall" | "restart" | "alert";
  readonly reason: string;
}

export interface AgentDay {
  readonly name: string;
  /** The name stands for the architect or the main checkout, and is not counted as an agent. */
  readonly isArchitect?: true;
  readonly handoff?: NoteRef;
  /** The tokens that it used under the watch. */
  readonly tokens?: number;
  readonly events: readonly WatchEvent[];
  readonly samples: readonly WatchSample[];
}

export const GROWTH_KINDS = ["code", "tests", "docs"] as const;
export type GrowthKind = (typeof GROWTH_KINDS)[number];

export interface Commit extends Origin {
  readonly commit: string;
  readonly subject: string;
  readonly unmerged?: true;
  /** Lines added less lines removed. */
  readonly growth: Readonly<Record<GrowthKind, number>>;
}

/** A call between agents, or a stolen lease. */
export interface CrewEvent {
  readonly time: number;
  readonly kind: "call" | "steal";
  readonly text: string;
}
