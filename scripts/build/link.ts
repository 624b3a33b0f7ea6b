import { remembered } from "../../src/notes/remember.ts";

const IMPORT = /^import (?:\{([^}]*)\} from )?("\.\/[\w-]+\.cjs"|"node:[\w/]+");$/gm;
const EXPORT = /^export \{([^}]*)\};\s*$(?![^])/m;

/** The names in `a, b as c`, each before and after its `as`. */
const namesIn = (list = ""): (readonly [string, string])[] =>
  Array.from(list.matchAll(/([\w$]+)(?: as ([\w$]+))?/g), ([, name = "", alias = name]) => [name, alias]);

/** esbuild writes each module's path above its code. */
const librariesIn = remembered((chunk): string[] => [
  ...new Set(chunk.match(/^\/\/ .*node_modules\/(?:@[^/]+\/)?[^/]+/gm)),
]);

/**
 * Turns one of esbuild's chunks into CommonJS in which an import is loaded when it is first used, so that a command
 * pays only for the code that it runs. `define` tells esbuild to write `$1.name` for each imported name. `$1` starts
 * as a stand-in, which loads the module and puts it in its own place.
 */
export function link(
  chunk: string,
  chunkNamed: (name: string) => string | undefined,
): { code: string; define: Record<string, string> } {
  const exported = namesIn(EXPORT.exec(chunk)?.[1]);
  const reassigned = new Set(
    Array.from(chunk.matchAll(/^ +([\w$]+) (?:\?\?|\|\||[-+])?= .*;$/gm), ([, name]) => name),
  );
  const changing = exported.find(([local]) => reassigned.has(local));
  if (changing)
    throw new Error(`The export ${changing.join(" as ")} is assigned to later. Export a function instead.`);

  // A library may rely on what its other modules do as they load. Our own modules do nothing then.
  const isEager = (from: string): boolean =>
    librariesIn(chunkNamed(from.slice(3, -1)) ?? "").some((name) => librariesIn(chunk).includes(name));
  const define: Record<string, string> = {};
  const code = chunk
    .replace(IMPORT, (whole, names: string | undefined, from: string, at: number) => {
      if (!names) return isEager(from) ? `require(${from});` : "";
      const module = `$import${at}`;
      for (const [name, local] of namesIn(names)) define[local] = `${module}.${name}`;
      const late = `new Proxy({}, { get: (_, name) => (${module} = require(${from}))[name] })`;
      // No line of code may move, for the source map's sake.
      return `var ${module} = ${isEager(from) ? `require(${from})` : late};${whole.replace(/.+/g, "")}`;
    })
    .replace(
      EXPORT,
      () => `module.exports = {${exported.map(([local, name]) => `${name}: ${local}`).join()}};`,
    );
  return { code, define };
}
