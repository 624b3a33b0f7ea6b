import { copyFileSync } from "node:fs";
import { build } from "esbuild";
import { buildId, lateScanner } from "./cli.ts";
import { noteLibraries } from "./notices.ts";

/** The three files that Obsidian loads. */
export async function buildPlugin(): Promise<void> {
  await build({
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
    plugins: [noteLibraries, lateScanner("./src/notes/secret-scanner.ts")],
  });
  await build({ entryPoints: ["styles.css"], outfile: "dist/styles.css", bundle: true });
  copyFileSync("manifest.json", "dist/manifest.json");
}
