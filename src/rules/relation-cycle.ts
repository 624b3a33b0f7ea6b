import { lineOf } from "../scripture/properties.ts";
import { related } from "../scripture/relations.ts";
import type { TypedNote } from "../scripture/scripture.ts";
import { wholeVault } from "./judging/narrowing.ts";
import { arc } from "./examples.ts";
import type { Rule } from "./rule.ts";

type Edges = ReadonlyMap<TypedNote, readonly TypedNote[]>;

/** What is left after dropping, again and again, each note that nothing points to: the cycles and what follows them. */
function tangle(edges: Edges): Set<TypedNote> {
  const arrivals = new Map([...edges.keys()].map((note) => [note, 0]));
  for (const to of [...edges.values()].flat()) arrivals.set(to, (arrivals.get(to) ?? 0) + 1);
  const left = new Set(arrivals.keys());
  const free = [...left].filter((note) => arrivals.get(note) === 0);
  for (const note of free) {
    left.delete(note);
    for (const to of edges.get(note) ?? []) {
      arrivals.set(to, (arrivals.get(to) ?? 0) - 1);
      if (arrivals.get(to) === 0) free.push(to);
    }
  }
  return left;
}

/** The shortest way from one note to another. */
function route(edges: Edges, from: TypedNote, to: TypedNote): TypedNote[] | undefined {
  const cameFrom = new Map<TypedNote, TypedNote | undefined>([[from, undefined]]);
  for (const note of cameFrom.keys()) {
    if (note === to) break;
    for (const next of edges.get(note) ?? []) if (!cameFrom.has(next)) cameFrom.set(next, note);
  }
  if (!cameFrom.has(to)) return undefined;
  const notes: TypedNote[] = [];
  for (let at: TypedNote | undefined = to; at; at = cameFrom.get(at)) notes.push(at);
  return notes.reverse();
}

export const relationCycle: Rule = {
  name: "relation-cycle",
  level: "error",
  summary:
    "A relation leads round in a circle. The rule applies to `after`, `supersedes`, `previous`, and any relation that the project marks as `acyclic`.",
  example: {
    before: { "arc-api.md": arc(), "arc-login.md": arc('after: "[[arc-api]]"') },
    wrong: { "arc-api.md": arc('after: "[[arc-login]]"') },
    right: { "arc-api.md": arc('after: "[[arc-login]]"'), "arc-login.md": arc() },
  },
  checks: [
    wholeVault(["files", "properties"], function* (_, view) {
      const acyclic = Object.entries(view.schema).flatMap(([type, { properties }]) =>
        Object.keys(properties).flatMap((key) => (properties[key]?.acyclic ? { type, key } : [])),
      );
      for (const key of new Set(acyclic.map((relation) => relation.key))) {
        const notes = acyclic.flatMap((relation) => (relation.key === key ? view.ofType(relation.type) : []));
        const edges = new Map(notes.map((note) => [note, related(view, note, key)]));
        for (const note of tangle(edges)) {
          for (const next of edges.get(note) ?? []) {
            const ids = route(edges, next, note)?.map(({ id }) => id);
            if (!ids) continue;
            const circle = [note.id, ...(ids.length > 8 ? [...ids.slice(0, 6), "…", note.id] : ids)].join(
              " → ",
            );
            const message = `\`${key}\` goes in a circle: ${circle}. Remove one of these links.`;
            yield { path: note.path, line: lineOf(note, key), message, key, about: next.path };
          }
        }
      }
    }),
  ],
};
