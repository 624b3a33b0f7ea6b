import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { Failure, messageOf } from "../errors.ts";

const LIBRARIES: Readonly<Record<string, readonly string[]>> = {
  darwin: [""],
  win32: ["-msvc"],
  linux: ["-gnu", "-musl", "-gnueabihf", "-musleabihf"],
};

/** A path in the nearest node_modules that has it. */
function installed(from: string, path: string): string | undefined {
  const here = join(from, "node_modules", path);
  if (existsSync(here)) return realpathSync.native(here);
  return dirname(from) === from ? undefined : installed(dirname(from), path);
}

/**
 * A package's native code, whose file `fileOf` names for a build such as linux-x64-gnu. The packages' own entries
 * inspect the system to choose one, which takes longer than a search. Trying each is quicker.
 */
export function loadAddon(name: string, fileOf: (build: string) => string): unknown {
  const folder = installed(import.meta.dirname, name);
  let cause = "it is not installed";
  for (const library of LIBRARIES[process.platform] ?? []) {
    const file = folder && installed(folder, fileOf(`${process.platform}-${process.arch}${library}`));
    if (!file) continue;
    try {
      const loaded = { exports: {} };
      process.dlopen(loaded, file);
      return loaded.exports;
    } catch (error) {
      cause = messageOf(error);
    }
  }
  throw new Failure(`Could not load ${name}: ${cause}. Install nw-kb again, with its optional dependencies.`);
}
