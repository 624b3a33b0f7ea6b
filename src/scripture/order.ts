// The order in which arcs and chunks are taken up, and what waits for what.
import { reachable } from "../notes/group.ts";
import { derived } from "../notes/remember.ts";
import { splitLink } from "../notes/resolve.ts";
import { amendedBy } from "./authority.ts";
import { unfinished, valueOf, withStatus } from "./properties.ts";
import { referrers, related } from "./relations.ts";
import { type BareScripture, compare, type TypedNote } from "./scripture.ts";

const USUAL_PRIORITY = 2;

/** A property that holds a number. A priority may also be written as P1. */
function numberIn(note: TypedNote | undefined, key: string): number | undefined {
  const digits = /^p?(-?\d+(?:\.\d+)?)$/i.exec((note && valueOf(note, key)) ?? "")?.[1];
  return digits === undefined ? undefined : Number(digits);
}

const arcOf = (scripture: BareScripture, note: TypedNote): TypedNote | undefined =>
  related(scripture, note, "arc")[0];

/** 0 is the most urgent. A chunk with no `priority` has its arc's. */
export const priorityOf = (scripture: BareScripture, note: TypedNote): number =>
  numberIn(note, "priority") ?? numberIn(arcOf(scripture, note), "priority") ?? USUAL_PRIORITY;

/** The `order` that puts a new arc after the other arcs, or a new chunk after the other chunks of its arc. */
export const nextOrder = (scripture: BareScripture, note: TypedNote): number =>
  scripture
    .ofType(note.type)
    .filter((other) => arcOf(scripture, other) === arcOf(scripture, note))
    .reduce((next, other) => Math.max(next, Math.floor(numberIn(other, "order") ?? 0) + 1), 1);

/** Pads numbers, so that chunk-2 sorts before chunk-10. */
export const naturalKey = (text: string): string => text.replace(/\d+/g, (digits) => digits.padStart(9, "0"));

/**
 * Compares arcs or chunks as the plan has them: as the Roadmap and the arcs link to them, then by `order`, then by id.
 * Chunks go arc by arc.
 */
export function byPlan(scripture: BareScripture): (a: TypedNote, b: TypedNote) => number {
  const linked = new Map<string | undefined, number>();
  const roadmap = scripture.withId("Roadmap");
  const pathsLinked = ({ note, path }: TypedNote, type?: string): (string | undefined)[] =>
    note.links
      .map(({ link }) => scripture.resolver().resolve(splitLink(link).target, path))
      .filter((target) => !type || scripture.typedAt(target ?? "")?.type === type);
  const paths = [
    ...(roadmap ? pathsLinked(roadmap) : []),
    ...scripture.ofType("arc").flatMap((arc) => pathsLinked(arc, "chunk")),
  ];
  for (const path of paths) if (!linked.has(path)) linked.set(path, linked.size);
  const rankOf = derived((note: TypedNote) => ({
    place: linked.get(note.path) ?? linked.size,
    order: numberIn(note, "order") ?? 0,
    name: naturalKey(note.id),
    arc: arcOf(scripture, note),
  }));
  function amongPeers(one: TypedNote, other: TypedNote): number {
    const [a, b] = [rankOf(one), rankOf(other)];
    return a.place - b.place || a.order - b.order || compare(a.name, b.name);
  }
  return (a, b) => {
    const [one, other] = [rankOf(a).arc, rankOf(b).arc];
    if (one === other) return amongPeers(a, b);
    return one && other ? amongPeers(one, other) : one ? -1 : 1;
  };
}

/** The unfinished notes among these, and all that `followers` leads to from them. */
const unfinishedFrom = (
  first: readonly TypedNote[],
  followers: (note: TypedNote) => TypedNote[],
): TypedNote[] => [...reachable(unfinished(first), (note) => unfinished(followers(note)))];

/** The chunks that come after this one, directly or not. */
export function chunksAfter(scripture: BareScripture, chunk: TypedNote): TypedNote[] {
  const followers = (note: TypedNote): TypedNote[] => referrers(scripture, note, "chunk", "after");
  return unfinishedFrom(followers(chunk), followers);
}

/** The arcs and chunks that cannot be finished until a question is answered, a decision settled or a fault mended. */
export function heldUpBy(scripture: BareScripture, note: TypedNote): TypedNote[] {
  const chunksIn = (arc: TypedNote): TypedNote[] => referrers(scripture, arc, "chunk", "arc");
  const blocked = note.type === "question" ? related(scripture, note, "blocks") : [];
  const arcs = (note.type === "decision" ? amendedBy(scripture, note) : [note]).flatMap((one) => [
    ...(one.type === "arc" ? [one] : related(scripture, one, "arc")),
    ...related(scripture, one, "ledger").flatMap((ledger) => referrers(scripture, ledger, "arc", "ledgers")),
  ]);
  return unfinishedFrom([...blocked, ...blocked.flatMap(chunksIn), ...arcs], (one) => {
    if (one.type === "chunk")
      return [...referrers(scripture, one, "chunk", "after"), ...related(scripture, one, "arc")];
    const later = referrers(scripture, one, "arc", "after").filter(withStatus("planned"));
    return [...later, ...later.flatMap(chunksIn)];
  });
}
