import type { Commit, GrowthKind } from "../reports/review/model.ts";
import { git } from "../git/git.ts";
import { isSetUp } from "../scripture/ledgers.ts";
import type { GitPlace } from "../workspace/place.ts";

export const NO_GROWTH: Commit["growth"] = { code: 0, tests: 0, docs: 0 };

const GENERATED = /[.-]lock(\.json|\.yaml)?$|(^|\/)(go\.sum$|\.obsidian\/)|\.(min\.js|map|snap)$/;
const TEST_WORD = /(^|[/._-])(tests?|specs?|e2e|testdata|fixtures)[/._-]/i;

function kindOf(path: string, prefix: string): GrowthKind | undefined {
  // Journals are not counted, since they grow whether or not the project does.
  if (
    GENERATED.test(path) ||
    isSetUp(path, prefix) ||
    ["journal/", "handoffs/"].some((folder) => path.startsWith(prefix + folder))
  )
    return undefined;
  if ((prefix && path.startsWith(prefix)) || /\.(mdx?|markdown|rst|adoc)$|^docs?\//i.test(path))
    return "docs";
  return TEST_WORD.test(path) || /[a-z]Tests?\.\w+$/.test(path) ? "tests" : "code";
}

/** Lines added less lines removed, by commit. A merge has none of its own. */
export async function readGrowth(
  { repo, prefix }: GitPlace,
  ids: readonly string[],
): Promise<Map<string, Commit["growth"]>> {
  const flags = ["--no-walk", "--stdin", "--no-merges", "--root", "--no-relative"];
  const diff = ["--numstat", "-z", "--no-renames", "--no-textconv", "--format=%x00%x01%H"];
  const output = await git(repo.root, ["log", ...flags, ...diff], { input: `${ids.join("\n")}\n` });
  return new Map(
    output.split("\0\x01").map((record) => {
      const growth = { ...NO_GROWTH };
      for (const [, added, removed, path = ""] of record.matchAll(/[\0\n](\d+)\t(\d+)\t([^\0]+)/g)) {
        const kind = kindOf(path, prefix);
        if (kind) growth[kind] += Number(added) - Number(removed);
      }
      return [/^\w*/.exec(record)?.[0] ?? "", growth];
    }),
  );
}
