import { accessSync, constants, readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { Script } from "node:vm";
import { writeAtomically } from "../system/disk.ts";

/** V8 would leave out every function that has not run yet. */
function wholeBytecode(source: string, filename: string): Buffer {
  const v8 = process.getBuiltinModule("node:v8");
  v8.setFlagsFromString("--no-lazy");
  const script = new Script(source, { filename });
  v8.setFlagsFromString("--lazy");
  return script.createCachedData();
}

/** Compiles a chunk. Its bytecode is kept beside it, for each version of Node, if the folder can be written. */
export function compile(filename: string, code: string): Script {
  const source = `(function (module, require, __dirname) {${code}\n})`;
  const kept = `${dirname(filename)}/bytecode/${process.version}-${process.arch}/${basename(filename)}.bin`;
  try {
    return new Script(source, { filename, cachedData: readFileSync(kept) });
  } catch {
    try {
      accessSync(dirname(filename), constants.W_OK);
      writeAtomically(kept, wholeBytecode(source, filename));
    } catch {
      // It runs all the same, a few milliseconds later.
    }
    return new Script(source, { filename });
  }
}
