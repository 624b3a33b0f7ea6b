import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { build, type BuildOptions, type Plugin, transform } from "esbuild";
import { compile } from "../../src/cli/bytecode.ts";
import { link } from "./link.ts";
import { noteLibraries } from "./notices.ts";

/** Changes whenever the code does, so that no cache outlives the code that wrote it. */
export function buildId(): string {
  const sources = readdirSync("src", { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".ts"))
    .sort()
    .map((path) => join("src", path));
  const hash = createHash("sha1");
  for (const path of ["package.json", ...sources]) hash.update(readFileSync(path));
  return hash.digest("hex").slice(0, 12);
}

const SATTERI_NAMES = /\{.*\}/.exec(readFileSync("node_modules/satteri/dist/binding.js", "utf8"))?.[0] ?? "";

/** Stand-ins for what a library loads at its start: the library, what it imports, and the code to give it. */
const STAND_INS = [
  // Only for subcommands that are programs of their own.
  ["commander", "node:child_process", ""],
  // Its JavaScript is bundled, so package.json pins the version of its native half.
  [
    "satteri",
    "#binding",
    `import { loadAddon } from "./src/store/addon.ts";
    export const ${SATTERI_NAMES} =
      loadAddon("satteri", (build) => "@bruits/satteri-" + build + "/satteri_napi." + build + ".node");`,
  ],
] as const;

const standIns: Plugin = {
  name: "stand-ins",
  setup(build) {
    for (const [library, path, contents] of STAND_INS) {
      const filter = new RegExp(`^${path}$`);
      build.onResolve({ filter }, ({ importer }) =>
        importer.includes(join("node_modules", library)) ? { path, namespace: library } : undefined,
      );
      build.onLoad({ filter, namespace: library }, () => ({ contents, resolveDir: "." }));
    }
  },
};

/**
 * For a build that is one file: a stand-in that loads the scanner from `file` when it is first called. Masking is
 * synchronous, so `import()` will not do. With no file, the scanner is left out.
 */
export const lateScanner = (file?: string): Plugin => ({
  name: "late-scanner",
  setup(build) {
    const namespace = "late-scanner";
    const contents = `export const scanForSecrets = (text) => ${file ? `require("${file}").scanForSecrets(text)` : "[]"};`;
    build.onResolve({ filter: /^\.\/secret-scanner\.ts$/ }, ({ path }) => ({ path, namespace }));
    build.onLoad({ filter: /./, namespace }, () => ({ contents, resolveDir: "." }));
  },
});

/** These bring libraries that their importers seldom need. As entry points, they get chunks of their own. */
const SELDOM_NEEDED = [
  "store/reader",
  "notes/secret-scanner",
  "notes/full-yaml",
  "notes/yaml",
  "scripture/suggest",
  "scripture/wildcards",
];

/**
 * A command should load only what it needs, and Node starts CommonJS faster than ES modules. esbuild splits
 * only ES modules, so each chunk is converted afterwards.
 */
export async function buildCli(): Promise<void> {
  const shared = {
    bundle: true,
    platform: "node",
    target: "node20",
    define: { BUILD_ID: JSON.stringify(buildId()), "import.meta.dirname": "__dirname" },
  } satisfies BuildOptions;
  await build({ ...shared, entryPoints: ["src/cli/launch.ts"], outfile: "dist/nw-kb.cjs" });
  const { outputFiles } = await build({
    ...shared,
    entryPoints: ["cli/main", ...SELDOM_NEEDED].map((name) => `src/${name}.ts`),
    entryNames: "[name]",
    chunkNames: "[name]-[hash]",
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    splitting: true,
    format: "esm",
    mainFields: ["module", "main"],
    plugins: [noteLibraries, standIns],
    sourcemap: "external",
    sourcesContent: false,
    write: false,
  });
  const texts = new Map(outputFiles.map(({ path, text }) => [basename(path), text]));
  await Promise.all(
    outputFiles
      .filter(({ path }) => path.endsWith(".cjs"))
      .map(async ({ path, text }) => {
        // `link` moves no line of code, so the first step's map still holds, and esbuild joins it to the second's.
        const firstMap = `data:application/json;base64,${Buffer.from(texts.get(`${basename(path)}.map`) ?? "").toString("base64")}`;
        const linked = link(text, (name) => texts.get(name));
        const { code, map } = await transform(`${linked.code}\n//# sourceMappingURL=${firstMap}`, {
          define: linked.define,
          banner: '"use strict";',
          footer: `//# sourceMappingURL=${basename(path)}.map`,
          format: "cjs",
          supported: { "dynamic-import": false },
          minifyWhitespace: true,
          lineLimit: 200,
          sourcemap: "external",
          sourcesContent: false,
        });
        writeFileSync(path, code);
        writeFileSync(`${path}.map`, map);
        compile(dirname(path), basename(path));
      }),
  );
}
