import { build } from "esbuild";
import { lateScanner } from "./cli.ts";
import { noteLibraries } from "./notices.ts";

/** The HTML review's script and styles, which `review --html` puts inside the page. */
export async function buildPage(): Promise<void> {
  const shared = { bundle: true, minify: true, target: ["chrome111", "safari16.4", "firefox125"] };
  await Promise.all([
    build({
      ...shared,
      entryPoints: ["src/ui/page/main.ts"],
      outfile: "dist/page.js",
      // The page's data is masked before it is written.
      plugins: [noteLibraries, lateScanner()],
    }),
    build({
      ...shared,
      stdin: {
        contents: '@import "src/ui/page/theme.css"; @import "src/ui/styles/shared.css";',
        loader: "css",
        resolveDir: ".",
      },
      outfile: "dist/page.css",
    }),
  ]);
}
