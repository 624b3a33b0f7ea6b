import { RULES } from "../../rules/all.ts";
import { type Config, CONFIG_FILE, LEVELS } from "../../scripture/config/config.ts";
import { edit } from "./edits.ts";
import type { UnattributedFlag } from "./flags.ts";
import type { Edit } from "./model.ts";

/** Each setting under its dotted name. */
const leaves = (value: unknown, name: string): [string, string][] =>
  typeof value === "object" && value !== null && !Array.isArray(value)
    ? Object.entries(value).flatMap(([key, inner]) => leaves(inner, name ? `${name}.${key}` : key))
    : [[name.replace(".properties.", "."), ([value ?? []].flat() as string[]).join(", ")]];

/** What a known type no longer asks for, and new words for its states, which can turn an open one into a met one. */
function schemaEdits(before: Config, after: Config): Edit[] {
  const old = new Map(leaves(before.schema, ""));
  const current = new Map(leaves(after.schema, ""));
  return [...new Set([...old.keys(), ...current.keys()])]
    .filter((name) => Object.hasOwn(before.schema, name.slice(0, name.indexOf("."))))
    .filter((name) =>
      old.has(name) ? !/\.(description|folder|prefix)$/.test(name) : /\.values-aka\./.test(name),
    )
    .flatMap((name) => edit(name, old.get(name), current.get(name)));
}

/** How new settings make the gate more lenient. */
export function loosenedSettings(before: Config, after: Config): UnattributedFlag[] {
  if (before === after) return [];
  const levels = RULES.flatMap(({ name, level }) => {
    const [from, to] = [before.levels[name] ?? level, after.levels[name] ?? level];
    return LEVELS.indexOf(to) > LEVELS.indexOf(from) ? edit(name, from, to) : [];
  });
  const ignored = after.ignore.some((glob) => !before.ignore.includes(glob))
    ? edit("ignore", before.ignore.join(", "), after.ignore.join(", "))
    : [];
  const proving = (["checks", "carry", "setup"] as const).flatMap((key) =>
    edit(key, [before.proofs[key] ?? []].flat().join(", "), [after.proofs[key] ?? []].flat().join(", ")),
  );
  const edits = [...levels, ...ignored, ...proving, ...schemaEdits(before, after)];
  return edits.length > 0 ? [{ kind: "rules", title: CONFIG_FILE, details: [], edits, decisions: [] }] : [];
}
