import { isUnchanged, type FileStamps } from "../../crew/file-stamps.ts";
import { openCache } from "../../workspace/cache.ts";
import type { Place } from "../../workspace/place.ts";
import type { ContextMemory } from "./memory.ts";

// Most files that an agent opens belong to a ledger that it has been told of, or to none. A sketch of which ledger
// may own what lets the hook see that without opening the index.

/** Which ledger may own what, with the stamps of the vault's files whose change would outdate that. */
interface OwnerIndex extends FileStamps {
  /** Each ledger's path, the start that all matches of one of its globs have, and whether an agent owns it. */
  readonly bases: readonly (readonly [ledger: string, base: string, hasOwner: boolean])[];
}

export const ledgerKey = (ledger: string): string => `why ${ledger}`;
export const ownerKey = (ledger: string): string => `whose ${ledger}`;

/** A file that was read or edited. An edit can be news after a read, since the code may be another agent's. */
export interface Touch {
  readonly path: string;
  readonly edited: boolean;
}

const touchKey = ({ path, edited }: Touch): string => `${edited ? "edited" : "read"} ${path}`;
const fileKey = ({ at }: OwnerIndex, touch: Touch): string => `file ${at} ${touchKey(touch)}`;

const sketchCache = (place: Place) => openCache<OwnerIndex | null>(place, "owners", place.vault);

function current(place: Place): OwnerIndex | undefined {
  const sketch = sketchCache(place).read();
  return sketch && isUnchanged(sketch) ? sketch : undefined;
}

/** False only if every ledger that could own this path has been told. */
export function mayHaveNews(place: Place, memory: ContextMemory, touch: Touch): boolean {
  const sketch = current(place);
  if (!sketch) return true;
  const isUntold = sketch.bases.some(
    ([ledger, base, hasOwner]) =>
      touch.path.normalize().startsWith(base) &&
      !memory.has((touch.edited && hasOwner ? ownerKey : ledgerKey)(ledger)),
  );
  return isUntold && !memory.has(fileKey(sketch, touch));
}

/** Notes that a path has been looked into. */
export function rememberOwners(place: Place, memory: ContextMemory, looked: Touch, fresh: OwnerIndex): void {
  const sketch = current(place) ?? fresh;
  sketchCache(place).write(sketch);
  memory.claim(fileKey(sketch, looked));
}

export const forgetOwners = (place: Place): void => sketchCache(place).write(null);
