import { join, relative } from "node:path";
import { type Config, CONFIG_FILE, PLAIN_CONFIG } from "../scripture/config/config.ts";
import { ignoringTemplates, TEMPLATE_SETTINGS } from "../scripture/config/template-folders.ts";
import { cached, openCache } from "./cache.ts";
import { readIfPresent } from "../system/disk.ts";
import type { Place } from "./place.ts";

/** Cached, because loading the YAML and schema libraries takes longer than most commands. */
const readConfig = (place: Place, text: string): Promise<Config> =>
  // Two are kept, since a change of the settings is judged under the old and the new.
  cached(openCache<Config>(place, "config", text, 2), async () => {
    const { parseConfig } = await import("../scripture/config/parse-config.ts");
    return parseConfig(text, relative(process.cwd(), join(place.vault, CONFIG_FILE)));
  });

let last: readonly [texts: string, config: Config] | undefined;

/**
 * The same text gives the same object, so that two states of a vault can share their typed notes. Obsidian's own
 * settings come from the disk, since many projects do not commit them.
 */
export async function configFrom(place: Place, text: string): Promise<Config> {
  const obsidian = TEMPLATE_SETTINGS.map((path) => readIfPresent(join(place.vault, path)));
  const texts = [text, ...obsidian].join("\0");
  if (last?.[0] !== texts) last = [texts, ignoringTemplates(await readConfig(place, text), obsidian)];
  return last[1];
}

/** The working tree's settings. */
export async function loadConfig(place: Place): Promise<Config> {
  const text = readIfPresent(join(place.vault, CONFIG_FILE));
  return text === undefined ? PLAIN_CONFIG : configFrom(place, text);
}
