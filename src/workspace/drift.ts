import { idOf } from "../notes/note.ts";
import { once } from "../notes/remember.ts";
import { composed, matchSorted } from "../scripture/globs.ts";
import { basesOf, checkedIds, type Drift, type Drifts, ledgersOwning } from "../scripture/ledgers.ts";
import { valuesOf, writtenValues } from "../scripture/properties.ts";
import { fold } from "../scripture/schema.ts";
import type { TypedNote, TypedScripture } from "../scripture/scripture.ts";
import { ledgersLeftBehind, namesCitedBy } from "../scripture/staleness.ts";
import { substanceOf } from "../scripture/wording.ts";
import { openCache } from "./cache.ts";
import { git, readBlobs } from "../git/git.ts";
import { readFiles } from "../git/filters.ts";
import { type Commit, type FileChange, headHistory, readLog } from "../git/history.ts";
import type { GitPlace } from "./place.ts";

// A commit is accounted for in a ledger if an edit of the ledger, or a `Ledger-checked` trailer, is in that commit or
// descends from it. History is walked from the newest commit, each handing its parents the ledgers that account for it.

const FILES_KEPT = 10;
const PAGE = 1000;
const FILES_AT_ONCE = 200;

/** Once a ledger is this many commits behind, older commits to its files are counted without reading them. */
const COMMITS_READ = 50;

interface Walk {
  readonly drifts: Drifts;
  /** For each commit just beyond the range, the ledgers that account for it, a bit for each. */
  readonly boundary: ReadonlyMap<string, bigint>;
  /** Whether a ledger was renamed in the range. */
  readonly renamed: boolean;
}

function add(drifts: Record<string, Drift>, ledger: string, more: Drift): void {
  const known = drifts[ledger];
  const joined = (key: "files" | "changes"): string[] =>
    [...new Set([...(known?.[key] ?? []), ...more[key]])].slice(0, FILES_KEPT);
  drifts[ledger] = {
    commits: more.commits + (known?.commits ?? 0),
    latest: (known ?? more).latest,
    files: joined("files"),
    changes: joined("changes"),
  };
}

/** A commit, and the ledgers that account for it. */
interface WalkedCommit {
  readonly commit: Commit;
  readonly isUpdated: (ledger: TypedNote) => boolean;
}

/** Adds to `drifts` what these commits changed, beyond comments and layout, in ledgers that do not account for them. */
async function addMissed(
  place: GitPlace,
  scripture: TypedScripture,
  steps: readonly WalkedCommit[],
  drifts: Record<string, Drift>,
) {
  const behind = (path: string, { isUpdated }: WalkedCommit): TypedNote[] =>
    ledgersOwning(scripture, path).filter((ledger) => !isUpdated(ledger));
  const all = steps.flatMap((step) =>
    step.commit.files
      .flatMap((file): FileChange[] => (file.from ? [{ path: file.from }, { path: file.path }] : [file]))
      .flatMap((file) => (behind(file.path, step).length > 0 ? { step, file } : [])),
  );
  const counted = new Set<string>();
  const isFarBehind = ({ path }: TypedNote): boolean => (drifts[path]?.commits ?? 0) >= COMMITS_READ;
  for (let at = 0; at < all.length; at += FILES_AT_ONCE) {
    const batch = all.slice(at, at + FILES_AT_ONCE);
    const files = batch.map(({ step, file }) =>
      behind(file.path, step).every(isFarBehind) ? { path: file.path } : file,
    );
    const edits = await (await import("./code.ts")).committedEdits(place, scripture, files);
    batch.forEach(({ step, file }, index) => {
      const edit = edits[index];
      for (const [{ path }, told] of edit
        ? ledgersLeftBehind(scripture, file.path, edit, step.isUpdated)
        : []) {
        const key = step.commit.id + path;
        add(drifts, path, {
          commits: Number(!counted.has(key)),
          latest: step.commit.id,
          files: [file.path],
          changes: [told],
        });
        counted.add(key);
      }
    });
  }
}

const bitsOf = (scripture: TypedScripture): Map<string, bigint> =>
  new Map(scripture.ofType("ledger").map(({ path }, at) => [path, 1n << BigInt(at)]));

async function walk(place: GitPlace, scripture: TypedScripture, head: string, base?: string): Promise<Walk> {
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
        return bit && blob ? { bit, path, old, blob } : [];
      }),
    );
    const blobs = await readFiles(
      place.repo,
      edits.flat().flatMap(({ path, old, blob }) =>
        old
          ? [
              { path, blob: old },
              { path, blob },
            ]
          : [],
      ),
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
    const steps: WalkedCommit[] = [];
    for (const { commit, edited } of await readPage(ids.slice(at, at + PAGE))) {
      const bitOf = (id: string): bigint =>
        bits.get(scripture.withId(id)?.path ?? "") ?? formerIds.get(fold(id)) ?? 0n;
      const checked = checkedIds(commit.checked, bitOf).map(bitOf);
      const accounted = edited(checked.reduce((all, bit) => all | bit, frontier.get(commit.id) ?? 0n));
      frontier.delete(commit.id);
      for (const parent of commit.parents) frontier.set(parent, (frontier.get(parent) ?? 0n) | accounted);
      steps.push({ commit, isUpdated: ({ path }) => (accounted & (bits.get(path) ?? 0n)) !== 0n });
    }
    await addMissed(place, scripture, steps, drifts);
  }
  return { drifts, boundary: frontier, renamed: formerIds.size > 0 };
}

interface DriftsAtHead {
  readonly head: string;
  readonly drifts: Drifts;
}

/** What is known of an earlier HEAD, with only the commits since then read. None if those do not settle it. */
async function advance(
  place: GitPlace,
  scripture: TypedScripture,
  head: string,
  known: DriftsAtHead,
): Promise<Drifts | undefined> {
  // The earlier HEAD may have been rebased away and collected.
  const recent = await walk(place, scripture, head, known.head).catch(() => undefined);
  const accounted = recent?.boundary.get(known.head);
  if (!recent || recent.renamed || accounted === undefined) return undefined;
  const bits = bitsOf(scripture);
  const drifts = { ...recent.drifts };
  for (const [ledger, drift] of Object.entries(known.drifts)) {
    const bit = bits.get(ledger) ?? 0n;
    if (accounted & bit) continue;
    // An update of another owner of its files may have spared it.
    const others = drift.files.flatMap((file) => ledgersOwning(scripture, file));
    if (others.some(({ path }) => known.drifts[path] && accounted & (bits.get(path) ?? 0n))) return undefined;
    if ([...recent.boundary.values()].some((partly) => partly & bit)) return undefined;
    add(drifts, ledger, drift);
  }
  return drifts;
}

/** The code that each ledger has not kept up with, in the commits from `base` to `head`. */
export const driftsSince = async (
  place: GitPlace,
  scripture: TypedScripture,
  head: string,
  base: string,
): Promise<Drifts> =>
  scripture.ofType("ledger").length > 0 ? (await walk(place, scripture, head, base)).drifts : {};

/** All that a walk reads of the ledgers. */
function ledgersKey(scripture: TypedScripture): unknown[] {
  const vault = composed(scripture.prefix);
  const reachesVault = (base: string): boolean => base.startsWith(vault) || vault.startsWith(base);
  const typed = once(() => scripture.typed().map(({ path }) => scripture.prefix + path));
  return scripture.ofType("ledger").map((ledger) => [
    ledger.path,
    writtenValues(ledger, "code"),
    namesCitedBy(scripture, ledger),
    // A typed note is not code, even where a ledger's globs match it.
    basesOf(ledger).some(reachesVault) ? matchSorted(typed(), valuesOf(ledger, "code")) : [],
  ]);
}

/** The code that each ledger has not kept up with, in the history of HEAD. */
export async function ledgerDrifts(place: GitPlace, scripture: TypedScripture): Promise<Drifts> {
  if (scripture.ofType("ledger").length === 0) return {};
  // Git answers while the rest of the key is made.
  const [asked, ledgers] = [headHistory(place.repo), ledgersKey(scripture)];
  const { head, overrides } = await asked;
  if (!head) return {};
  const key = [ledgers, overrides];
  const cache = openCache<DriftsAtHead>(place, "drifts", key);
  const known = cache.read();
  if (known?.head === head) return known.drifts;
  const drifts =
    (known && (await advance(place, scripture, head, known))) ?? (await walk(place, scripture, head)).drifts;
  cache.write({ head, drifts });
  return drifts;
}
