import { groupBy } from "../notes/group.ts";
import { idOf, originOf, sourceOf } from "../notes/note.ts";
import { problemLine, type ShowPath } from "../reports/problems.ts";
import type { Problem } from "../rules/rule.ts";
import { count, some } from "../scripture/phrases.ts";
import type { Scripture } from "../scripture/scripture.ts";
import { isSpan } from "./draft.ts";
import type { Skipped } from "./files.ts";
import type { ImportAction } from "./plan.ts";
import { isInstructions, memoryFolderOf } from "./shapes/instructions.ts";

interface Imported {
  readonly id: string;
  readonly path: string;
  readonly type?: string;
  readonly source: string;
  readonly action: ImportAction["action"];
  readonly remarks: readonly string[];
}

/** What an import did. A `source` is from the repository's root, a `path` from the vault's. */
export interface ImportResult {
  readonly notes: readonly Imported[];
  readonly attachments: readonly { readonly source: string; readonly path: string }[];
  readonly skipped: readonly Skipped[];
  /** Characters of each split instruction file: all of it, and only its opening with a line for each note. */
  readonly context: readonly { readonly source: string; readonly before: number; readonly after: number }[];
  readonly problems: readonly Problem[];
}

/** An instruction file counts by itself, and a memory folder as one. */
function contextOf(steps: readonly ImportAction[]): ImportResult["context"] {
  const loaded = steps.filter(({ draft }) => isInstructions(draft.document.source));
  const groups = groupBy(
    loaded,
    ({ draft: { document } }) => memoryFolderOf(document.source) ?? document.source,
  );
  return [...groups].flatMap(([source, own]) => {
    const wholes = own.map(({ draft }) => draft).filter(({ origin, document }) => origin === document.source);
    const opening = wholes
      .filter(({ origin }) => origin === source)
      .flatMap(({ parts }) => parts.filter(isSpan));
    const listed = own.filter(({ draft }) => draft.origin !== source);
    const before = wholes.reduce((sum, { document }) => sum + document.text.length, 0);
    const after =
      opening.reduce((sum, { start, end }) => sum + end - start, 0) +
      listed.map(({ path }) => `- [[${idOf(path)}]]`).join("").length;
    return listed.length > 0 && after < before ? { source, before, after } : [];
  });
}

export function outcomeOf(
  scripture: Scripture,
  steps: readonly ImportAction[],
  problems: readonly Problem[],
  skipped: readonly Skipped[],
): ImportResult {
  const notes = steps.map(({ draft, path, action, text, asides }): Imported => {
    const remarks = [
      ...((text !== undefined && draft.remarks) || []),
      ...asides.flatMap((aside) => ("remark" in aside ? aside.remark : [])),
    ];
    return {
      id: idOf(path),
      path,
      type: draft.type,
      source: draft.document.source,
      action,
      remarks: [...new Set(remarks)],
    };
  });
  const sources = new Set(notes.map(({ source }) => source));
  const paths = new Set(notes.map(({ path }) => path));
  const orphans = scripture.notes.flatMap((note): Imported[] => {
    const { path } = note;
    const source = sourceOf(originOf(note) ?? "");
    if (!sources.has(source) || paths.has(path) || scripture.typedAt(path)?.type === "handoff") return [];
    const remarks = ["is no longer in its source under these words"];
    return [
      { id: idOf(path), path, type: scripture.typedAt(path)?.type, source, action: "unchanged", remarks },
    ];
  });
  const copies = new Map(
    steps.flatMap(({ asides }) => asides.flatMap((one) => ("to" in one ? [[one.copy, one.to]] : []))),
  );
  return {
    notes: [...notes, ...orphans],
    attachments: [...copies]
      .map(([source, path]) => ({ source, path }))
      .filter(({ path }) => !scripture.files.includes(path)),
    skipped: skipped.filter(({ source }) => !copies.has(source)),
    context: contextOf(steps),
    problems,
  };
}

/** "2 arcs, 5 criteria, 1 note" */
const tally = (notes: readonly Imported[]): string =>
  [...groupBy(notes, ({ type }) => type ?? "note")]
    .map(([type, { length }]) => count(length, type, type === "criterion" ? "criteria" : undefined))
    .join(", ");

function sourceLines(notes: readonly Imported[], name: string, show: ShowPath): string[] {
  const written = notes.filter(({ action }) => action === "created" || action === "updated");
  const [only] = notes;
  const listed = notes.filter(
    (note) => note.remarks.length > 0 || (notes.length > 1 && written.includes(note)),
  );
  const head = notes.length === 1 && only ? show(only.path) : tally(written) || "nothing new";
  if (written.length + listed.length === 0) return [];
  const state = ({ action }: Imported): string => (action === "updated" ? " (updated)" : "");
  return [
    `${name} → ${head}${notes.length === 1 && only ? state(only) : ""}`,
    ...listed.flatMap((note) => [
      ...(notes.length > 1 ? [`  ${show(note.path)}${state(note)}`] : []),
      ...note.remarks.map((remark) => `    ! ${remark}`),
    ]),
  ];
}

export function outcomeText(
  outcome: ImportResult,
  dryRun: boolean,
  show: ShowPath,
  showSource: ShowPath,
): string {
  const { notes, attachments, skipped, context, problems } = outcome;
  const that = (action: ImportAction["action"]): Imported[] => notes.filter((note) => note.action === action);
  const number = (amount: number): string => amount.toLocaleString("en");
  const summary = [
    `${dryRun ? "Would create" : "Created"} ${tally(that("created")) || "nothing"}`,
    that("updated").length > 0 && `${dryRun ? "would update" : "updated"} ${tally(that("updated"))}`,
    that("unchanged").length > 0 && `${that("unchanged").length} imported before`,
    that("kept").length > 0 && `${that("kept").length} could not follow the source`,
    skipped.length > 0 && `skipped ${count(skipped.length, "file")}`,
  ];
  return [
    ...[...groupBy(notes, ({ source }) => source)].flatMap(([source, own]) =>
      sourceLines(own, showSource(source), show),
    ),
    ...attachments.map(({ source, path }) => `${showSource(source)} → ${show(path)}`),
    ...[...groupBy(skipped, ({ reason }) => reason)].map(
      ([reason, files]) =>
        `Skipped ${some(
          files.map(({ source }) => showSource(source)),
          files[0]?.failed ? Infinity : 5,
        )}: ${reason}`,
    ),
    ...context.map(
      ({ source, before, after }) =>
        `Start-up context: ${showSource(source)} can shrink from ${number(before)} characters to ${number(after)}, ${Math.floor(100 - (100 * after) / before)}% smaller, if it only lists its notes.`,
    ),
    ...problems.map((problem) => problemLine(problem, show)),
    `${summary.filter(Boolean).join("; ")}.${dryRun ? " Nothing was written." : ""}`,
  ].join("\n");
}
