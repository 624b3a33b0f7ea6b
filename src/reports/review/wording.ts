import { sumOf } from "../../notes/group.ts";
import { clockOf, DAY, dayOf } from "../../scripture/dates.ts";
import { count } from "../../scripture/phrases.ts";
import {
  type AgentDay,
  type ArcProgress,
  type AuditRound,
  type ClosedArc,
  type ClosedAudit,
  type Commit,
  type CriterionLine,
  type Entry,
  type GrowthKind,
  type NoteRef,
  type Origin,
  type Period,
  type Review,
  type UnconfirmedAct,
} from "./model.ts";
import { isFirm } from "../../scripture/verdict.ts";

/** "Sat 2 Jan". Asking Intl would cost more than the rest of the text. */
export function dayName(time: number): string {
  const [weekday, month, day] = new Date(time).toDateString().split(" ");
  return `${weekday ?? ""} ${Number(day)} ${month ?? ""}`;
}

export const clock = (time: number): string => clockOf(new Date(time));

/** The time of day, with the day too where the period leaves room for doubt. */
export const moment = (time: number, { from, to }: Period): string =>
  time < from || to - from > DAY * 1.05 ? `${dayName(time)} ${clock(time)}` : clock(time);

export function periodName({ from, to }: Period): string {
  const oneDay = dayOf(new Date(from)) === dayOf(new Date(to - 1));
  if (clock(from) === "00:00" && clock(to) === "00:00") {
    return oneDay ? dayName(from) : `${dayName(from)} to ${dayName(to - 1)}`;
  }
  return `${dayName(from)} ${clock(from)} to ${oneDay ? "" : `${dayName(to)} `}${clock(to)}`;
}

export const shortCommit = (commit: string): string => commit.slice(0, 7);

export const originName = ({ agent, time, commit }: Origin, period: Period): string =>
  `${agent}, ${moment(time, period)}, ${commit ? shortCommit(commit) : "not committed"}`;

/** The unconfirmed acts count as one thing, since one command settles them. */
export const needCount = ({ needs: { unconfirmed, ...others } }: Review): number =>
  (Object.values(others) as unknown[][]).reduce(
    (sum, items) => sum + items.length,
    Math.min(1, unconfirmed.length),
  );

/** "Set to answered by ada" */
export function actName({ act, relayedBy, changed }: UnconfirmedAct): string {
  if (changed)
    return `${relayedBy ? `Changed by ${relayedBy}` : "Changed"} after you settled it, and now ${act}`;
  return relayedBy ? `Set to ${act} by ${relayedBy}` : `Set to ${act}, with no record of who did it`;
}

export const reviewerName = ({ reviewer }: ClosedAudit): string =>
  reviewer ? `reviewed by ${reviewer}` : "no reviewer named";

/** The criteria that began to pass in the period, among them those that are only claimed, or stale by now. */
export const gainsOf = ({ arcs }: Review): CriterionLine[] => arcs.flatMap(({ met }) => met);

export const metCount = (review: Review): number =>
  gainsOf(review).filter(({ state }) => state === "met").length;

/** The arcs for Progress: those that closed are told of already. */
export const arcsUnderWay = ({ arcs, closed }: Review): ArcProgress[] =>
  arcs.filter(({ note }) => note.status !== "done" || !closed.some((arc) => arc.note.id === note.id));

export function headline(review: Review): string {
  if (needCount(review) > 0) return `${count(needCount(review), "thing needs", "things need")} you`;
  if (review.flags.length > 0)
    return `${count(review.flags.length, "flag needs", "flags need")} your judgment`;
  return review.gaps.length > 0 ? "Nothing that could be read needs you" : "Nothing needs you";
}

export const isQuiet = (review: Review): boolean =>
  [review.commits, review.entries, review.flags, review.closed, gainsOf(review)].flat().length === 0;

/** "3 commits (1 not merged) and 2 journal entries" */
function workName({ commits, entries }: Review, isCounted: (made: { agent: string }) => boolean): string {
  const [made, written] = [commits.filter(isCounted), entries.filter(isCounted)];
  const unmerged = made.filter((commit) => commit.unmerged).length;
  return [
    made.length > 0 && count(made.length, "commit") + (unmerged > 0 ? ` (${unmerged} not merged)` : ""),
    written.length > 0 && count(written.length, "journal entry", "journal entries"),
  ]
    .filter(Boolean)
    .join(" and ");
}

/** The period in a sentence or two. */
export function summary(review: Review): string {
  const agents = new Set(review.agents.flatMap(({ name, isArchitect }) => (isArchitect ? [] : name)));
  const theirs = workName(review, ({ agent }) => agents.has(agent));
  const own = workName(review, ({ agent }) => !agents.has(agent));
  const sentences = [
    theirs && `${count(agents.size, "agent")} made ${theirs}.`,
    own && `${own} came from you or the main checkout.`,
  ];
  return sentences.filter(Boolean).join(" ") || "No commits and no journal entries in this period.";
}

export const entryKey = ({ agent, time, text }: Entry): string => [agent, time, text].join();

/** "ada, Sat 2 Jan 21:30", or for several, "ada, 3 entries, Sat 2 Jan 21:30 to 21:40" */
export function entriesName(entries: readonly [Entry, ...Entry[]]): string {
  const [{ agent, time: from }] = entries;
  const to = entries.at(-1)?.time ?? from;
  const when = from === to ? `${dayName(from)} ${clock(from)}` : periodName({ from, to, open: false });
  return [agent, ...(entries.length > 1 ? [`${entries.length} entries`] : []), when].join(", ");
}

/** "ada", or for a branch, "origin/ada, as of Sat 2 Jan 21:30" */
export const unmergedName = ({ unmerged = "", asOf }: NoteRef): string =>
  asOf === undefined ? unmerged : `${unmerged}, as of ${dayName(asOf)} ${clock(asOf)}`;

/** "accepted by ada" */
export const standingName = ({ status = "gone", by }: NoteRef): string =>
  by && ["accepted", "rejected"].includes(status) ? `${status} by ${by}` : status;

const STATES = ["met", "stale", "claimed", "waived", "failed", "open", "removed"];

/** From the proven to the open. */
export const byState = <Line extends { readonly state: string }>(lines: readonly Line[]): Line[] =>
  lines.toSorted((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state));

/** "3 met, 1 waived" */
export function stateTally(lines: readonly CriterionLine[]): string {
  const states = byState(lines).map(({ state }) => state);
  const tally = [...new Set(states)].map((state) => `${states.filter((it) => it === state).length} ${state}`);
  return tally.join(", ") || "no criteria";
}

export const signed = (amount: number): string =>
  `${amount < 0 ? "−" : "+"}${String(Math.abs(amount)).replace(/\B(?=(\d{3})+$)/g, ",")}`;

export const growthOf = (commits: readonly Commit[], kind: GrowthKind): number =>
  sumOf(commits, ({ growth }) => growth[kind]);

export const roundName = ({ verdict, major, minor, modelChanged }: AuditRound): string =>
  ([verdict === "clean" && "clean", major > 0 && `${major} major`, minor > 0 && `${minor} minor`]
    .filter(Boolean)
    .join(", ") || verdict) + (modelChanged ? ", model changed" : "");

export const closingRemarks = ({ note, arrivedDone }: ClosedArc): string[] => [
  ...(arrivedDone ? ["arrived already done"] : []),
  ...(note.status === "done" ? [] : [`now ${note.status ?? "gone"}`]),
];

/** Every criterion was met as it was first written and with no doubt, and at least one needed the work. */
export const isSound = ({ criteria: all, arrivedDone }: ClosedArc): boolean =>
  !arrivedDone &&
  all.some(({ proof }) => proof?.strength === "proven") &&
  all.every(({ state, edits, proof }) => state === "met" && edits.length === 0 && isFirm(proof));

/** "4 entries, 3 commits, 1 restart" */
export function agentTally({ name, events, tokens }: AgentDay, review: Review): string {
  const own = ({ agent }: { agent: string }): boolean => agent === name;
  const watched = (["compaction", "stall", "restart", "alert"] as const).flatMap((kind) => {
    const amount = events.filter((event) => event.kind === kind).length;
    return amount > 0 ? [count(amount, kind)] : [];
  });
  return [
    count(review.entries.filter(own).length, "entry", "entries"),
    count(review.commits.filter(own).length, "commit"),
    ...watched,
    ...(tokens
      ? [
          `${new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format(tokens)} tokens`,
        ]
      : []),
  ].join(", ");
}
