import { idOf } from "../notes/note.ts";
import { basesOf, type Drift, type Drifts, ledgersOwning } from "../scripture/ledgers.ts";
import { valuesOf } from "../scripture/properties.ts";
import { fold } from "../scripture/schema.ts";
import type { Scripture } from "../scripture/scripture.ts";
import { substanceOf } from "../scripture/wording.ts";
import { openCache } from "./cache.ts";
import { git, readBlobs } from "../git/git.ts";
import { type Commit, historyOverrides, pathsOf, readLog } from "../git/history.ts";
import type { GitPlace } from "./place.ts";

// A commit is accounted for in a ledger if an edit of the ledger, or a `Ledger-checked` trailer, is in that commit or
// descends from it. History is walked from the newest commit, each handing its parents the ledgers that account for it.

const FILES_KEPT = 10;
const PAGE = 1000;

interface Walk {
  readonly drifts: Drifts;
  /** For each commit just beyond the range, the ledgers that account for it, a bit for each. */
  readonly boundary: ReadonlyMap<string, bigint>;
  /** Whether a ledger was renamed in the range. */
  readonly renamed: boolean;
}

const add = (
  drifts: Record<string, Drift>,
  ledger: string,
  commits: number,
  files: readonly string[],
): void => {
  const known = drifts[ledger];
  const all = [...new Set([...(known?.files ?? []), ...files])];
  drifts[ledger] = { commits: commits + (known?.commits ?? 0), files: all.slice(0, FILES_KEPT) };
};

const bitsOf = (scripture: Scripture): Map<string, bigint> =>
  new Map(scripture.ofType("ledger").map(({ path }, at) => [path, 1n << BigInt(at)]));

async function walk(place: GitPlace, scripture: Scripture, head: string, base?: string): Promise<Walk> {
  const { root } = place.repo;
  const bits = bitsOf(scripture);
  const everyLedger = (1n << BigInt(bits.size)) - 1n;
  // Git may spell an accent in a name otherwise than the disk or Obsidian does.
  const spellings = (path: string): string[] => [path, path.normalize("NFC"), path.normalize("NFD")];
  /** By the path in the repository, also the earlier paths of renamed ledgers. */
  const ledgerFiles = new Map(
    [...bits].flatMap(([path, bit]) => spellings(place.prefix + path).map((one) => [one, bit] as const)),
  );
  // A ledger that is new, or has a new name, has no history until it is committed.
  const held = await readBlobs(
    root,
    [...ledgerFiles.keys()].map((path) => `${head}:${path}`),
  );
  const unborn = [...ledgerFiles].reduce(
    (all, [path, bit]) => (held.has(`${head}:${path}`) ? all & ~bit : all),
    everyLedger,
  );
  const frontier = new Map([[head, unborn]]);
  const formerIds = new Map<string, bigint>();
  const drifts: Record<string, Drift> = {};

  async function readPage(
    ids: readonly string[],
  ): Promise<{ commit: Commit; edited: (known: bigint) => bigint }[]> {
    const commits = await readLog(place.repo, ["--no-walk=unsorted", "--stdin"], `${ids.join("\n")}\n`);
    const edits = commits.map(({ files }) =>
      files.flatMap(({ path, from, old, blob }) => {
        const bit = ledgerFiles.get(path);
        if (bit && from) {
          ledgerFiles.set(from, bit);
          formerIds.set(fold(idOf(from)), bit);
        }
        return bit && blob ? { bit, old, blob } : [];
      }),
    );
    const blobs = await readBlobs(
      root,
      edits.flat().flatMap(({ old, blob }) => (old ? [old, blob] : [])),
    );
    const substance = (blob: string): string => substanceOf(blobs.get(blob)?.toString() ?? "");
    return commits.map((commit, at) => ({
      commit,
      edited: (known) =>
        (edits[at] ?? [])
          .filter(({ bit, old, blob }) => !(known & bit) && (!old || substance(old) !== substance(blob)))
          .reduce((all, { bit }) => all | bit, known),
    }));
  }

  const ids = (await git(root, ["rev-list", "--topo-order", head, ...(base ? [`^${base}`] : [])]))
    .split("\n")
    .slice(0, -1);
  for (
    let at = 0;
    at < ids.length && [...frontier.values()].some((known) => known !== everyLedger);
    at += PAGE
  ) {
    for (const { commit, edited } of await readPage(ids.slice(at, at + PAGE))) {
      const checked = commit.checked.map(
        (id) => bits.get(scripture.withId(id)?.path ?? "") ?? formerIds.get(fold(id)) ?? 0n,
      );
      const accounted = edited(checked.reduce((all, bit) => all | bit, frontier.get(commit.id) ?? 0n));
      frontier.delete(commit.id);
      for (const parent of commit.parents) frontier.set(parent, (frontier.get(parent) ?? 0n) | accounted);
      const missed = new Map<string, string[]>();
      for (const file of pathsOf(commit)) {
        for (const { path } of ledgersOwning(scripture, file)) {
          if (accounted & (bits.get(path) ?? 0n)) continue;
          missed.set(path, [...(missed.get(path) ?? []), file].slice(0, FILES_KEPT));
        }
      }
      for (const [ledger, files] of missed) add(drifts, ledger, 1, files);
    }
  }
  return { drifts, boundary: frontier, renamed: formerIds.size > 0 };
}

interface Known {
  readonly head: string;
  readonly drifts: Drifts;
}

/** What is known of an earlier HEAD, with only the commits since then read. None if those do not settle it. */
async function advance(
  place: GitPlace,
  scripture: Scripture,
  head: string,
  known: Known,
): Promise<Drifts | undefined> {
  // The earlier HEAD may have been rebased away and collected.
  const recent = await walk(place, scripture, head, known.head).catch(() => undefined);
  const accounted = recent?.boundary.get(known.head);
  if (!recent || recent.renamed || accounted === undefined) return undefined;
  const bits = bitsOf(scripture);
  const drifts = { ...recent.drifts };
  for (const [ledger, { commits, files }] of Object.entries(known.drifts)) {
    const bit = bits.get(ledger) ?? 0n;
    if (accounted & bit) continue;
    if ([...recent.boundary.values()].some((partly) => partly & bit)) return undefined;
    add(drifts, ledger, commits, files);
  }
  return drifts;
}

/** The code that each ledger has not kept up with, in the history of `head`, or only since `base`. */
export async function ledgerDrifts(
  place: GitPlace,
  scripture: Scripture,
  head: string,
  base?: string,
): Promise<Drifts> {
  if (scripture.ofType("ledger").length === 0) return {};
  if (base) return (await walk(place, scripture, head, base)).drifts;
  const ledgers = scripture.ofType("ledger").map((ledger) => [ledger.path, valuesOf(ledger, "code")]);
  // A typed note is not code, even where a ledger's globs reach into the vault.
  const bases = [...new Set(scripture.ofType("ledger").flatMap(basesOf))];
  const notCode = scripture.typed
    .map(({ path }) => place.prefix + path)
    .filter((path) => bases.some((base) => path.startsWith(base)));
  const key = [ledgers, notCode, await historyOverrides(place.repo)];
  const cache = openCache<Known>(place, "drifts", key);
  const known = cache.read();
  if (known?.head === head) return known.drifts;
  const drifts =
    (known && (await advance(place, scripture, head, known))) ?? (await walk(place, scripture, head)).drifts;
  cache.write({ head, drifts });
  return drifts;
}
