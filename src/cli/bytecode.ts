import { accessSync, constants, readFileSync } from "node:fs";
import { Script } from "node:vm";
import { writeAtomically } from "../system/disk.ts";
import { tryOr } from "../errors.ts";

/** V8 would leave out every function that has not run yet. */
function wholeBytecode(source: string, filename: string): Buffer {
  const v8 = process.getBuiltinModule("node:v8");
  v8.setFlagsFromString("--no-lazy");
  const script = new Script(source, { filename });
  v8.setFlagsFromString("--lazy");
  return script.createCachedData();
}

/**
 * Compiles a chunk. Its bytecode is kept beside it, for each version of Node, if the folder can be written. V8 checks
 * only the length of the code, so the kept file starts with the code that it was made from, and a zero byte.
 */
export function compile(folder: string, name: string, read?: Buffer): Script {
  const filename = `${folder}/${name}`;
  const code = read ?? readFileSync(filename);
  const source = `(function (module, require, __dirname) {${code.toString()}\n})`;
  const file = `${folder}/bytecode/${process.version}-${process.arch}/${name}.bin`;
  const kept = tryOr(undefined, () => readFileSync(file));
  if (kept?.[code.length] === 0 && code.compare(kept, 0, code.length) === 0)
    return new Script(source, { filename, cachedData: kept.subarray(code.length + 1) });

  try {
    accessSync(folder, constants.W_OK);
    writeAtomically(file, Buffer.concat([code, Buffer.of(0), wholeBytecode(source, filename)]));
  } catch {
    // It runs all the same, a few milliseconds later.
  }
  return new Script(source, { filename });
}
