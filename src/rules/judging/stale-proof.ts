import { coveredFiles, isCoveredBy } from "../../scripture/proof.ts";
import type { TypedNote } from "../../scripture/scripture.ts";
import { shellWord, some } from "../../scripture/phrases.ts";
import type { Change } from "../rule.ts";

/** Why a criterion's proof does not fit the code, naming the files where they are known, and what to do. */
export function explainStale(
  { after, unstaged = new Set(), touched, changedSinceProof }: Change,
  criterion: TypedNote,
): string {
  const verify = `nw-kb verify ${shellWord(criterion.id)}`;
  const covered = (paths: Iterable<string>): string[] => [...paths].filter(isCoveredBy(after, criterion));
  const known = changedSinceProof?.(criterion, after);
  const loose = covered(unstaged);
  if (loose.length === 0 && coveredFiles(after, criterion).length === 0)
    return "`covers` matches no file. Correct it, then run: " + verify;
  const differing = (known ?? covered(touched)).filter((path) => !loose.includes(path));
  const changed = `${known ? "Changed since it ran" : "Covered and changed"}: ${some(differing, 8)}. `;
  const advice =
    loose.length > 0 ? `Covered but not staged: ${some(loose, 8)}. Stage them, or stash them and run` : "Run";
  return `${differing.length > 0 ? changed : ""}${advice}: ${verify}`;
}
