// Ranks what needs the architect by the work that waits for it.
import { heldUpBy } from "../../scripture/order.ts";
import { count } from "../../scripture/phrases.ts";
import type { BareScripture } from "../../scripture/scripture.ts";
import type { NoteRef } from "./model.ts";
import { refOf } from "./refs.ts";

/** An item under "Needs you". */
export interface Need {
  readonly note: NoteRef;
  /** The arcs and chunks that cannot be finished without it, the nearest first. */
  readonly holdsUp?: readonly NoteRef[];
}

export const byWorkHeldUp = (a: Need, b: Need): number => (b.holdsUp?.length ?? 0) - (a.holdsUp?.length ?? 0);

export const withWorkHeldUp = <Item extends Need>(scripture: BareScripture, items: readonly Item[]): Item[] =>
  items
    .map((item) => {
      const note = scripture.typedAt(item.note.path);
      return { ...item, holdsUp: note ? heldUpBy(scripture, note).map(refOf) : [] };
    })
    .sort(byWorkHeldUp);

/** "2 chunks and 1 arc" */
export const heldUpTally = ({ holdsUp = [] }: Need): string =>
  ["chunk", "arc"]
    .flatMap((type) => {
      const amount = holdsUp.filter((note) => note.type === type).length;
      return amount > 0 ? count(amount, type) : [];
    })
    .join(" and ");
