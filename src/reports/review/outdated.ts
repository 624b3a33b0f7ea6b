import { idOf, titleOf } from "../../notes/note.ts";
import type { FalseCitation } from "../../scripture/citations.ts";
import type { Drifts } from "../../scripture/ledgers.ts";
import type { Scripture } from "../../scripture/scripture.ts";
import { type Trust, warnings } from "../trust.ts";
import type { Commit, OutdatedNote } from "./model.ts";
import { refOf } from "./refs.ts";

/** What the code says against the notes today. */
export interface CodeVerdict {
  readonly drifts: Drifts;
  readonly falseCitations: readonly FalseCitation[];
}

/** How far a note can be trusted, whenever the code left it behind. */
export function trustOf({ drifts, falseCitations }: CodeVerdict, path: string): Trust {
  const own = falseCitations.filter((found) => found.path === path);
  return { stale: drifts[path], falseCitations: own.length > 0 ? own : undefined };
}

/** The notes that the period's commits, or work that is not committed yet, left stale or false. */
export function outdatedNotes(
  scripture: Scripture,
  code: CodeVerdict,
  commits: readonly Commit[],
): OutdatedNote[] {
  const inPeriod = new Set(commits.map(({ commit }) => commit));
  const broken = code.falseCitations.filter(({ commit }) => commit === undefined || inPeriod.has(commit));
  const stale = Object.keys(code.drifts).filter((path) => inPeriod.has(code.drifts[path]?.latest ?? ""));
  return [...new Set([...broken.map(({ path }) => path), ...stale])].flatMap((path) => {
    const [note, typed] = [scripture.noteAt(path), scripture.typedAt(path)];
    if (!note) return [];
    const trust = {
      stale: stale.includes(path) ? code.drifts[path] : undefined,
      falseCitations: broken.filter((found) => found.path === path),
    };
    return {
      note: typed ? refOf(typed) : { id: idOf(path), type: "note", title: titleOf(note), path },
      details: warnings(trust).map((line) => line.replace(/^! /, "")),
      ...trust,
    };
  });
}
