import { bodyOf, withoutComments } from "../../notes/sections.ts";
import { RELAYED_BY } from "../../scripture/authority.ts";
import { handoffOf } from "../../scripture/journal.ts";
import { bySeverity, isBlocking, isSerious, newestFirst } from "../../scripture/ledgers.ts";
import { brief, count, shellWord, some, someIds } from "../../scripture/phrases.ts";
import { names, statusOf, timeIn, valueOf, valuesOf, withStatus } from "../../scripture/properties.ts";
import { related } from "../../scripture/relations.ts";
import { hasComeBack, standingOf, unconfirmedActs } from "../../scripture/standing.ts";
import {
  arcsFor,
  chunksInHand,
  isAnswered,
  openQuestions,
  questionsBlocking,
  readyChunks,
} from "../../scripture/roadmap.ts";
import type { TypedNote, TypedScripture } from "../../scripture/scripture.ts";
import type { ArcStep } from "../arc-steps.ts";
import { fitSections, type Section } from "../budget.ts";
import { findingLine, findingRow, listSection, named, type Row } from "../rows.ts";
import { staleLedgers, type StatusInputs } from "../status.ts";
import { type Steering, steeringOf, steeringSections } from "../steering.ts";
import { arcSections } from "./arcs.ts";
import { handoffSections, type SinceHandoff, sinceSection } from "./handoff.ts";
import { importedJournal, journalSince } from "./journal.ts";
import { type GitState, presentSection, stoppedLine } from "./present.ts";

/** What the digest needs to know beyond the notes. */
export interface DigestInputs extends StatusInputs {
  readonly agent: string;
  /** Missing outside git. */
  readonly since?: SinceHandoff;
  /** The vault's files that changed after the handoff, committed or not. */
  readonly changed?: ReadonlySet<string>;
  readonly gateMissing?: boolean;
  readonly git?: GitState;
  readonly testCommand?: string;
  /** By default, that of the scripture. */
  readonly steering?: readonly Steering[];
  /** The searches that nw-kb.yaml names, each with the command that repeats it. */
  readonly searches?: readonly Search[];
  /** The work that no other agent has taken, the steps that the gate allows, and lines on who is here and holds what. */
  readonly crew?: {
    /** The notes, with the questions and the answers of every line of work. */
    readonly scripture?: TypedScripture;
    readonly ready?: readonly Work[];
    readonly steps?: readonly ArcStep[];
    readonly lines: readonly string[];
  };
}

/** A chunk, or else `fault` says what it is. */
type Work = Row & { readonly fault?: string };

export interface Search {
  readonly heading: string;
  readonly command: string;
  readonly answer: { readonly results: readonly Row[]; readonly more?: boolean };
}

/** Below this budget the later sections are only counted, and the criteria must not be among them. */
const TINY = 1000;

const NO_GATE =
  "! The commit gate is not installed in this worktree, so commits here go unjudged. `nw-kb init` mends that.";

const LOOK_UP: Section = {
  items: [
    'To look things up: nw-kb query "WORDS" · nw-kb show ID · nw-kb why PATH. To prove criteria: nw-kb verify',
  ],
  more: "nw-kb --help",
};

/** A few of each list are told however large the vault is, so that the digest stays a briefing. */
const list = <T extends Row>(
  heading: string,
  rows: readonly T[],
  more: string,
  line?: (row: T) => string,
  most = 5,
): Section => {
  const limit = more.startsWith("query") ? ` --limit ${rows.length}` : "";
  return listSection(heading, rows, `nw-kb ${more}${limit}`, line, most);
};

/** An answer is new until a handoff follows it. One given by editing the note has no time, so git tells. */
function answers(scripture: TypedScripture, { agent, changed }: DigestInputs): Section {
  const handoff = handoffOf(scripture, agent);
  const since = handoff && timeIn(handoff, "updated");
  const fresh = newestFirst(scripture.ofType("question").filter(isAnswered), "answered")
    .filter((ask) => !valueOf(ask, RELAYED_BY))
    .filter(
      (ask) =>
        since === undefined || changed?.has(ask.path) === true || (timeIn(ask, "answered") ?? 0) >= since,
    )
    .sort((a, b) => Number(names(b, "asked-by", agent)) - Number(names(a, "asked-by", agent)));
  const line = (ask: TypedNote): string =>
    `- ${named(ask)}\n  Answer${standingOf(scripture, ask) === "answered" ? "" : ", unconfirmed"}: ${brief(valuesOf(ask, "answer").join(", "), 400) || "see the note"}`;
  return {
    ...list("The architect's new answers", fresh, "query type:question status:answered", line),
    weight: 4,
  };
}

function chunks(scripture: TypedScripture, { agent, crew }: DigestInputs, budget: number): Section {
  const inHand: readonly Row[] = chunksInHand(scripture, agent);
  // After a loss of memory, the text of the chunk in hand is the first thing that an agent would look up.
  const textOf = ({ id, path }: Row): string => {
    const text = withoutComments(bodyOf(scripture.text(path))).trim();
    const told = text.length > budget / 6 ? `Read it: nw-kb show ${shellWord(id)}` : text;
    return told && `\n${told}`.replace(/(\r?\n)+/g, "\n  ");
  };
  const waitOf = ({ path }: Row): string => {
    const chunk = scripture.typedAt(path);
    const asked = chunk ? questionsBlocking(scripture, chunk) : [];
    return asked.length > 0 ? `, which waits for the answer to ${someIds(asked)}` : "";
  };
  const line = (chunk: Work): string =>
    inHand.includes(chunk)
      ? `- in hand: ${named(chunk)}${waitOf(chunk)}${textOf(chunk)}`
      : `- ${chunk.fault ? `${chunk.fault}: ` : ""}${named(chunk)}`;
  // This worktree's findings have a section of their own, just before this one.
  const ready = crew?.ready?.filter(({ id }) => scripture.withId(id)?.type !== "finding");
  const all = [...inHand, ...(ready ?? readyChunks(scripture, agent))];
  return { ...list("Next chunks", all, "next", line), weight: 2 };
}

/** Sorts what bears on the agent's own arcs before the rest, and otherwise keeps the order. */
function nearestFirst(scripture: TypedScripture, agent: string) {
  const own = new Set(arcsFor(scripture, agent).flatMap((arc) => related(scripture, arc, "ledgers")));
  return (notes: readonly TypedNote[], key: string): TypedNote[] => {
    const near = notes.filter((note) => related(scripture, note, key).some((one) => own.has(one)));
    return [...new Set([...near, ...notes])];
  };
}

function findings(scripture: TypedScripture, agent: string): Section {
  const blocking = scripture.ofType("finding").filter((finding) => isBlocking(scripture, finding));
  const open = nearestFirst(scripture, agent)(blocking, "ledger");
  const rows = open.sort(bySeverity).map(findingRow);
  const more = "query type:finding status:open severity:P0,P1";
  return { ...list("Open P0 and P1 findings", rows, more, findingLine, 8), weight: 2 };
}

function knowledge(scripture: TypedScripture, { agent, drifts }: DigestInputs): Section[] {
  const decisions = newestFirst(
    scripture
      .ofType("decision")
      .filter((one) => ["accepted", "proposed"].includes(standingOf(scripture, one))),
  );
  const lessons = nearestFirst(scripture, agent)(
    scripture.ofType("lesson").filter(withStatus("active")),
    "affects",
  );
  const returned = scripture
    .ofType("finding")
    .filter((one) => !isSerious(one) && hasComeBack(scripture, one));
  return [
    list(
      "Deferred findings whose chunk has ended",
      returned.map(findingRow),
      "query type:finding status:open",
      findingLine,
    ),
    list(
      "Unconfirmed by the architect, so not in force",
      unconfirmedActs(scripture),
      "query status:unconfirmed",
    ),
    list("Recent decisions", decisions, "query type:decision status:accepted,proposed", (one) => {
      return `- ${statusOf(one) === "proposed" ? "proposed, not yet accepted: " : ""}${named(one)}`;
    }),
    list("Active lessons", lessons, "query type:lesson status:active"),
    list(
      "Waiting for the architect",
      openQuestions(scripture),
      "query type:question status:open",
      undefined,
      3,
    ),
    list("Stale ledgers", staleLedgers(scripture, drifts), "check", ({ id, commits, files }) => {
      return `- ${id}: ${count(commits, "commit")} behind, in ${some(files, 2)}`;
    }),
  ];
}

function searchSection({ heading, command, answer: { results, more } }: Search): Section {
  const remark = more ? `, of which there are over ${results.length}` : "";
  return listSection(brief(heading, 80) + remark, results, command);
}

/** What an agent must know now, in order of need. */
export function digestText(scripture: TypedScripture, inputs: DigestInputs, budget: number): string {
  const { agent, now, since, git, crew } = inputs;
  const title = [
    `# nw-kb digest for ${agent}`,
    ...(git ? stoppedLine(git) : []),
    ...(inputs.gateMissing ? [NO_GATE] : []),
  ];
  const note = handoffOf(scripture, agent);
  const journal = journalSince(scripture, agent, note, budget);
  const isOutdated = journal.isLater || (since?.untold ?? 0) > 0;
  const written = handoffSections(scripture, note, now, budget, isOutdated);
  const handoff = [
    ...(isOutdated ? [journal.section, ...written] : [...written, journal.section]),
    importedJournal(scripture, agent, note),
    ...(since ? [sinceSection(since, budget)] : []),
  ];
  const arcs = arcSections(scripture, { agent, steps: crew?.steps }, budget);
  return fitSections(
    [
      { items: title, more: "nw-kb doctor", weight: 20 },
      ...(budget < TINY ? [...arcs, ...handoff] : [...handoff, ...arcs]),
      answers(scripture, inputs),
      ...steeringSections(inputs.steering ?? steeringOf(scripture)),
      findings(scripture, agent),
      chunks(scripture, inputs, budget),
      presentSection(scripture, git, inputs.testCommand),
      { heading: "## The crew", items: inputs.crew?.lines ?? [], more: "nw-kb board" },
      ...(inputs.searches ?? []).map(searchSection),
      ...knowledge(scripture, inputs),
      LOOK_UP,
    ],
    budget,
    `nw-kb digest --budget ${Math.max(6000, 2 * budget)}`,
  );
}

/** For a subagent, which has a task of its own: what the work is for, and what is known to be broken. */
export const shortDigestText = (
  scripture: TypedScripture,
  agent: string,
  steering: readonly Steering[],
  budget: number,
): string =>
  fitSections(
    [
      { items: ["# nw-kb: the work that your task is part of"], more: "nw-kb digest" },
      ...arcSections(scripture, { agent, isSubagent: true }, budget).slice(0, -1),
      findings(scripture, agent),
      ...steeringSections(steering),
      LOOK_UP,
    ],
    budget,
    "nw-kb digest",
  );
