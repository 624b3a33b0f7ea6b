import type { Config } from "./config.ts";
import { tryOr } from "../../errors.ts";

/** Where Obsidian's Templates and the Templater plugin keep the name of their folder. */
export const TEMPLATE_SETTINGS = [
  ".obsidian/templates.json",
  ".obsidian/plugins/templater-obsidian/data.json",
];

function folderIn(settings: string): string[] {
  const { folder, templates_folder: named = folder } = JSON.parse(settings) as Record<string, unknown>;
  return typeof named === "string" ? [named.trim().replace(/^\.?\/+|\/+$/g, "")] : [];
}

/** The settings, with the folders of templates ignored. `texts` are those of TEMPLATE_SETTINGS. */
export function ignoringTemplates(config: Config, texts: readonly (string | undefined)[]): Config {
  // Nobody reviews Obsidian's settings, so they cannot hide the folder of a type from the gate.
  const holdsNotes = (folder: string): boolean =>
    Object.values(config.schema).some((type) => `${type.folder}/`.startsWith(`${folder}/`));
  // A file may be half saved.
  const folders = texts
    .flatMap((text) => (text ? tryOr([], () => folderIn(text)) : []))
    .filter(
      (folder) => !/^\.?$|[*?{}]|^!/.test(folder) && !holdsNotes(folder) && !config.ignore.includes(folder),
    );
  return folders.length > 0 ? { ...config, ignore: [...config.ignore, ...folders] } : config;
}
