// The lines of work that have no worktree here: unmerged branches, and the notes that other machines have not pushed.
import { livingBranches, type UnmergedBranch, unmergedAmong } from "../../git/branches.ts";
import { readNamedFiles } from "../../git/filters.ts";
import { headHistory } from "../../git/history.ts";
import type { Config } from "../../scripture/config/config.ts";
import { cached, openCache } from "../cache.ts";
import { crewPlaceOf } from "../crew-place.ts";
import type { GitPlace } from "../place.ts";
import { actsOf, withActs } from "../remote/acts.ts";
import { otherMachines, readCopy } from "../remote/copy.ts";
import type { BranchLine } from "./lines.ts";
import { findMainBranch } from "./main-branch.ts";

type Listed = UnmergedBranch & { readonly isMain: boolean };

/** The branches with work that HEAD lacks and that has not landed, and the main branch wherever it is ahead of HEAD. */
export async function unmergedBranches(place: GitPlace, config: Config): Promise<Listed[]> {
  const { repo } = place;
  const [{ head, overrides }, main] = await Promise.all([
    headHistory(repo),
    findMainBranch(place, config).then((found) => found?.name),
  ]);
  if (!head) return [];
  const branches = await livingBranches(repo.root, main);
  const found = await cached(
    openCache<UnmergedBranch[]>(place, "branches", [head, main, branches, overrides]),
    () => unmergedAmong(repo.root, head, main, branches),
  );
  return found.map((one) => ({ ...one, isMain: one.branch === main }));
}

/** As `unmergedBranches`, with other machines' drafts, and with the architect's acts that are still on their way. */
export async function branchLines(place: GitPlace, config: Config): Promise<BranchLine[]> {
  const { repo, prefix } = place;
  const [branches, crewPlace] = await Promise.all([unmergedBranches(place, config), crewPlaceOf(place)]);
  const inVault = (paths: readonly string[]): Set<string> =>
    new Set(paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length)));
  const lines: BranchLine[] = branches.map((one) => ({ ...one, touched: inVault(one.files) }));
  if (!crewPlace.remote) return lines;

  for (const { host, drafts } of otherMachines(crewPlace)) {
    for (const { name, branch, base, at, notes } of drafts) {
      const texts = new Map(notes.map(({ path, text }) => [path, text]));
      const time = Math.min(at, Date.now());
      lines.push({
        name: `${name} on ${host}`,
        branch,
        tip: base,
        time,
        touched: inVault([...texts.keys()]),
        texts,
        isDraft: true,
      });
    }
  }
  const acts = actsOf(crewPlace);
  const paths = acts.map(({ path }) => path);
  const time = readCopy(crewPlace)?.at ?? 0;
  // A note may have been merged before its answer came.
  if (acts.length > 0)
    lines.push({ name: crewPlace.remote, tip: "HEAD", time, touched: inVault(paths), isDraft: true });
  const actedOn = ({ touched }: BranchLine): string[] =>
    [...inVault(paths)].filter((path) => touched.has(path)).map((path) => prefix + path);
  const objects = lines.flatMap((line) => actedOn(line).map((path) => `${line.tip}:${path}`));
  const blobs = await readNamedFiles(repo, objects);
  return lines.map((line) => {
    const texts = new Map(line.texts);
    for (const path of actedOn(line)) {
      const text = texts.get(path) ?? blobs.get(`${line.tip}:${path}`)?.toString();
      const own = acts.filter((act) => act.path === path);
      if (text) texts.set(path, withActs(config, text, own));
    }
    return { ...line, texts };
  });
}
