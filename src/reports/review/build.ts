import { groupBy } from "../../notes/group.ts";
import { actOf, ARCHITECT, isOnRecord } from "../../scripture/authority.ts";
import { fingerprint } from "../../scripture/confirmation.ts";
import { criteriaOf } from "../../scripture/criteria.ts";
import { DAY, dayOf, timeOf } from "../../scripture/dates.ts";
import { dayOfJournal, entriesOf, handoffOf } from "../../scripture/journal.ts";
import { isSerious } from "../../scripture/ledgers.ts";
import { valueOf } from "../../scripture/properties.ts";
import { compare, type Scripture, type TypedNote } from "../../scripture/scripture.ts";
import { hasComeBack } from "../../scripture/standing.ts";
import { NEW_QUESTION, type WatchDecision, type WatchLog } from "../watch-log.ts";
import { withRenewedProofs } from "./closing.ts";
import { detailsIn } from "./details.ts";
import {
  type AgentDay,
  type Entry,
  type ClosedArc,
  type Flag,
  FLAG_KINDS,
  type Origin,
  type Period,
  type Review,
  type WatchEvent,
} from "./model.ts";
import { needsOf, openFindings, readableText } from "./needs.ts";
import { type CodeVerdict, outdatedNotes } from "./outdated.ts";
import type { CombinedVault } from "./present.ts";
import { arcsOf, auditTrails, criterionLine, type CriterionMove, hasPassed } from "./progress.ts";
import { mapNotes, notesIn, refOf } from "./refs.ts";

/** What git tells of the period, committed or not, in order of time. */
export interface Past extends Pick<Review, "commits" | "flags" | "closed" | "tips"> {
  readonly moves: readonly CriterionMove[];
  /** The ids of the audits that were filed. */
  readonly audits: readonly string[];
  /** The ids of the everyday decisions that agents accepted. */
  readonly decided: readonly string[];
  /** The names under which the architect and the main checkout appear. */
  readonly ownNames?: readonly string[];
}

export interface ReviewInputs
  extends Pick<Review, "project" | "period">, Partial<Pick<Review, "crew" | "gaps">> {
  readonly now: Date;
  readonly present: CombinedVault;
  /** Missing where there is no git. */
  readonly past?: Past;
  /** The keys of what was uncommitted in the review that was last marked as read. */
  readonly read?: readonly string[];
  readonly code?: CodeVerdict;
  readonly watch?: readonly WatchLog[];
}

function distinct<Item>(items: readonly Item[], identity: (item: Item) => unknown): Item[] {
  const alike = groupBy(items, (item) => JSON.stringify(identity(item)));
  return [...alike.values()].flatMap((same) => same.slice(0, 1));
}

const closingKey = ({ note, criteria }: ClosedArc): string =>
  fingerprint(JSON.stringify([note.id, criteria.map(({ title, state, run }) => [title, state, run])]));

const flagKey = ({ kind, note, title, details, edits, decisions }: Flag): string =>
  fingerprint(JSON.stringify([kind, note?.id ?? title, details, edits, decisions.map(({ id }) => id)]));

/** Without git, only the dates in the notes tell what happened. */
function pastByDates(scripture: Scripture, { from, to }: Period): Past {
  const isWithin = (note: TypedNote | undefined, key: string): boolean => {
    const date = (note && valueOf(note, key)) ?? "";
    return timeOf(date) <= to && (date.includes("T") ? timeOf(date) >= from : date >= dayOf(new Date(from)));
  };
  const moves = scripture.ofType("arc").flatMap((arc) =>
    criteriaOf(scripture, arc)
      .filter((criterion) => hasPassed(criterion) && isWithin(criterion.note, "verified"))
      .map((criterion) => ({ arc: refOf(arc), line: criterionLine(criterion), met: true })),
  );
  const audits = scripture.ofType("audit").flatMap((audit) => (isWithin(audit, "date") ? audit.id : []));
  return { commits: [], flags: [], closed: [], tips: [], moves, audits, decided: [] };
}

/** The entries of the period and of the day before it. */
function entriesAround({ journals }: CombinedVault, { from, to, open }: Period): Entry[] {
  // An agent in a time zone further east has written entries that lie in our future.
  const end = open ? to + DAY : to;
  const [first, last] = [dayOf(new Date(from - DAY)), dayOf(new Date(end))];
  const isAround = (day: string): boolean => day >= first && day <= last;
  const entries = journals
    .filter(([, journal]) => isAround(dayOfJournal(journal) ?? ""))
    .flatMap(([scripture, journal]) => entriesOf(scripture, journal))
    .filter(({ time }) => time >= from - DAY && time < end)
    .sort((a, b) => a.time - b.time);
  return distinct(entries, ({ agent, time, text }) => [agent, time, text]).map(
    ({ time, agent, text, journal, touches }) => ({
      time: Math.min(time, to),
      agent,
      text,
      journal: refOf(journal),
      links: touches.map(refOf),
    }),
  );
}

const MOST_SAMPLES = 240;

/** An alert is left out if it only repeats a stall, a restart or a question, which the review shows anyway. */
function watchEvents(decisions: readonly WatchDecision[]): WatchEvent[] {
  const shown = new Set(
    decisions.flatMap(({ kind, reason }) => (kind === "stall" || kind === "restart" ? reason : [])),
  );
  return decisions.flatMap(({ at, kind, reason }) => {
    const isNews = kind === "alert" && !shown.has(reason) && !reason.startsWith(NEW_QUESTION);
    return isNews || kind === "compaction" || kind === "stall" || kind === "restart"
      ? { time: at, kind, reason }
      : [];
  });
}

function agentDay(scripture: Scripture, name: string, log?: WatchLog): AgentDay {
  const handoff = handoffOf(scripture, name);
  const samples = log?.samples ?? [];
  const stride = Math.ceil(samples.length / MOST_SAMPLES);
  return {
    name,
    handoff: handoff && refOf(handoff),
    tokens: log?.used || undefined,
    events: watchEvents(log?.decisions ?? []),
    // Thinned to the highest of each stretch, so that no peak is lost.
    samples: samples.flatMap(({ at }, index) => {
      if (index % stride > 0) return [];
      const peak = (key: "cpu" | "memory" | "tokens"): number =>
        Math.max(...samples.slice(index, index + stride).map((sample) => sample[key] ?? 0));
      return { time: at, cpu: peak("cpu"), memory: peak("memory"), tokens: peak("tokens") || undefined };
    }),
  };
}

export function buildReview(gathered: ReviewInputs): Review {
  const { project, period, now, present, watch = [], crew = [], gaps = [] } = gathered;
  const { scripture } = present;
  const { commits, tips, moves, ...past } = gathered.past ?? pastByDates(scripture, period);
  const around = entriesAround(present, period);
  // An entry's time has no seconds.
  const start = period.from - (period.from % 60_000);
  const entries = around.filter(({ time }) => time >= start);
  const arcs = arcsOf(present, moves);
  const lost = new Set(arcs.flatMap((arc) => arc.lost.flatMap(({ note }) => note?.path ?? [])));
  const agents = [...new Set([...entries, ...commits, ...watch].map(({ agent }) => agent))].sort(compare);
  const kinds = Object.keys(FLAG_KINDS);
  // After a rebase, a squash or a cherry-pick, two commits give the same flag or close.
  const unread = <Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] =>
    distinct(items, keyOf).filter((item) => !gathered.read?.includes(keyOf(item)));
  const stillHolds = ({ kind, note }: Flag): boolean => {
    const decision = kind === "accepted" && note && scripture.withId(note.id);
    return !decision || !isOnRecord(scripture, decision);
  };
  const isUncommitted = ({ commit }: Origin): boolean => commit === undefined;
  const closed = past.closed.map((arc) => withRenewedProofs(scripture, arc));
  const uncommitted = [
    ...closed.filter(isUncommitted).map(closingKey),
    ...past.flags.filter(isUncommitted).map(flagKey),
  ];
  const located = mapNotes(
    {
      needs: needsOf(scripture, now, lost),
      closed: unread(closed, closingKey),
      flags: unread(past.flags.filter(stillHolds), flagKey).sort(
        (a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind),
      ),
      decided: [...new Set(past.decided)]
        .flatMap((id) => scripture.withId(id) ?? [])
        .filter((one) => !actOf(scripture, one))
        .map(refOf),
      returned: openFindings(scripture, (finding) => !isSerious(finding) && hasComeBack(scripture, finding)),
      outdated: gathered.code ? outdatedNotes(scripture, gathered.code, commits) : [],
      entries,
      dayBefore: around.filter(({ time }) => time < start),
      arcs,
      audits: auditTrails(
        scripture,
        past.audits.flatMap((id) => scripture.withId(id) ?? []),
      ),
      agents: agents.map((name): AgentDay => {
        const log = watch.find(({ agent }) => agent === name);
        const isArchitect = !log && [ARCHITECT, ...(past.ownNames ?? [project])].includes(name);
        return { ...agentDay(scripture, name, log), isArchitect: isArchitect || undefined };
      }),
    },
    present.locate,
  );
  const details = [...detailsIn(present, notesIn(located).values(), gathered.code)];
  return {
    project,
    period,
    ...located,
    commits,
    crew,
    texts: Object.fromEntries(details.map(([{ id, path }]) => [id, readableText(scripture, path)])),
    details: Object.fromEntries(details.map(([{ id }, own]) => [id, own])),
    gaps,
    tips,
    uncommitted,
  };
}
