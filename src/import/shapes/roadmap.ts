import { slugOf } from "../../operations/destination.ts";
import { brief } from "../../scripture/phrases.ts";
import {
  type Document,
  type DocumentSection,
  holds,
  linesOf,
  outermost,
  plain,
  sectionsIn,
  stemOf,
} from "../document.ts";
import {
  linkInPlace,
  type NoteDraft,
  originMaker,
  promoted,
  type Replacement,
  statusIn,
  wholeOf,
} from "../draft.ts";
import { criteriaFor, passedOver } from "./arc.ts";
import { criteriaIn, isCriteriaHeading, type RoadmapCriterion } from "./criteria.ts";
import { mayChangeStatus } from "./decision-status.ts";

const ROADMAP = /road-?map|milestones|phases|\bplan\b/i;
/** `7.2 `, and any emoji or punctuation, before a heading's words. */
const NUMBERING = /^[^\p{L}\p{N}]*(?:\d+(?:\.\d+)*[.):]?\s+)?[^\p{L}\p{N}`]*/u;
/** `Phase 4: Title`, `Milestone II` or `M2 — Title`. Groups: the number after a word, a short number, the title. */
const PHASE =
  /^(?:(?:[Pp]hase|PHASE|[Mm]ilestone|MILESTONE|Stage|Sprint|Arc|Epic|Iteration|Wave)[\s-]+(M?\d[\w.-]*?|[A-Z]\d*|[IVX]+)|([MP]\d[\w.]*?))(?:\.?\s+|\s*[:—–]|\.?$)[\s:—–-]*(.*)$/;

const STATES = {
  dropped: "dropped|cancell?ed|abandoned",
  active:
    "in[ -]progress|active|current|under ?way|ongoing|wip|partial(?:ly \\w+)?|(?:mostly|partly|nearly) \\w+|🚧|🔄|🟡",
  planned: "planned|not (?:yet )?\\w+|to ?do|next|future|pending|deferred|⬜|⏳|📋",
  done: "done|complete[d]?|shipped|finished|closed|delivered|✅|✔|✓|☑|\\[x\\]",
};
type State = keyof typeof STATES;
const STATE = `(?:${Object.values(STATES).join("|")})(?![\\p{L}-])`;
/** The ` on 2026-03-04` that may follow a state. */
const DATED = "(?:[ ,:]+(?:on )?\\(?\\d[\\d/.-]*\\)?)?";
/** In a heading a word is a state only in brackets, or alone at the end: "Complete the parser" is a title. */
const MARKER = new RegExp(
  `[([]\\W*${STATE}[^()[\\]]*[)\\]]|(?:[—–:|]| -|\\p{Extended_Pictographic}\\uFE0F?)\\s*${STATE}${DATED}[!.\\s]*(?=\\p{Extended_Pictographic}|$)|\\[[x ]\\]|[✓\\p{Extended_Pictographic}]\\uFE0F?`,
  "giu",
);
const STATUS_LINE = /^[ \t>*_-]*status[*_]*[.:][*_ \t]*(.*)/im;
const DONE_IN_CAPITALS = /\s(?:COMPLETED?|DONE)$/;

/** The states that a text opens with, such as `✅ 100% complete`. */
const OPENING_STATES = new RegExp(`^(?:(?:100 ?%|[^\\p{L}\\d])*?${STATE})+`, "iu");
/** A tick, a strike, or a word that stands alone as a label or in a cell, and says that work has begun or ended. */
const SIGN_OF_WORK = new RegExp(
  `✅|\\[x\\]|~~|(?:^|[|(*:—–]) *(?:\\d+ ?% )?(?:${STATES.done}|${STATES.active}|released|landed|implemented) *(?:[|)*:]|$)`,
  "iu",
);

/** What a marker or a status line says. `unclear` holds its words, if they may mean something else. */
function stateIn(text: string): Pick<Phase, "stated" | "unclear"> {
  const opening = OPENING_STATES.exec(text)?.[0] ?? "";
  const stated = (Object.keys(STATES) as State[]).find((state) =>
    new RegExp(`(?<!\\p{L})(?:${STATES[state]})(?!\\p{L})`, "iu").test(
      opening.replace(/\bnot .*/i, "planned"),
    ),
  );
  const isUnclear = stated
    ? mayChangeStatus(text.slice(opening.length).split(/[.,;(—–]/)[0] ?? "")
    : /\p{L}/u.test(text);
  return { stated, unclear: isUnclear ? text : undefined };
}

interface Phase {
  readonly section: DocumentSection;
  /** Without numbering and markers: "Phase 4: Title". */
  readonly title: string;
  readonly number?: string;
  readonly subject: string;
  readonly stated?: State;
  readonly unclear?: string;
  readonly items: readonly RoadmapCriterion[];
  readonly inner: readonly Phase[];
}

function readHeading(
  section: DocumentSection,
): Pick<Phase, "title" | "number" | "subject" | "stated" | "unclear"> {
  const words = plain(section.title);
  const title = plain(
    words.replace(MARKER, " ").replace(DONE_IN_CAPITALS, "").replace(NUMBERING, ""),
  ).replace(/[\s:—–-]+$/, "");
  const [, number, short, subject] = PHASE.exec(title) ?? [];
  const markers = [...(words.match(MARKER) ?? []), ...(DONE_IN_CAPITALS.exec(words) ?? [])];
  return { title, number: number ?? short, subject: subject || title, ...stateIn(markers.join(" ")) };
}

/** A phase's `Status:` line, before its first subheading. Only the line's first words count. */
function statusLine(document: Document, section: DocumentSection): Pick<Phase, "stated" | "unclear"> {
  const opening = document.prose.slice(section.below, sectionsIn(document, section)[0]?.start ?? section.end);
  const line = STATUS_LINE.exec(opening)?.[1] ?? "";
  return /\b[1-9]?\d ?%/.test(line) ? { stated: "active" } : stateIn(plain(line));
}

/** Some roadmaps tick a phase off in a list of them all: `- [x] **Phase 1: Title** - …`. */
function overviewOf({ facts }: Document, title: string): State | undefined {
  // "Phase 1" must not take the line of "Phase 12" or "Phase 1.2".
  const opensWithTitle = (line: string): boolean =>
    line.startsWith(title) && !/^[\p{L}\p{N}.]/u.test(line.slice(title.length));
  const named = facts.tasks.filter(({ text }) => opensWithTitle(plain(text)));
  return named.length === 1 && named[0]?.task.toLowerCase() === "x" ? "done" : undefined;
}

/** Phases may nest, and the inner ones are arcs if they have criteria of their own. */
function phasesIn(document: Document, sections: readonly DocumentSection[], named: boolean): Phase[] {
  return outermost(sections).flatMap((section): Phase[] => {
    if (isCriteriaHeading(section.title)) return [];
    const heading = readHeading(section);
    const isNumbered = heading.number !== undefined;
    const below = phasesIn(document, sectionsIn(document, section), named && !isNumbered);
    const inner = below.filter(({ items }) => items.length > 0);
    if (!isNumbered && (below.length > 0 || !named || section.level === 1)) return below;
    const items = criteriaIn(document, section).filter(
      ({ start }) => !inner.some((phase) => holds(phase.section, start)),
    );
    if (items.length === 0 && (inner.length > 0 || !isNumbered)) return below;
    const { stated = overviewOf(document, heading.title), unclear } = heading.stated
      ? heading
      : statusLine(document, section);
    return [{ ...heading, section, items, inner, stated, unclear }];
  });
}

function statusOf(document: Document, { section, stated, items }: Phase): State {
  if (stated === "dropped" || stated === "active") return stated;
  const marks = items.map(({ mark }) => mark ?? (stated === "done" ? "ticked" : "open"));
  if (marks.every((mark) => mark === "ticked") && (stated === "done" || marks.length > 0)) return "done";
  if (stated === "done" || marks.some((mark) => mark !== "open")) return "active";
  const boxes = [...document.prose.slice(section.start, section.end).matchAll(/^\s*[-*+] \[([ x~→])\]/gim)];
  const ticked = boxes.filter(([, box]) => box !== " ").length;
  if (ticked === 0) return "planned";
  return items.length === 0 && boxes.every(([, box]) => /x/i.test(box ?? "")) ? "done" : "active";
}

/** The digest reads an arc's Goal section: the text at a `Goal` label, or else the phase's opening. */
function goalHeading(document: Document, section: DocumentSection): Replacement[] {
  const subsections = sectionsIn(document, section);
  if (subsections.some(({ title }) => /^[\W\d]*goal\W*$/i.test(title))) return [];
  const opening = linesOf(document, { start: section.below, end: subsections[0]?.start ?? section.end });
  const line =
    opening.find(({ text }) => /^[*_ -]*(?:goal|objective|purpose)s?[*_]*[.:]/i.test(text)) ??
    opening.find(({ text }) => text.trim() && !STATUS_LINE.test(text));
  if (!line || isCriteriaHeading(line.text)) return [];
  const gap = document.text[line.start - 2] === "\n" ? "" : "\n";
  return [{ start: line.start, end: line.start, parts: [`${gap}## Goal\n\n`] }];
}

const whyUnstated = (criteria: readonly NoteDraft[]): string =>
  criteria.length === 0
    ? "it states no status, and has no exit criteria"
    : `${criteria.filter((one) => statusIn(one) === "met").length} of its ${criteria.length} exit criteria are ticked`;

function doubtsAbout(
  document: Document,
  { section, subject, stated, unclear }: Phase,
  status: State,
): string[] {
  if (unclear) return [`has the status "${brief(unclear, 40)}", which was not understood: ${status}`];
  if (stated === "done" && status !== "done") return ["is marked done, but has open criteria: active"];
  if (stated === "planned" && status !== "planned") return [`is marked planned, but has ticks: ${status}`];
  if (stated) return [];
  if (status === "active") return ["is active only because some of it is ticked"];
  // Plans often use ✅ as a bullet, for what they hope to reach.
  const own = document.prose.slice(section.start, section.end);
  if (status === "done")
    return own.includes("[ ]") || !/\[x\]/i.test(own)
      ? ["is done only because its exit criteria are ticked"]
      : [];
  const sign = linesOf(document, document.body).find(
    ({ start, text }) => (holds(section, start) || text.includes(subject)) && SIGN_OF_WORK.test(text),
  );
  return sign
    ? [`states no status, but line ${document.lineAt(sign.start)} says "${brief(sign.text, 60)}": planned`]
    : [];
}

function arcFrom(
  document: Document,
  phase: Phase,
  makeOrigin: ReturnType<typeof originMaker>,
): { link: Replacement; drafts: NoteDraft[] } {
  const { section, title, items } = phase;
  const origin = makeOrigin(phase.subject);
  const status = statusOf(document, phase);
  const { criteria, links } = criteriaFor(document, { ...phase, origin }, items, makeOrigin);
  const inner = phase.inner.map((one) => arcFrom(document, one, makeOrigin));
  const remarks = doubtsAbout(document, phase, status);
  const arc: NoteDraft = {
    document,
    origin,
    type: "arc",
    name: slugOf(title),
    properties: { title, status, phase: phase.number },
    parts: promoted(document, section, [
      ...links,
      ...inner.map(({ link }) => link),
      ...goalHeading(document, section),
    ]),
    why: phase.stated ? `it is marked ${phase.stated}` : whyUnstated(criteria),
    isGuess: remarks.length > 0 || (!phase.stated && status === "planned" && items.length === 0),
    remarks,
  };
  return {
    link: linkInPlace(document, section, origin),
    drafts: [arc, ...criteria, ...inner.flatMap(({ drafts }) => drafts)],
  };
}

const namesOf = ({ source, sections }: Document): string =>
  `${stemOf(source).replaceAll("_", " ")} ${sections[0]?.title ?? ""}`;

export const isNamedRoadmap = ({ source, sections }: Document): boolean =>
  /road-?map|milestones/i.test(source + (sections[0]?.title ?? ""));

/** Whether its name or title says that it plans the work or tracks it, where a design only mentions phases. */
export const isAboutPhases = (document: Document): boolean =>
  isNamedRoadmap(document) || ROADMAP.test(namesOf(document)) || /phase|status/i.test(namesOf(document));

/** Each phase becomes an arc, and each of its exit criteria a criterion. What is left stays one note. */
export function roadmap(document: Document, isChosen = false): NoteDraft[] | undefined {
  const phases = phasesIn(document, document.sections, isChosen || ROADMAP.test(namesOf(document)));
  const isNamed = isChosen || isNamedRoadmap(document);
  if (!phases.some(({ items }) => isNamed || items.length > 0)) return undefined;
  const makeOrigin = originMaker(document);
  const arcs = phases.map((phase) => arcFrom(document, phase, makeOrigin));
  const links = arcs.map(({ link }) => link);
  const outside = criteriaIn(document, document.body).filter(
    ({ start }) => !links.some((link) => holds(link, start)),
  );
  const rest = { ...wholeOf(document, links), shape: "roadmap", why: "its headings are phases" };
  return [
    { ...rest, isGuess: !isNamed, remarks: passedOver(outside) },
    ...arcs.flatMap(({ drafts }) => drafts),
  ];
}
