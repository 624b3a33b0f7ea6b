import { existsSync, lstatSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { LINE_END, lineEndOf } from "../notes/source.ts";
import type { Schema } from "../scripture/schema.ts";
import { type Hue, lookOf } from "../ui/look.ts";
import { loadConfig } from "../workspace/config.ts";
import { readIfPresent, writeAtomically } from "../system/disk.ts";
import { basesFor } from "./obsidian-bases.ts";
import { shipped } from "../system/package.ts";
import type { Place } from "../workspace/place.ts";
import { tryOr } from "../errors.ts";

const PLUGIN_ID = "nw-kb";
export const PLUGIN_FILES = ["main.js", "manifest.json", "styles.css"];
/** Obsidian rewrites these as it is used: graph.json holds the zoom beside the colours. */
const UNTRACKED = [
  "/graph.json",
  "/workspace.json",
  "/workspace-mobile.json",
  "/workspaces.json",
  `/plugins/${PLUGIN_ID}/`,
];

/** The graph takes no theme variables, so these must read on light and dark alike. */
const RGB: Readonly<Record<Hue, number>> = {
  red: 0xe9535e,
  orange: 0xe98a2c,
  yellow: 0xd9b430,
  green: 0x35b570,
  cyan: 0x2fb8c2,
  blue: 0x4488ea,
  purple: 0x9074ee,
  pink: 0xe268ae,
  grey: 0x8c8d99,
};

const settingsFile = (place: Place, ...path: string[]): string => join(place.vault, ".obsidian", ...path);
const pluginFile = (place: Place, name = ""): string => settingsFile(place, "plugins", PLUGIN_ID, name);
const built = (name: string): string => readFileSync(shipped(`dist/${name}`), "utf8");

/** A list in one of Obsidian's settings files: the whole file, or its member `key`. None if it cannot be read. */
function settingsList(file: string, key?: string) {
  const text = readIfPresent(file)?.trim();
  const whole = tryOr(null, () => JSON.parse(text || (key ? "{}" : "[]")) as Record<string, unknown> | null);
  const items: unknown = key && whole ? (whole[key] ?? []) : whole;
  return Array.isArray(items) ? { whole, items: items as unknown[] } : undefined;
}

export interface InstallResult {
  readonly changed: string[];
  /** What was left undone, and why. */
  readonly remarks: string[];
}

function editList(
  outcome: InstallResult,
  file: string,
  edit: (items: unknown[]) => unknown[],
  key?: string,
): void {
  const list = settingsList(file, key);
  if (!list) {
    outcome.remarks.push(
      `${file} is not as Obsidian writes it, so it was left alone. Mend or delete it, and run this again.`,
    );
    return;
  }
  const edited = edit(list.items);
  if (isDeepStrictEqual(list.items, edited)) return;
  if (lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) {
    outcome.remarks.push(
      `${file} is a link that other vaults may share, so it was left alone. Make the change in Obsidian.`,
    );
    return;
  }
  outcome.changed.push(
    ...put(file, JSON.stringify(key ? { ...list.whole, [key]: edited } : edited, null, 2)),
  );
}

const enabledFile = (place: Place): string => settingsFile(place, "community-plugins.json");

const colourGroups = (schema: Schema) =>
  Object.entries(schema).map(([type, { aka = [] }]) => ({
    query: [...aka, type].map((name) => `[type:${JSON.stringify(name)}]`).join(" OR "),
    color: { a: 1, rgb: RGB[lookOf(type).hue] },
  }));

const queryOf = (group: unknown): unknown => (group as { query?: unknown } | null)?.query;

function put(file: string, text: string): string[] {
  if (readIfPresent(file) === text) return [];
  writeAtomically(file, text);
  return [file];
}

function keepOutOfGit(place: Place): string[] {
  const file = settingsFile(place, ".gitignore");
  const text = readIfPresent(file) ?? "";
  const missing = UNTRACKED.filter((line) => !text.split(LINE_END).includes(line));
  if (missing.length === 0) return [];
  const lines = [...(/[^\r\n]$/.test(text) ? [""] : []), ...missing, ""];
  return put(file, text + lines.join(lineEndOf(text)));
}

/** Installs and enables the plugin, and adds the graph colours and Bases that the vault lacks. */
export async function installObsidian(place: Place): Promise<InstallResult> {
  const { schema } = await loadConfig(place);
  const changed = [
    ...Object.entries(basesFor(schema)).flatMap(([path, text]) => {
      const file = join(place.vault, path);
      return existsSync(file) ? [] : put(file, text);
    }),
    ...keepOutOfGit(place),
    ...PLUGIN_FILES.flatMap((name) => put(pluginFile(place, name), built(name))),
  ];
  const outcome = { changed, remarks: [] };
  editList(outcome, enabledFile(place), (ids) => [...new Set([...ids, PLUGIN_ID])]);
  // The first group that matches gives the colour, so the user's own stay in front.
  const withColours = (groups: unknown[]): unknown[] => [
    ...groups,
    ...colourGroups(schema).filter(({ query }) => !groups.map(queryOf).includes(query)),
  ];
  editList(outcome, settingsFile(place, "graph.json"), withColours, "colorGroups");
  return outcome;
}

/** Takes the plugin out. The Bases and the graph's colours stay with the notes: they need no plugin. */
export function uninstallObsidian(place: Place): InstallResult {
  const folder = pluginFile(place);
  const outcome = { changed: existsSync(folder) ? [folder] : [], remarks: [] };
  rmSync(folder, { recursive: true, force: true });
  editList(outcome, enabledFile(place), (ids) => ids.filter((id) => id !== PLUGIN_ID));
  return outcome;
}

/** Why Obsidian would not run this version's plugin, if it would not. `nw-kb init` mends each cause. */
export function pluginTrouble(place: Place): string | undefined {
  if (!existsSync(pluginFile(place, "main.js"))) return "The Obsidian plugin is not installed in this vault.";
  if (PLUGIN_FILES.some((name) => readIfPresent(pluginFile(place, name)) !== built(name)))
    return "The Obsidian plugin in this vault is of another version than this command.";
  const isEnabled = settingsList(enabledFile(place))?.items.includes(PLUGIN_ID);
  return isEnabled ? undefined : "The Obsidian plugin is installed, but not enabled.";
}
