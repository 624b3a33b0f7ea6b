import { groupBy } from "../notes/group.ts";
import { problemLine, type ShowPath } from "../reports/problems.ts";
import { count, some } from "../scripture/phrases.ts";
import { type ImportAction, isWritten } from "./actions.ts";
import type { Imported, ImportResult } from "./result.ts";

/** "2 arcs, 5 criteria, 1 note" */
export const countByType = (notes: readonly { readonly type?: string }[]): string =>
  [...groupBy(notes, ({ type }) => type ?? "note")]
    .map(([type, { length }]) => count(length, type, type === "criterion" ? "criteria" : undefined))
    .join(", ");

function sourceLines(notes: readonly Imported[], name: string, show: ShowPath): string[] {
  const written = notes.filter(isWritten);
  const [only] = notes;
  const listed = notes.filter(
    (note) => note.remarks.length > 0 || (notes.length > 1 && written.includes(note)),
  );
  const head = notes.length === 1 && only ? show(only.path) : countByType(written) || "nothing new";
  if (written.length + listed.length === 0) return [];
  const state = ({ action, guess, remarks }: Imported): string =>
    action === "updated" ? " (updated)" : guess && remarks.length === 0 ? ` (a guess: ${guess})` : "";
  return [
    `${name} → ${head}${notes.length === 1 && only ? state(only) : ""}`,
    ...listed.flatMap((note) => [
      ...(notes.length > 1 ? [`  ${show(note.path)}${state(note)}`] : []),
      ...note.remarks.map((remark) => `    ! ${remark}`),
    ]),
  ];
}

export function resultText(
  result: ImportResult,
  { dryRun, plan }: { readonly dryRun?: boolean; readonly plan?: string },
  show: ShowPath,
  showSource: ShowPath,
): string {
  const { notes, attachments, skipped, context, problems } = result;
  const that = (action: ImportAction["action"]): Imported[] => notes.filter((note) => note.action === action);
  const number = (amount: number): string => amount.toLocaleString("en");
  const counts = [
    `${dryRun ? "Would create" : "Created"} ${countByType(that("created")) || "nothing"}`,
    that("updated").length > 0 && `${dryRun ? "would update" : "updated"} ${countByType(that("updated"))}`,
    result.removed.length > 0 &&
      `${dryRun ? "would take" : "took"} back ${count(result.removed.length, "note")}`,
    that("unchanged").length > 0 && `${that("unchanged").length} imported before`,
    that("kept").length > 0 && `${that("kept").length} could not follow the source`,
    skipped.length > 0 && `skipped ${count(skipped.length, "file")}`,
  ];
  const summary = `${counts.filter(Boolean).join("; ")}.`;
  if (plan) {
    const hasDoubts = notes.some(({ remarks }) => remarks.length > 0);
    const advice = `Wrote the plan to ${plan}${hasDoubts ? ", with its doubts marked !" : ""}. Correct it, then: nw-kb import --plan ${plan}`;
    const failures = skipped
      .filter(({ failed }) => failed)
      .map(({ source, reason }) => `Skipped ${showSource(source)}: ${reason}`);
    return [...failures, summary, advice].join("\n");
  }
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
    dryRun ? `${summary} Nothing was written.` : summary,
  ].join("\n");
}
