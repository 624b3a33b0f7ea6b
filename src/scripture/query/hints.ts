import type { Config } from "../config/config.ts";
import { canonical, fold } from "../schema.ts";
import { isTypo } from "../phrases.ts";
import { BUILT_IN_KEYS, COMPUTED_STATES } from "./filters.ts";
import type { Query } from "./parse.ts";

const MOST_HINTS = 3;

/** A name that is one slip away, or else one that starts alike, as `severity` for `sev` and `status` for `state`. */
const meantName = (typed: string, names: readonly string[]): string | undefined =>
  typed.length < 3
    ? undefined
    : (names.find((name) => isTypo(typed, name)) ?? names.find((name) => name.startsWith(typed.slice(0, 4))));

/** One sentence for each `KEY:VALUE` whose key is no filter's but is close to one. `noteKeys` are the notes' own. */
export function keyHints({ schema }: Config, { unknownKeys }: Query, noteKeys: () => string[]): string[] {
  if (unknownKeys.length === 0) return [];
  const schemaKeys = Object.values(schema).flatMap(({ properties }) => Object.keys(properties));
  const keys = [...BUILT_IN_KEYS, ...schemaKeys, ...noteKeys()];
  return unknownKeys
    .flatMap(({ key, value }) => {
      const meant = meantName(key, keys);
      return meant ? `"${key}" is not a filter, so it was searched for. Did you mean ${meant}:${value}?` : [];
    })
    .slice(0, MOST_HINTS);
}

/** The values that the schema allows for a key. */
function allowedValues({ schema }: Config, key: string): string[] {
  if (key === "type") return Object.keys(schema);
  return Object.values(schema).flatMap(({ properties }) => {
    const name = canonical(properties, key) ?? "";
    return [...(properties[name]?.values ?? []), ...(name === "status" ? COMPUTED_STATES : [])];
  });
}

/** The same for a value that is close to one that the schema allows. They explain a search that found nothing. */
export const valueHints = (config: Config, { filters }: Query): string[] =>
  filters
    .flatMap(({ key, values }) => {
      const allowed = allowedValues(config, key).map(fold);
      return values.map(fold).flatMap((value) => {
        const meant = allowed.includes(value) ? undefined : meantName(value, allowed);
        return meant ? `"${value}" is not a known ${key}. Did you mean ${key}:${meant}?` : [];
      });
    })
    .slice(0, MOST_HINTS);
