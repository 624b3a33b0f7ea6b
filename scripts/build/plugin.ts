import { appendFileSync, copyFileSync, existsSync } from "node:fs";
import { build, type Plugin } from "esbuild";
import { buildId, lateScanner } from "./cli.ts";
import { noteLibraries, noticesComment } from "./notices.ts";

/** Only the code that runs git may ask for Node, so that the plugin loads where there is none. */
const nodeForGitOnly: Plugin = {
  name: "node-for-git-only",
  setup(build) {
    // simple-git's helper names the module without its prefix. So does gray-matter, which can do without it.
    build.onResolve({ filter: /^fs$/ }, ({ importer }) =>
      importer.includes("gray-matter") ? undefined : { path: "node:fs", external: true },
    );
    // secretlint needs it only to name a key file, which it is never given.
    build.onResolve({ filter: /^node:path$/ }, ({ path, importer }) =>
      importer.includes("@secretlint") ? { path, namespace: "absent" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "absent" }, () => ({ contents: "export default {};" }));
  },
};

/** The three files that Obsidian loads. */
export async function buildPlugin(): Promise<void> {
  const { metafile } = await build({
    metafile: true,
    entryPoints: ["src/plugin/main.ts"],
    outfile: "dist/main.js",
    bundle: true,
    minify: true,
    format: "cjs",
    target: "es2023",
    external: ["obsidian", "node:*"],
    // Only git needs Node. gray-matter also keeps a Buffer of each input, which nothing reads.
    banner: { js: '"use strict"; var Buffer = globalThis.Buffer ?? { from: String };' },
    // The plugin reads none of the files that ship beside the command.
    define: { BUILD_ID: JSON.stringify(buildId()), "import.meta.dirname": '""' },
    plugins: [noteLibraries, nodeForGitOnly, lateScanner("./src/notes/secret-scanner.ts")],
  });
  appendFileSync(
    "dist/main.js",
    noticesComment(Object.keys(metafile.inputs).filter((path) => existsSync(path))),
  );
  await build({ entryPoints: ["styles.css"], outfile: "dist/styles.css", bundle: true });
  copyFileSync("manifest.json", "dist/manifest.json");
}
