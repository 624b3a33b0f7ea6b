// A proposal as the text of a plan: one line for each source, with the reason and the doubts as comments.
import { stringify } from "yaml";
import { groupBy } from "../notes/group.ts";
import { idOf, sourceOf, textsOf } from "../notes/note.ts";
import { compare } from "../scripture/scripture.ts";
import { CHARTERS } from "./charters.ts";
import { type Choices, isGlob } from "./choices.ts";
import { arcOf, isSpan, isWhole, type NoteDraft, statusIn } from "./draft.ts";
import type { Proposal } from "./propose.ts";
import { countByType } from "./report.ts";

export interface PlanLine {
  readonly draft: NoteDraft;
  /** What it becomes, in the plan's words. */
  readonly choice: string;
}

function wordsFor(draft: NoteDraft): string {
  const { shape, type, properties } = draft;
  if (shape) return shape;
  if (!type || draft.outline) return properties?.history ? "history" : "note";
  return `${type} ${type === "ledger" ? textsOf(properties?.code).join(", ") : statusIn(draft)}`.trim();
}

/** A line for every draft, whether the plan shows it or not. */
export const planLines = ({ drafts, others }: Proposal): PlanLine[] => [
  ...drafts.map((draft) => ({ draft, choice: wordsFor(draft) })),
  ...others,
];

export const chartersOf = ({ drafts }: Proposal): Record<string, string> =>
  Object.fromEntries(
    CHARTERS.map((name) => [
      name,
      drafts.find(({ outline }) => outline && idOf(outline).toLowerCase() === name.toLowerCase())?.origin ??
        "",
    ]),
  );

export const PLAN_OPENING = "# The plan of an import.";

const HELP = `${PLAN_OPENING} Correct it, then carry it out: nw-kb import --plan FILE
# Each line says what a source or a piece becomes. A doubt is marked with ! below its line. You may write:
#   skip            leave it out                  note, history   one plain note, of the present or of the past
#   arc STATUS      planned, active or dropped    finished        an arc that ended long ago: its criteria are claimed
#   merge KEY       add it to another line        ledger GLOBS    or, with no globs, for the files that it cites
#   TYPE [STATUS]   any type of the schema        roadmap, journal, decisions, chapters, handoff   split it that way
# A key may be a glob: "docs/old/**": history. A line that you delete is carried out as it was proposed.
`;

/** On one line, in quotes only where YAML needs them. */
const scalar = (text: string): string =>
  text.includes("\n") ? JSON.stringify(text) : stringify(text, { lineWidth: 0 }).trim();
const list = (texts: readonly string[]): string =>
  stringify(texts, { lineWidth: 0, collectionStyle: "flow", flowCollectionPadding: false }).trim();
const comment = (text: string): string => text.replace(/\s+/g, " ");

function lineText({ draft, choice }: PlanLine, pieces: string): string[] {
  const reason = [draft.why ?? "it has no other shape", pieces].filter(Boolean).join("; ");
  return [
    `  ${scalar(draft.origin)}: ${scalar(choice)} # ${draft.isGuess ? "guess" : "sure"}: ${comment(reason)}`,
    ...(draft.remarks ?? []).map((remark) => `    # ! ${comment(remark)}`),
  ];
}

export function planText(proposal: Proposal, paths: readonly string[], choices: Choices): string {
  // Criteria, chunks, days and chapters follow their arc or their source, and their many lines would hide the ones that matter.
  const isShown = ({ draft, choice }: PlanLine): boolean =>
    Object.hasOwn(choices.sources, draft.origin) ||
    (draft.remarks ?? []).length > 0 ||
    /^(?:arc|decision|merge|question)\b/.test(choice) ||
    (isWhole(draft) && draft.type !== "chunk" && !draft.why?.startsWith("it belongs to"));
  const lines = planLines(proposal);
  const hidden = groupBy(
    proposal.drafts.filter((draft) => !isShown({ draft, choice: wordsFor(draft) })),
    (draft) => arcOf(draft) ?? sourceOf(draft.origin),
  );
  const startOf = ({ draft }: PlanLine): number => draft.parts.find(isSpan)?.start ?? 0;
  const isFolder = ({ draft }: PlanLine): number => Number(draft.origin.endsWith("/"));
  const shown = lines
    .filter(isShown)
    .sort(
      (a, b) =>
        isFolder(a) - isFolder(b) ||
        compare(sourceOf(a.draft.origin), sourceOf(b.draft.origin)) ||
        Number(isWhole(b.draft)) - Number(isWhole(a.draft)) ||
        startOf(a) - startOf(b),
    );
  const piecesOf = ({ draft }: PlanLine): string =>
    hidden.has(draft.origin) ? `with ${countByType(hidden.get(draft.origin) ?? [])}` : "";
  return [
    HELP,
    `paths: ${list(paths)}`,
    `exclude: ${list(choices.exclude)}`,
    "",
    "# The key of the arc or document that is being worked on now, or a list. No other new arc is then active.",
    "current:",
    "",
    "charters:",
    ...Object.entries(chartersOf(proposal)).map(
      ([name, source]) => `  ${name}:${source && ` ${scalar(source)}`}`,
    ),
    "",
    "sources:",
    ...Object.entries(choices.sources).flatMap(([key, choice]) =>
      isGlob(key) ? `  ${scalar(key)}: ${scalar(choice)}` : [],
    ),
    ...shown.flatMap((line) => lineText(line, piecesOf(line))),
    "",
  ].join("\n");
}
