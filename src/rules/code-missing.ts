import { ownedSymbols, partsOf } from "../scripture/citations.ts";
import { globBase, hasMatch, isExclusion } from "../scripture/globs.ts";
import { keysOfKind, lineOf, statusOf, valuesOf, withStatus } from "../scripture/properties.ts";
import { type NoteFinder, related } from "../scripture/relations.ts";
import type { TypedNote } from "../scripture/scripture.ts";
import { nearestNames } from "../scripture/suggest.ts";
import { falseCitationsIn } from "./judging/citations.ts";
import { eachTypedNote } from "./judging/narrowing.ts";
import { ledger } from "./examples.ts";
import type { Change, Complaint, Rule } from "./rule.ts";

type Notes = NoteFinder & { ofType(type: "arc" | "chunk" | "criterion"): readonly TypedNote[] };

const isUnfinished = withStatus("planned", "active");

/** Whether an arc has yet to write what a glob names: a criterion's own arc, or one that works on the ledger. */
function isAhead(notes: Notes, note: TypedNote, glob: string): boolean {
  const isOfOpenArc = (part: TypedNote): boolean => related(notes, part, "arc").some(isUnfinished);
  const isUnproven = (criterion: TypedNote): boolean =>
    statusOf(criterion) !== "met" && isOfOpenArc(criterion);
  if (note.type === "criterion")
    return isUnproven(note) || related(notes, note, "arc").some(withStatus("planned", "dropped"));
  const worksOnIt = (work: TypedNote): boolean =>
    related(notes, work, "ledgers").some(({ id }) => id === note.id);
  const coversIt = (criterion: TypedNote): boolean =>
    valuesOf(criterion, "covers").some((covered) => globBase(covered).startsWith(globBase(glob) || glob));
  return (
    notes.ofType("arc").some((arc) => isUnfinished(arc) && worksOnIt(arc)) ||
    notes
      .ofType("chunk")
      .some((chunk) => statusOf(chunk) !== "done" && worksOnIt(chunk) && isOfOpenArc(chunk)) ||
    notes.ofType("criterion").some((criterion) => coversIt(criterion) && isUnproven(criterion))
  );
}

function* missing(note: TypedNote, isMissing: (glob: string) => boolean): Iterable<Complaint> {
  for (const key of keysOfKind(note.schema, "globs")) {
    for (const glob of valuesOf(note, key)) {
      if (isExclusion(glob) || !isMissing(glob)) continue;
      const message = `\`${key}\` has ${glob}, which matches no file. Globs start at the repository's root.`;
      yield { path: note.path, line: lineOf(note, key), message, key: glob };
    }
  }
}

/** The symbols in a ledger's `code` that their file does not have. One that it once had is `citation-broken`. */
async function* unknownSymbols(change: Change): AsyncIterable<Complaint> {
  const { after, mode, touched, code } = change;
  for (const ledger of after.ofType("ledger")) {
    if (mode !== "whole" && !touched.has(after.prefix + ledger.path)) continue;
    for (const { text, line, path = "", name = "" } of ownedSymbols(ledger)) {
      const word = partsOf(name).at(-1) ?? name;
      if (!code || !(await code.lacks(path, word)) || isAhead(after, ledger, path)) continue;
      const broken = await falseCitationsIn(change);
      if (broken.some((one) => one.path === ledger.path && one.text === text)) continue;
      const [near] = nearestNames(word, await code.symbolsIn(path));
      const advice = near ? `Did you mean \`${near}\`?` : "Correct it, or name the whole file.";
      const message = `\`code\` has ${text}, but that file has no \`${word}\`. ${advice}`;
      yield { path: ledger.path, line, message, key: text };
    }
  }
}

export const codeMissing: Rule = {
  name: "code-missing",
  level: "warn",
  summary:
    "A glob in a property such as `code` or `covers` matches no file, or a ledger's `FILE#SYMBOL` names a symbol that is not in the file. The rule is silent on code that a planned or active arc has yet to write. That is the code of its unmet criteria, and of the ledgers that it or its chunks list.",
  example: {
    before: { "src/auth/lock.ts": "const tries = 5;\n" },
    wrong: { "ledger-auth.md": ledger("auth/**") },
    right: { "ledger-auth.md": ledger("src/auth/**") },
  },
  checks: [
    eachTypedNote(["paths", "files", "properties"], (note, view) =>
      missing(note, (glob) => view.hasMatch(glob) === false && !isAhead(view, note, glob)),
    ),
  ],
  async *change(change) {
    yield* unknownSymbols(change);
    const { before, after, touched } = change;
    // Code that a change takes away was written already, whatever an arc has left to do.
    const [old, now] = [before?.tree, after.tree];
    const deleted = [...touched].filter((path) => old?.blob(path) && !now?.blob(path)).sort();
    if (!now || deleted.length === 0) return;
    for (const note of after.typed())
      yield* missing(
        note,
        (glob) => hasMatch(deleted, glob) && !hasMatch(now.paths(), glob) && isAhead(after, note, glob),
      );
  },
};
