import { Refusal } from "../errors.ts";
import type { Note } from "../notes/note.ts";
import { readFacts } from "../notes/read.ts";
import { judge } from "../rules/judging/judge.ts";
import type { Change, Problem } from "../rules/rule.ts";
import { withNotes } from "../scripture/scripture.ts";
import type { Workspace } from "./workspace.ts";

/** Reads notes as the vault does. */
export const readerOf =
  ({ parser }: Workspace) =>
  (path: string, text: string): Note => ({ path, ...readFacts(path, text, parser) });

/** The problems that writing these notes would add to those that the next commit has already. */
export async function problemsOfWriting(
  workspace: Workspace,
  writes: readonly { readonly note: Note; readonly text: string }[],
): Promise<Problem[]> {
  const texts = new Map(writes.map(({ note, text }) => [note.path, text]));
  const pending = await workspace.pending();
  // Before the vault's first commit there is no HEAD to compare with, so the edit is judged by itself.
  const change: Change = { ...pending, before: pending.before ?? pending.after, mode: "commit" };
  const touched = new Set([
    ...change.touched,
    ...[...texts.keys()].map((path) => change.after.prefix + path),
  ]);
  const after = withNotes(
    change.after,
    writes.map(({ note }) => note),
    texts,
  );
  return judge({ ...change, after, touched, parents: [change] });
}

export class GateRefusal extends Refusal {
  constructor(readonly problems: readonly Problem[]) {
    const lines = problems.map(({ rule, message }) => `  ${rule}: ${message}`);
    super(["Nothing was written, because the gate would refuse it.", ...lines].join("\n"));
  }
}

/** What a write did, and what the gate will say of it. */
export interface WriteResult {
  readonly id: string;
  readonly path: string;
  readonly problems: readonly Problem[];
}
