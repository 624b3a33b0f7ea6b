import { git } from "../git/git.ts";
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
  const lines = diffs
    .join("\n")
    .split("\n")
    .map((line) => line.slice(0, 200));
  const rest =
    lines.length > MOST_LINES ? [`… and more: git diff ${eased.commit} -- ${paths.join(" ")}`] : [];
  return { ...flag, diff: [...lines.slice(0, MOST_LINES), ...rest].join("\n") };
}
