import type { FileUse } from "../../clients/events.ts";
import { isRecent, isUnchanged, type FileStamps } from "../../crew/file-stamps.ts";
import { UNSETTLED } from "../../store/stamp.ts";
import { openCache } from "../../workspace/cache.ts";
import type { Place } from "../../workspace/place.ts";
import type { ContextMemory } from "./memory.ts";

// Most files that an agent opens belong to a ledger that it has been told of, or to none. A small cache of
// which ledger may own which paths lets the hook see that without opening the vault.

/** It holds while the stamped files of the vault are unchanged. */
interface OwnerIndex extends FileStamps {
  /** Each ledger's path, the start that all matches of one of its globs have, and whether an agent owns it. */
  readonly bases: readonly (readonly [ledger: string, base: string, hasOwner: boolean])[];
  /** The words that notes cite. They are added at the first edit of code, since that takes every note. */
  readonly cited?: readonly string[];
}

export const ledgerKey = (ledger: string): string => `why ${ledger}`;
export const ownerKey = (ledger: string): string => `whose ${ledger}`;

/** An edit can be news after a read, since the code may be another agent's. */
const useKey = ({ path, edited }: FileUse): string => `${edited ? "edited" : "read"} ${path}`;
const fileKey = ({ at }: OwnerIndex, use: FileUse): string => `file ${at} ${useKey(use)}`;

const ownersCache = (place: Place) => openCache<OwnerIndex | null>(place, "owners", place.vault);

function current(place: Place): OwnerIndex | undefined {
  const owners = ownersCache(place).read();
  return owners && isUnchanged(owners) ? owners : undefined;
}

const isSameVault = (one: FileStamps, other: FileStamps): boolean =>
  one.paths.length === other.paths.length &&
  one.stamps.every(
    (stamp, at) => stamp !== UNSETTLED && stamp === other.stamps[at] && one.paths[at] === other.paths[at],
  );

/** False only if every ledger that could own this path has been told. */
export function mayHaveNews(place: Place, memory: ContextMemory, use: FileUse): boolean {
  const owners = ownersCache(place).read();
  if (!owners) return true;
  const path = use.path.normalize();
  const isUntold = owners.bases.some(
    ([ledger, base, hasOwner]) =>
      path.startsWith(base) && !memory.has((use.edited && hasOwner ? ownerKey : ledgerKey)(ledger)),
  );
  return (isUntold && !memory.has(fileKey(owners, use))) || !isUnchanged(owners);
}

/** Records that a path's ledgers have been looked up. */
export function rememberOwners(
  place: Place,
  memory: ContextMemory,
  looked: FileUse,
  fresh: OwnerIndex,
): void {
  const old = ownersCache(place).read();
  const owners = old && isRecent(old) && isSameVault(old, fresh) ? old : fresh;
  if (owners === fresh) ownersCache(place).write(fresh);
  memory.claim(fileKey(owners, looked));
}

export const citedWords = (place: Place): readonly string[] | undefined => current(place)?.cited;

export function rememberCitedWords(place: Place, cited: readonly string[]): void {
  const owners = current(place);
  if (owners) ownersCache(place).write({ ...owners, cited });
}

export const forgetOwners = (place: Place): void => ownersCache(place).write(null);
