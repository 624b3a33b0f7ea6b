import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isHidden } from "../notes/note.ts";
import { bodyOf } from "../notes/sections.ts";
import { CONFIG_FILE } from "../scripture/config/config.ts";
import { globMatcher } from "../scripture/globs.ts";
import { canonicalValue, fold, type TypeSchema } from "../scripture/schema.ts";
import { loadConfig } from "../workspace/config.ts";
import { namesIn, readIfPresent, TEMPORARY, writeAtomically } from "../system/disk.ts";
import { fields, git } from "../git/git.ts";
import { shipped } from "../system/package.ts";
import { type Place, placeOf, slashed } from "../workspace/place.ts";

const TEMPLATES = "templates";

/** For editors, to check nw-kb.yaml by. It is generated, so `init` renews it. */
export const JSON_SCHEMA = "nw-kb.schema.json";

const filesIn = (folder: string, within = ""): string[] =>
  readdirSync(join(folder, within), { withFileTypes: true }).flatMap((entry) => {
    const path = slashed(join(within, entry.name));
    return isHidden(path) ? [] : entry.isDirectory() ? filesIn(folder, path) : path;
  });

/** In a vault at the repository's root, what git ignores is not the vault's. */
const filesOf = async ({ vault, repo, prefix }: Place): Promise<string[]> =>
  repo && !prefix
    ? fields(await git(vault, ["ls-files", "-zco", "--exclude-standard"])).filter((path) => !isHidden(path))
    : filesIn(vault);

/** Whether `type: charter` and `status: draft` are all that the project's schema asks of a charter. */
const takesDrafts = (charter: TypeSchema | undefined): boolean =>
  charter?.sections.length === 0 &&
  Object.entries(charter.properties).every(([key, property]) =>
    key === "status" ? canonicalValue(property, "draft") : !property.required && !property["required-when"],
  );

/** Adds what the vault lacks of the template, and a folder for each type. Returns the files that it wrote. */
export async function installVault(place: Place): Promise<string[]> {
  const read = (path: string): string => readFileSync(shipped(`vault-template/${path}`), "utf8");
  const written: string[] = [];
  const add = (path: string, content: string): void => {
    const file = join(place.vault, path);
    if (
      existsSync(file) &&
      (path !== JSON_SCHEMA || readIfPresent(file)?.replaceAll("\r\n", "\n") === content)
    )
      return;
    writeAtomically(file, content);
    written.push(file);
  };
  const files = await filesOf(place);
  // With a second file of one name, links to the first could lead to the second.
  const taken = new Set(files.map((path) => fold(basename(path))));
  const template = filesIn(shipped("vault-template"));
  // Templates of the project's own are not added to. Those of an init that was killed are completed.
  const hasTemplates = files.some(
    (path) =>
      fold(path).startsWith(`${TEMPLATES}/`) &&
      !(template.includes(path) && readIfPresent(join(place.vault, path)) === read(path)),
  );
  add(CONFIG_FILE, read(CONFIG_FILE));
  add(JSON_SCHEMA, read(JSON_SCHEMA));
  const { schema, ignore } = await loadConfig(placeOf(place.vault));

  for (const path of template.filter((one) => !taken.has(fold(basename(one))))) {
    if (!path.startsWith(`${TEMPLATES}/`))
      add(path, takesDrafts(schema.charter) ? read(path) : bodyOf(read(path)));
    // A template must not count as a note.
    else if (!hasTemplates && globMatcher(ignore)(path)) add(path, read(path));
  }
  for (const { folder } of Object.values(schema)) {
    if (namesIn(join(place.vault, folder)).every((name) => name.endsWith(TEMPORARY)))
      add(`${folder}/.gitkeep`, "");
  }
  return written;
}
