import { sumOf } from "../../notes/group.ts";
import { idOf, type Note, titleOf } from "../../notes/note.ts";
import { nearestNames } from "../../scripture/suggest.ts";

const MOST_CANDIDATES = 100;

/** The ids of notes whose id or title is like a mistyped text. */
export function suggestionsFor(notes: readonly Note[], text: string): string[] {
  const typed = text.trim().toLowerCase().slice(0, 64);
  const pairs = Array.from({ length: typed.length - 1 }, (_, at) => typed.slice(at, at + 2));
  const shared = (name: string): number => sumOf(pairs, (pair) => Number(name.includes(pair)));
  // Fuzzy matching is too slow for all names, so it gets those that share most pairs of letters.
  const candidates = notes
    .flatMap((note) =>
      [titleOf(note), idOf(note.path)].map((name) => ({
        name,
        id: idOf(note.path),
        shared: shared(name.toLowerCase()),
      })),
    )
    .filter((candidate) => candidate.shared >= pairs.length / 4)
    .sort((a, b) => b.shared - a.shared)
    .slice(0, MOST_CANDIDATES);
  const ids = new Map(candidates.map(({ name, id }) => [name, id]));
  return [...new Set(nearestNames(typed, [...ids.keys()], 6).flatMap((name) => ids.get(name) ?? []))].slice(
    0,
    3,
  );
}
