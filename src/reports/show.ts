import type { Lines } from "../notes/anchors.ts";
import { idOf, isCanvas, type Note, textsOf, titleOf, type Value } from "../notes/note.ts";
import { criteriaOf, type CriterionState, stateOrStanding } from "../scripture/criteria.ts";
import { backlinks, destinationOf } from "../scripture/links/links.ts";
import { brief } from "../scripture/phrases.ts";
import { relationsOf } from "../scripture/relations.ts";
import { supersededBy } from "../scripture/standing.ts";
import type { Scripture, TypedNote } from "../scripture/scripture.ts";
import { fitSections, type Section } from "./budget.ts";
import { withEmbeds } from "./embeds.ts";
import type { ShowPath } from "./problems.ts";
import { marked, type Trust, warnings } from "./trust.ts";

export interface Neighbour {
  readonly id: string;
  readonly path: string;
  readonly title: string;
  readonly type: string | null;
  /** A criterion's state, or another typed note's status. */
  readonly status?: string;
}

/** A note that a relation leads to or comes from. */
export interface Relative extends Neighbour {
  readonly property: string;
}

export interface Shown extends Neighbour, Trust {
  /** The section's heading, and the first line shown. */
  readonly heading: string | null;
  readonly line: number;
  /** Where it is, if this worktree does not have it yet: "in ada", "on branch ada". */
  readonly unmerged?: string;
  readonly supersededBy?: readonly string[];
  readonly properties: Readonly<Record<string, Value>>;
  /** Why a part of the note could not be read. */
  readonly faults: readonly string[];
  readonly text: string;
  readonly criteria?: readonly { id: string; title: string; state: CriterionState }[];
  readonly relations: { readonly outgoing: readonly Relative[]; readonly incoming: readonly Relative[] };
  readonly links: readonly Neighbour[];
  readonly backlinks: readonly Neighbour[];
}

function neighbour(scripture: Scripture, path: string): Neighbour {
  const [note, typed] = [scripture.noteAt(path), scripture.typedAt(path)];
  const status = typed && stateOrStanding(scripture, typed);
  const title = note ? titleOf(note) : idOf(path);
  return { id: idOf(path), path, title, type: typed?.type ?? null, ...(status && { status }) };
}

function relatives(scripture: Scripture, typed: TypedNote | undefined): Shown["relations"] {
  const relations = typed && relationsOf(scripture, typed);
  const side = (way: "outgoing" | "incoming"): Relative[] =>
    (relations?.[way] ?? []).flatMap(({ key, notes }) =>
      notes.map(({ path }) => ({ property: key, ...neighbour(scripture, path) })),
    );
  return { outgoing: side("outgoing"), incoming: side("incoming") };
}

/** A note, or some of its lines, with all that it is tied to. */
export function shownNote(scripture: Scripture, note: Note, lines?: Lines): Shown {
  const { path } = note;
  const typed = scripture.typedAt(path);
  const range = lines ?? { first: 1, last: Infinity };
  const successors = typed?.type === "decision" ? supersededBy(scripture, typed) : [];
  const linked = note.links
    .filter(({ line }) => line >= range.first && line <= range.last)
    .flatMap((link) => destinationOf(scripture, link, path) ?? []);
  return {
    ...neighbour(scripture, path),
    heading: note.headings.find(({ line }) => line === lines?.first)?.heading ?? null,
    line: range.first,
    ...(successors.length > 0 && { supersededBy: successors.map(({ id }) => id) }),
    properties: lines ? {} : note.frontmatter,
    faults: note.faults.map(({ line, message }) => `Line ${line}: ${message}`),
    text: isCanvas(path) ? "" : withEmbeds(scripture, note, range),
    ...(typed?.type === "arc" && {
      criteria: criteriaOf(scripture, typed).map(({ id, title, state }) => ({ id, title, state })),
    }),
    relations: relatives(scripture, typed),
    links: [...new Set(linked)].filter((to) => to !== path).map((to) => neighbour(scripture, to)),
    backlinks: backlinks(scripture, path).map((from) => neighbour(scripture, from.path)),
  };
}

const valueText = (value: Value): string =>
  [value].flat().every((item) => typeof item === "string")
    ? textsOf(value).join(", ")
    : JSON.stringify(value);

const named = ({ id, title, status }: Pick<Neighbour, "id" | "title" | "status">): string =>
  [id, status && `(${status})`, title !== id && brief(title, 80)].filter(Boolean).join(" ");

/** One line for each related note, the most important first. A note that a relation names is not listed again. */
function tieLines({ criteria = [], relations: { outgoing, incoming }, links, backlinks }: Shown) {
  const isCriterion = ({ type, property }: Relative) => type === "criterion" && property === "arc";
  const besides = (notes: readonly Neighbour[], listed: readonly Neighbour[]): Neighbour[] => {
    const paths = new Set(listed.map(({ path }) => path));
    return notes.filter(({ path }) => !paths.has(path));
  };
  return [
    ...criteria.map(({ state, ...one }) => `criterion: ${named({ ...one, status: state })}`),
    ...outgoing.map((one) => `${one.property} → ${named(one)}`),
    ...incoming.filter((one) => !isCriterion(one)).map((one) => `${one.property} ← ${named(one)}`),
    ...besides(backlinks, incoming).map((one) => `link ← ${named(one)}`),
    ...besides(links, outgoing).map((one) => `link → ${named(one)}`),
  ];
}

/** A budget keeps only whole lines, so long lines are wrapped when the text does not fit. */
function textSection({ id, text }: Shown, budget: number): Section {
  const wrapped = (line: string) => line.match(/.{1,300}(?:\s|$)|.{1,300}/gsu) ?? "";
  const lines = text ? text.split("\n") : [];
  const items = budget < Infinity ? lines.flatMap(wrapped) : lines;
  return { items, more: `nw-kb show "${id}#HEADING", or raise the budget`, weight: 4 };
}

/** The budget counts a closing line end. */
export function showText(shown: Shown, budget = Infinity, locate: ShowPath = (path) => path): string {
  const { path, line, title, type, status, supersededBy, properties, faults } = shown;
  const kind = [type, supersededBy ? `superseded by ${supersededBy.join(", ")}` : status].filter(Boolean);
  const head = [
    `${locate(path)}:${line}  ${kind.length > 0 ? `(${kind.join(", ")})  ` : ""}${brief(title)}`,
    ...(shown.unmerged ? [`Not merged: so far it is only ${shown.unmerged}.`] : []),
    ...faults.map((fault) => `! ${fault}`),
    ...warnings(shown, shown.text),
    ...Object.entries(properties)
      .filter(([key]) => !/^title$/i.test(key) && !(type && /^type$/i.test(key)))
      .map(([key, value]) => `${key}: ${valueText(value)}`.trimEnd()),
  ];
  const [more, ties] = ["raise the budget", tieLines(shown)];
  const within = (most: number): string =>
    fitSections(
      [
        { items: head, more, weight: 3 },
        textSection({ ...shown, text: marked(shown.text, shown) }, most),
        { items: ties, more },
      ],
      most,
      more,
    );
  const whole = within(Infinity);
  return whole.length < budget ? whole : within(budget);
}

/** For JSON, where the budget bounds the text. */
export function withinBudget(shown: Shown, budget = Infinity): Shown & { readonly truncated: boolean } {
  const truncated = shown.text.length > budget;
  return {
    ...shown,
    truncated,
    ...(truncated && { text: fitSections([textSection(shown, budget)], budget) }),
  };
}
