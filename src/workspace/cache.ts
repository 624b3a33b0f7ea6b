// The one way to remember a computed value between commands. A value is stored under a key, which is the content of
// all that it was computed from, and is given back only for an equal key and the same build of nw-kb.
import { join } from "node:path";
import type { LargeFileCache } from "../git/large-files.ts";
import { readJson, writeIfPossible } from "../system/disk.ts";
import { cacheFolder } from "./paths.ts";
import type { Place } from "./place.ts";

export interface Cache<Value> {
  /** Undefined if nothing is stored under this key, or the file is damaged. */
  read(): Value | undefined;
  write(value: Value): void;
}

type Entry<Value> = readonly [key: string, value: Value];

/** `key` and the value must be fit for JSON. The file holds the values of the last `keysKept` keys. */
export function openCache<Value>(place: Place, name: string, key: unknown, keysKept = 1): Cache<Value> {
  const file = join(cacheFolder(place), `${name}.json`);
  const wanted = JSON.stringify([BUILD_ID, key]);
  const entries = (): Entry<Value>[] =>
    [readJson(file)].flat().filter(Array.isArray) as unknown as Entry<Value>[];
  return {
    read: () => entries().find(([stored]) => stored === wanted)?.[1],
    write(value) {
      const others = keysKept > 1 ? entries().filter(([stored]) => stored !== wanted) : [];
      // If it cannot be stored, the answer is only computed again next time.
      writeIfPossible(file, JSON.stringify([[wanted, value], ...others].slice(0, keysKept)));
    },
  };
}

export const largeFileCache = (place: Place): LargeFileCache => openCache(place, "large-files", null);

/** The stored value, or else the computed one, which is then stored. */
export async function cached<Value>(cache: Cache<Value>, compute: () => Promise<Value>): Promise<Value> {
  const known = cache.read();
  if (known !== undefined) return known;
  const value = await compute();
  cache.write(value);
  return value;
}
