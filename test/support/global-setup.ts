import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Makes the folder in which one run of the tests keeps the projects that it has set up. See `project`. */
export default function setup({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), "nw-kb-projects-"));
  provide("projects", folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
