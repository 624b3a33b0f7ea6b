// How the checks of a criterion changed, as git prints it.
import { git } from "../git/git.ts";
import { remembered } from "../notes/remember.ts";
import { readerOf } from "../operations/trial.ts";
import type { Workspace } from "../operations/workspace.ts";
import { findStart } from "../proofs/arc-history.ts";
import type { NoteDetails, NoteRef, Review } from "../reports/review/model.ts";
import { notesIn } from "../reports/review/refs.ts";
import { inGit, placeOf } from "../workspace/place.ts";
import type { UnattributedFlag } from "../reports/review/flags.ts";
import type { CodeTree } from "../scripture/scripture.ts";
import { readEased } from "../scripture/verdict.ts";

const MOST_LINES = 120;
const DIFF = ["--literal-pathspecs", "diff", "--no-color", "--no-ext-diff", "--no-textconv", "-U2"];

async function diffOf(root: string, commit: string, path: string, blob: string | undefined): Promise<string> {
  if (!blob) return `${path} was deleted.`;
  const output = await git(root, [...DIFF, `${commit}:${path}`, blob, "--"])
    .catch(() =>
      git(root, ["cat-file", "blob", blob]).then((text) => `\n@@ new @@\n${text.replace(/^(?=.)/gm, "+")}`),
    )
    // Git has no blob of what is not yet committed.
    .catch(() => git(root, [...DIFF, commit, "--", path]))
    .catch(() => "");
  const start = output.indexOf("\n@@");
  return start < 0 ? `${path}: git cannot show its earlier form here.` : path + output.slice(start).trimEnd();
}

function shortened(diff: string, command: string): string {
  const lines = diff.split("\n").map((line) => line.slice(0, 200));
  const rest = lines.length > MOST_LINES ? [`… and more: ${command}`] : [];
  return [...lines.slice(0, MOST_LINES), ...rest].join("\n");
}

/** An `eased` flag with the diff of the checks that it names, from their earlier form to the one in `tree`. */
export async function withEasedDiff(
  root: string,
  tree: CodeTree | undefined,
  flag: UnattributedFlag,
): Promise<UnattributedFlag> {
  const eased = flag.kind === "eased" && readEased({ kind: "eased", text: flag.details[0] ?? "" });
  if (!eased) return flag;
  const paths = eased.files.replace(/ and \d+ more$/, "").split(", ");
  const diffs = await Promise.all(paths.map((path) => diffOf(root, eased.commit, path, tree?.blob(path))));
  return { ...flag, diff: shortened(diffs.join("\n"), `git diff ${eased.commit} -- ${paths.join(" ")}`) };
}

/**
 * Makes a function that gives each criterion of a review the diff of its checks since its arc started. A diff is
 * kept for as long as the function is, until the criterion is verified again or a worktree commits.
 */
export function checkDiffer(): (workspace: Workspace, review: Review) => Promise<Review> {
  let known = new Map<string, Promise<string | undefined>>();
  return async (workspace, review) => {
    const [scripture, read] = [await workspace.scripture(), readerOf(workspace)];
    const startsIn = remembered((vault) =>
      remembered(async (arcPath) => {
        const place = placeOf(vault);
        if (!inGit(place)) return undefined;
        const start = await findStart(place.repo, "HEAD", place.prefix + arcPath, scripture, read);
        if (start.isCutOff) return undefined;
        // An arc that was active in the first commit started from the empty tree.
        const { root } = place.repo;
        return {
          root,
          from: start.commit ?? (await git(root, ["hash-object", "-t", "tree", "--stdin"])).trim(),
        };
      }),
    );
    async function diffFor(
      { vault }: NoteRef,
      { relations, proof }: NoteDetails,
    ): Promise<string | undefined> {
      const arc = relations.find(({ key }) => key === "arc")?.notes[0];
      const start = vault && arc && (await startsIn(vault)(arc.path));
      if (!start) return undefined;
      const paths = proof?.changes.flatMap((line) => /^(.*) \([^()]*\)$/.exec(line)?.[1] ?? []) ?? [];
      const closing = review.closed.findLast(({ note }) => note.id === arc.id)?.commit;
      const range = [start.from, ...(closing ? [closing] : []), "--", ...paths];
      const output = await git(start.root, [...DIFF, "--no-prefix", ...range]);
      const diff = output.replace(/^diff --git (.*) \1\n(?:(?!@@|diff ).*\n)*/gm, "$1\n").trimEnd();
      return diff ? shortened(diff, `git diff ${range.join(" ")}`) : undefined;
    }
    const [details, earlier] = [{ ...review.details }, known];
    known = new Map();
    for (const note of notesIn(review).values()) {
      const own = Object.hasOwn(details, note.id) ? details[note.id] : undefined;
      if (!own?.proof?.changes.length) continue;
      const key = JSON.stringify([note, own, review.tips]);
      // The list of changed checks is shown in any case, also where git has lost the start.
      const diff = earlier.get(key) ?? diffFor(note, own).catch(() => undefined);
      known.set(key, diff);
      details[note.id] = { ...own, diff: await diff };
    }
    return { ...review, details };
  };
}
