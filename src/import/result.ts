import { groupBy, sumOf } from "../notes/group.ts";
import { idOf, originOf, sourceOf } from "../notes/note.ts";
import type { Problem } from "../rules/rule.ts";
import type { Scripture } from "../scripture/scripture.ts";
import { isSpan, isWhole, mergedInto } from "./draft.ts";
import type { Skipped } from "./files.ts";
import { copiesOf, type ImportAction } from "./actions.ts";
import type { Proposal } from "./propose.ts";
import type { Provisional } from "./provisional.ts";
import { isInstructions, memoryFolderOf } from "./shapes/instructions.ts";

export interface Imported {
  readonly id: string;
  readonly path: string;
  readonly type?: string;
  readonly source: string;
  readonly action: ImportAction["action"];
  /** The reason, where its type or its status is only a guess. */
  readonly guess?: string;
  readonly remarks: readonly string[];
}

/** What an import did. A `source` is from the repository's root, a `path` from the vault's. */
export interface ImportResult {
  readonly notes: readonly Imported[];
  readonly attachments: readonly { readonly source: string; readonly path: string }[];
  readonly skipped: readonly Skipped[];
  /** The paths of notes that an earlier import made, and this one takes back. */
  readonly removed: readonly string[];
  /** Characters of each split instruction file: all of it, and only its opening with a line for each note. */
  readonly context: readonly { readonly source: string; readonly before: number; readonly after: number }[];
  readonly problems: readonly Problem[];
}

/** An instruction file counts by itself, and a memory folder as one. */
function contextSavings(actions: readonly ImportAction[]): ImportResult["context"] {
  const loaded = actions.filter(({ draft }) => isInstructions(draft.document.source));
  const groups = groupBy(
    loaded,
    ({ draft: { document } }) => memoryFolderOf(document.source) ?? document.source,
  );
  return [...groups].flatMap(([source, own]) => {
    const wholes = own.map(({ draft }) => draft).filter(isWhole);
    const opening = wholes
      .filter(({ origin }) => origin === source)
      .flatMap(({ parts }) => parts.filter(isSpan));
    const listed = own.filter(({ draft }) => draft.origin !== source);
    const before = sumOf(wholes, ({ document }) => document.text.length);
    const after =
      sumOf(opening, ({ start, end }) => end - start) +
      listed.map(({ path }) => `- [[${idOf(path)}]]`).join("").length;
    return listed.length > 0 && after < before ? { source, before, after } : [];
  });
}

interface ImportRun extends Pick<Proposal, "others" | "skipped"> {
  readonly actions: readonly ImportAction[];
  readonly problems: readonly Problem[];
  readonly removed: readonly Provisional[];
}

export function resultOf(
  scripture: Scripture,
  { actions, problems, removed, others, skipped }: ImportRun,
): ImportResult {
  const isGuessed = new Map(others.map(({ draft }) => [draft.origin, draft.isGuess]));
  const notes = actions.map(({ draft, path, action, text, followUps }): Imported => {
    const remarks = [
      ...((text !== undefined && draft.remarks) || []),
      ...mergedInto(draft).flatMap(({ origin }) =>
        text !== undefined && isGuessed.get(origin) ? `seems to be the same phase as ${origin}: merged` : [],
      ),
      ...followUps.flatMap((one) => ("remark" in one ? one.remark : [])),
    ];
    return {
      id: idOf(path),
      path,
      type: draft.type,
      source: draft.document.source,
      action,
      guess: action === "created" && draft.isGuess ? draft.why : undefined,
      remarks: [...new Set(remarks)],
    };
  });
  const sources = new Set(
    [...notes, ...others.map(({ draft }) => draft.document)].map(({ source }) => source),
  );
  const paths = new Set(notes.map(({ path }) => path));
  const orphans = scripture.notes.flatMap((note): Imported[] => {
    const { path } = note;
    const source = sourceOf(originOf(note) ?? "");
    if (!sources.has(source) || paths.has(path) || scripture.typedAt(path)?.type === "handoff") return [];
    const isLeftOut = isGuessed.has(originOf(note) ?? "");
    const remarks = [
      isLeftOut
        ? "stays as it is, since it was committed or edited"
        : "is no longer in its source under these words",
    ];
    return [
      { id: idOf(path), path, type: scripture.typedAt(path)?.type, source, action: "unchanged", remarks },
    ];
  });
  const copies = copiesOf(actions);
  return {
    notes: [...notes, ...orphans],
    attachments: [...copies]
      .map(([source, path]) => ({ source, path }))
      .filter(({ path }) => !scripture.files.includes(path)),
    skipped: [
      ...skipped.filter(
        ({ source }) => !copies.has(source) && !(sources.has(source) && source.endsWith(".yml")),
      ),
      ...others.flatMap(({ draft: { origin, why = "" }, choice }) =>
        choice === "skip" && !origin.endsWith("/") ? { source: origin, reason: why } : [],
      ),
    ],
    removed: removed.map(({ path }) => path),
    context: contextSavings(actions),
    problems,
  };
}
