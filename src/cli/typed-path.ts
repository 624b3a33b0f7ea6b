import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { realPath } from "../system/disk.ts";
import { leadsOut, type Place, slashed } from "../workspace/place.ts";

/** A path as the shell completes it, from the vault's root. Undefined if it lies outside. */
export function pathInVault(place: Place, typed: string): string | undefined {
  const file = resolve(typed);
  const path = slashed(relative(place.vault, join(realPath(dirname(file)), basename(file))));
  return leadsOut(path) ? undefined : path;
}

/** Text output gives paths from the current folder, so those name a note too. Any other name stays as it is. */
export function noteName(place: Place, typed: string): string {
  const file = existsSync(typed) ? typed : typed.replace(/#.*/s, "");
  const path = /\.\w+$/.test(file) && existsSync(file) ? pathInVault(place, file) : undefined;
  return path ? `/${path}${typed.slice(file.length)}` : typed;
}
