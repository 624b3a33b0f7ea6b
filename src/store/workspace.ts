import { once } from "../notes/remember.ts";
import { loadConfig } from "../workspace/config.ts";
import type { Place } from "../workspace/place.ts";
import { type DiskWorkspace, openDiskWorkspace } from "../workspace/workspace.ts";
import { type NoteIndex, openIndex, type Progress } from "./index.ts";
import { parser } from "./note-cache.ts";

/** A workspace whose notes come from the index. */
export interface IndexedWorkspace extends DiskWorkspace {
  /** Opened, and refreshed, on first use. */
  readonly index: () => Promise<NoteIndex>;
}

/** A workspace over an index that is open and fresh. */
export const workspaceOver = (index: NoteIndex): DiskWorkspace =>
  openDiskWorkspace(index.place, index.config, () => Promise.resolve(index), parser);

export async function openIndexedWorkspace(place: Place, progress?: Progress): Promise<IndexedWorkspace> {
  const config = await loadConfig(place);
  const index = once(() => openIndex(place, config, progress));
  return { ...openDiskWorkspace(place, config, index, parser), index };
}
