import { brief, count, someIds } from "../../scripture/phrases.ts";
import { asRead } from "../../scripture/wording.ts";
import {
  type Edit,
  FLAG_KINDS,
  GROWTH_KINDS,
  type NoteRef,
  type OpenFinding,
  type Proposal,
  type Review,
} from "./model.ts";
import { byWorkHeldUp, heldUpTally, type Need } from "./held-up.ts";
import * as say from "./wording.ts";
import { proofLines } from "../../scripture/verdict.ts";

/** Of each agent. The page and the JSON hold them all. */
const ENTRIES_SHOWN = 30;
const OTHERS_SHOWN = 8;

const named = (note: NoteRef): string =>
  `${brief(note.title)}  (${note.id}${note.unmerged ? `, not merged: ${say.unmergedName(note)}` : ""})`;

const ids = (label: string, notes: readonly NoteRef[]): string[] =>
  notes.length > 0 ? [`${label} ${notes.map(({ id }) => id).join(", ")}`] : [];

const decided = (notes: readonly NoteRef[]): string[] =>
  notes.map((note) => `decision: ${note.id}, ${say.standingName(note)}`);

const edited = (edits: readonly Edit[]): string[] =>
  edits.map(
    ({ what, from, to }) => `${what}: ${brief(from, 600) || "(none)"} → ${brief(to, 600) || "(none)"}`,
  );

const gist = (text = "", limit = 240): string => brief(asRead(text), limit);

/** A line, and its details below it. */
const item = (head: string, ...details: (string | undefined | false)[]): string[] => [
  head,
  ...details.flatMap((detail) => (detail ? `    ${detail}` : [])),
];

const effects = ({ gist: text, amends, supersedes, overturns }: Proposal): string[] => [
  gist(text.replace(/^## .*\n/, "")),
  ...ids("amends", amends),
  ...ids("supersedes", supersedes),
  ...overturns.map((note) => `would overturn: ${named(note)}`),
];

const openFinding = (mark: string, { note, severity, ledgers, deferredTo }: OpenFinding): string[] =>
  item(
    `${mark} ${severity}: ${named(note)}`,
    ...ids("open in", ledgers),
    deferredTo && `was deferred to ${deferredTo.id}, which has ended`,
  );

const heldUp = (need: Need): string[] =>
  need.holdsUp?.length ? [`    holds up ${heldUpTally(need)}: ${someIds(need.holdsUp, 5)}`] : [];

function needs({
  needs: { questions, decisions, unconfirmed, regressions, findings, predictions },
  texts,
}: Review): string[] {
  const told = <Item extends Need>(items: readonly Item[], linesOf: (need: Item) => string[]) =>
    items.map((need) => ({ ...need, lines: linesOf(need) }));
  const items = [
    ...told(questions, ({ note, askedBy, options, blocks }) =>
      item(
        `! Question${askedBy ? ` from ${askedBy}` : ""}: ${named(note)}`,
        gist(texts[note.id]),
        options.length > 0 && `options: ${options.map((option) => brief(option, 600)).join(" | ")}`,
        ...ids("blocks", blocks),
      ),
    ),
    ...told(decisions, (proposal) => item(`! Proposed: ${named(proposal.note)}`, ...effects(proposal))),
    ...told(unconfirmed, (act) =>
      item(
        `! Unconfirmed: ${named(act.note)}`,
        `${say.actName(act)}.`,
        ...effects(act),
        act.answer && `answer: ${brief(act.answer, 600)}`,
        ...ids("still blocks", act.blocks),
      ),
    ),
    ...told(regressions, ({ note, run }) =>
      item(`✗ Regression: ${named(note)}`, run && `run: ${brief(run)}`),
    ),
    ...told(findings, (finding) => openFinding("✗", finding)),
  ];
  return [
    ...items.sort(byWorkHeldUp).flatMap((need) => [...need.lines, ...heldUp(need)]),
    ...predictions.map(({ note, due }) => `! Prediction, due ${due}: ${named(note)}`),
    ...(questions.length > 0 ? ["Answer: nw-kb review answer ID TEXT"] : []),
    ...(decisions.length > 0 ? ["Decide: nw-kb review accept ID, or nw-kb review reject ID"] : []),
    ...(predictions.length > 0 ? ["Settle: nw-kb review settle ID right, or wrong"] : []),
    ...(unconfirmed.length > 0
      ? [
          "Confirm: nw-kb review confirm ID, or with no ID to confirm all",
          "To undo one instead, answer the question anew, reject the decision, or set the charter to status=draft.",
        ]
      : []),
  ];
}

const closed = ({ closed: arcs, period }: Review): string[] =>
  arcs.flatMap((arc) =>
    item(
      `${say.isSound(arc) ? "✓" : "!"} ${named(arc.note)}`,
      [say.stateTally(arc.criteria), say.originName(arc, period), ...say.closingRemarks(arc)].join("; "),
      ...arc.criteria.flatMap(({ note, title, state, run, evidence, proof, decisions, edits }) => [
        `${state.padEnd(8)} ${brief(title)}${note ? `  (${note.id})` : ""}`,
        ...[
          ...(run ? [`run: ${brief(run, 600)}`] : []),
          ...(proof ? proofLines(proof) : []),
          ...(evidence ? [`evidence: ${brief(evidence)}`] : []),
          ...edited(edits).map((line) => `edited ${line}`),
          ...decided(decisions),
        ].map((line) => `${"".padEnd(9)}${line}`),
      ]),
      ...arc.audits.map(
        (audit) => `audit    ${named(audit.note)}: ${audit.verdict}, ${say.reviewerName(audit)}`,
      ),
      ...arc.findings.map(
        ({ note, severity, status, why }) =>
          `finding  ${named(note)}: ${severity}, ${status}${why ? `: ${brief(why, 240)}` : ""}`,
      ),
    ),
  );

const flags = ({ flags: all, period }: Review): string[] =>
  all.flatMap((flag) =>
    item(
      `${flag.kind === "bypassed" ? "✗" : "!"} ${FLAG_KINDS[flag.kind]}: ${flag.note ? named(flag.note) : brief(flag.title)}`,
      ...flag.details.map((detail) => brief(detail, 400)),
      ...(flag.diff?.split("\n").map((line) => `| ${line}`) ?? []),
      ...edited(flag.edits),
      ...decided(flag.decisions),
      say.originName(flag, period),
    ),
  );

const progress = (
  { audits, decided: everyday, returned, commits }: Review,
  arcs: Review["arcs"],
): string[] => [
  ...arcs.flatMap(({ note, criteria, met, lost }) =>
    item(
      `${named(note)}: ${say.stateTally(criteria)}`,
      ...met.map(({ title, state }) => `+ ${state}: ${brief(title)}`),
      ...lost.map(({ title, state }) => `− lost, now ${state}: ${brief(title)}`),
    ),
  ),
  ...audits.map(({ ledger, rounds }) => `Audits of ${ledger.id}: ${rounds.map(say.roundName).join(" → ")}`),
  ...returned.flatMap((finding) => openFinding("Open again,", finding)),
  ...everyday.map((note) => `Decision, ${say.standingName(note)}: ${named(note)}`),
  ...(commits.length > 0
    ? [
        `Lines: ${GROWTH_KINDS.map((kind) => `${say.signed(say.growthOf(commits, kind))} ${kind}`).join(", ")}`,
      ]
    : []),
];

const outdated = ({ outdated: notes }: Review): string[] =>
  notes.flatMap(({ note, details }) => item(named(note), ...details));

function agents(review: Review): string[] {
  const { period, texts } = review;
  return review.agents.flatMap((agent) => {
    const own = ({ agent: name }: { agent: string }): boolean => name === agent.name;
    const entries = review.entries.filter(own);
    const commits = review.commits
      .filter(own)
      .map(({ time, commit, subject }) => ({ time, text: `commit ${say.shortCommit(commit)}: ${subject}` }));
    const trouble = agent.events.flatMap(({ time, kind, reason }) =>
      kind === "compaction" ? [] : { time, text: `${kind}: ${reason}` },
    );
    const shown = [
      ...entries.slice(-ENTRIES_SHOWN),
      ...commits.slice(-OTHERS_SHOWN),
      ...trouble.slice(-OTHERS_SHOWN),
    ];
    const hidden = entries.length + commits.length + trouble.length - shown.length;
    const handoff = agent.handoff && texts[agent.handoff.id]?.replace(/^#+ (.*)/gm, "$1:");
    return item(
      `${agent.name}: ${say.agentTally(agent, review)}`,
      hidden > 0 && `… ${count(hidden, "earlier line")} left out: see --html.`,
      ...shown
        .sort((a, b) => a.time - b.time)
        .map(({ time, text }) => `${say.moment(time, period)}  ${gist(text, 160)}`),
      handoff && `Handoff. ${gist(handoff, 400)}`,
    );
  });
}

const crew = ({ crew: events, period }: Review): string[] =>
  events
    .filter(({ kind }, at) => kind === "steal" || at >= events.length - OTHERS_SHOWN)
    .map(
      ({ time, kind, text }) => `${kind === "steal" ? "! " : ""}${say.moment(time, period)}  ${brief(text)}`,
    );

export function reviewText(review: Review): string {
  const { project, period, gaps } = review;
  const sections = Object.entries({
    "Needs you": needs,
    "Closed arcs": closed,
    "Scope and gate": flags,
    Progress: () => progress(review, say.arcsUnderWay(review)),
    "Notes that the code has left behind": outdated,
    Agents: agents,
    "Between agents": crew,
  }).flatMap(([title, linesOf]) => {
    const lines = linesOf(review);
    return lines.length > 0 ? ["", `## ${title}`, ...lines] : [];
  });
  return [
    `# ${project}: ${say.periodName(period)}${period.unread ? ", since you last read" : ""}`,
    `${say.headline(review)}. ${say.summary(review)}`,
    ...gaps.map((gap) => `! ${gap}`),
    ...sections,
  ].join("\n");
}
