import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../system/disk.ts";
import type { Place } from "./place.ts";

/** What this build last stored under a name. A cache that is missing or damaged holds nothing. */
export function readCache(place: Place, name: string): unknown {
  try {
    const [build, value] = JSON.parse(readFileSync(join(place.state, `${name}.json`), "utf8")) as unknown[];
    return build === BUILD_ID ? value : undefined;
  } catch {
    return undefined;
  }
}

export function writeCache(place: Place, name: string, value: unknown): void {
  try {
    writeAtomically(join(place.state, `${name}.json`), JSON.stringify([BUILD_ID, value]));
  } catch {
    // On a full or read-only disk the answer is still right; it is only computed again next time.
  }
}
