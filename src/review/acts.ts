// Does the architect's acts from the command line: in the worktree that holds each note, and bound to what the last
// review showed of it.
import { messageOf } from "../errors.ts";
import { idOf } from "../notes/note.ts";
import { lookUp } from "../operations/find.ts";
import { confirm, type ShownVersion } from "../operations/respond.ts";
import type { WriteResult } from "../operations/trial.ts";
import type { Workspace } from "../operations/workspace.ts";
import { unconfirmedActs } from "../scripture/standing.ts";
import type { NoteCache } from "../workspace/note-cache.ts";
import type { Place } from "../workspace/place.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { readAllWork } from "./all-work.ts";
import { workspaceHolding } from "./holding.ts";
import { readShown, updateShown } from "./shown.ts";
import { type Delivery, deliveryOf } from "../workspace/remote/delivery.ts";

export type Act = (workspace: Workspace, shown: ShownVersion) => Promise<WriteResult>;

export interface ActResult {
  readonly place: Place;
  readonly written: WriteResult & { readonly delivery: Delivery };
}

/** A `version` that is given takes the place of the one last shown. */
export async function actOnShown(
  here: DiskWorkspace,
  noteCache: NoteCache,
  { id: name, version: given }: ShownVersion,
  act: Act,
): Promise<ActResult> {
  const workspace = await workspaceHolding(here, noteCache, name);
  const id = idOf(lookUp(await workspace.scripture(), name) ?? name);
  const version = given ?? new Map(Object.entries(readShown(here.place).versions)).get(id);
  const written = await act(workspace, { id: name, version });
  // The note is now as the architect left it.
  updateShown(here.place, (shown) => ({ ...shown, versions: { ...shown.versions, [id]: undefined } }));
  return { place: workspace.place, written: { ...written, delivery: deliveryOf(here.place, written.path) } };
}

export interface Confirmations {
  readonly confirmed: readonly ActResult[];
  /** Why each of the others was refused. */
  readonly refused: readonly string[];
  /** The ids of the acts that were left alone, since they came after the review. */
  readonly unread: readonly string[];
}

/** Confirms the acts that the last review listed, or all if it listed none. One refusal does not stop the rest. */
export async function confirmListed(
  here: DiskWorkspace,
  noteCache: NoteCache,
  ids?: readonly string[],
): Promise<Confirmations> {
  const all =
    ids ?? unconfirmedActs((await readAllWork(here, noteCache)).present.scripture).map(({ id }) => id);
  const listed = ids ?? readShown(here.place).unconfirmed;
  const unread = listed.length > 0 ? all.filter((id) => !listed.includes(id)) : [];
  const confirmed: ActResult[] = [];
  const refused: string[] = [];
  for (const id of all.filter((one) => !unread.includes(one))) {
    try {
      confirmed.push(await actOnShown(here, noteCache, { id }, confirm));
    } catch (error) {
      refused.push(messageOf(error));
    }
  }
  return { confirmed, refused, unread };
}
