import { existsSync, readdirSync, readFileSync, readlinkSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { CLIENTS, DEFAULT_CLIENT } from "../clients/all.ts";
import type { Client } from "../clients/client.ts";
import {
  type AgentFile,
  type AgentTexts,
  callsHook,
  commentedFile,
  instructionsFile,
} from "../clients/files.ts";
import { Failure, messageOf, tryOr } from "../errors.ts";
import {
  bytesIfPresent,
  readIfPresent,
  readJson,
  realPath,
  statOf,
  upwards,
  writeAtomically,
} from "../system/disk.ts";
import { shipped } from "../system/package.ts";
import { type Place, projectRoot } from "../workspace/place.ts";
import { installRecordFile } from "../workspace/paths.ts";
import { decode, isWithin } from "../workspace/vault-files.ts";
import { hookManagerFiles } from "./hook-managers.ts";
import { JSON_SCHEMA } from "./vault-template.ts";

export interface FileEdit {
  /** Absolute, with links followed. */
  readonly file: string;
  /** Missing where there is no such file. */
  readonly before?: string;
  readonly after?: string;
}

export interface InstallPlan {
  readonly clients: readonly Client[];
  readonly edits: readonly FileEdit[];
  /** What was left alone, and why. */
  readonly remarks: readonly string[];
}

/** What each file held before `init`. Undoing the edit cannot tell whether there was an empty file, or an empty `hooks`. */
const recorded = (place: Place): FileEdit[] => (readJson(installRecordFile(place)) ?? []) as FileEdit[];

const wiredClientsFile = (place: Place): string => join(dirname(installRecordFile(place)), "clients");

/**
 * The clients that the project is wired for: those just named, those that `init` was given before in this clone, and
 * those whose committed hooks call nw-kb. With none of these, the default one.
 */
export async function wiredClients(place: Place, named: readonly Client[] = []): Promise<Client[]> {
  const remembered = readIfPresent(wiredClientsFile(place))?.split("\n") ?? [];
  const wired: Client[] = [];
  for (const client of CLIENTS) {
    const hooks = readIfPresent(join(projectRoot(place), (await client.setup()).hooksFile)) ?? "";
    if (named.includes(client) || remembered.includes(client.name) || callsHook(hooks)) wired.push(client);
  }
  return wired.length > 0 ? wired : [DEFAULT_CLIENT];
}

/** Where a write to a path would land. A link counts even if its target is yet to be made, unless links go in a circle. */
function targetOf(path: string, hops = 20): string {
  if (existsSync(path)) return realPath(path);
  const folder = targetOf(dirname(path), hops);
  const file = join(folder, basename(path));
  const link = hops > 0 && tryOr(undefined, () => readlinkSync(file));
  return link ? targetOf(resolve(folder, link), hops - 1) : file;
}

/** Obsidian rewrites its settings in its own style, and the rest is generated. */
function formatterFile(vault: string, files: readonly AgentFile[]): AgentFile {
  const folder = `/${vault.replace(/[[\]*?\\]/g, "\\$&")}`;
  const scripts = files.flatMap(({ path }) => (path.endsWith(".js") ? `/${path}` : []));
  return commentedFile(".prettierignore", [`${folder}.obsidian/`, folder + JSON_SCHEMA, ...scripts]);
}

/** The files that clients share, those of each of these clients, and the settings of the project's other tools. */
export async function agentFiles(place: Place, clients: readonly Client[]): Promise<AgentFile[]> {
  const root = projectRoot(place);
  const vault = place.repo ? place.prefix : root === place.vault ? "" : "vault/";
  const texts: AgentTexts = (name) =>
    readFileSync(shipped(`src/setup/texts/${name}.md`), "utf8").replaceAll("{{vault}}", () => vault);
  const setups = await Promise.all(clients.map((client) => client.setup()));
  const own = setups.flatMap((setup) => setup.files(root, texts));
  const all = [
    instructionsFile("AGENTS.md", () => texts("contract")),
    ...own,
    formatterFile(vault, own),
    ...(place.repo ? hookManagerFiles(root) : []),
  ];
  // Clients share some files, and CLAUDE.md is often a link to AGENTS.md.
  const real = all.map(({ path }) => targetOf(join(root, path)));
  return all.filter((_, at) => real.indexOf(real[at] ?? "") === at);
}

const MENTIONS_NW_KB = /nw-kb/;

/** Works out every edit before any is made, so that a file which cannot be read leaves nothing half done. */
export async function planAgentFiles(
  place: Place,
  way: "add" | "remove",
  named: readonly Client[] = [],
): Promise<InstallPlan> {
  const root = projectRoot(place);
  const record = way === "remove" ? recorded(place) : [];
  const clients = way === "remove" ? CLIENTS : await wiredClients(place, named);
  const edits: FileEdit[] = [];
  const remarks: string[] = [];
  for (const { path, withholds, [way]: change } of await agentFiles(place, clients)) {
    const file = targetOf(join(root, path));
    const bytes = bytesIfPresent(file);
    if (way === "remove" && !MENTIONS_NW_KB.test(bytes?.toString() ?? "")) continue;
    if (!isWithin(root, file)) {
      remarks.push(`${path} links to a file outside the project, and was left alone.`);
      continue;
    }
    const before = bytes && decode(path, bytes);
    const known = record.find((edit) => edit.file === file && edit.after === before);
    try {
      const folder = [...upwards(dirname(file))].find((one) => existsSync(one)) ?? root;
      if (!statOf(folder)?.isDirectory())
        throw new Failure(`${relative(root, folder)} is a file, and must be a folder`);
      const changed = change(before ?? "");
      const after = known ? known.before : changed === (before ?? "") ? before : changed || undefined;
      if (after !== before) edits.push({ file, before, after });
      if (way === "add" && withholds?.(changed))
        remarks.push(
          `${path} has edits of yours, so nw-kb's part of it was not renewed. For this version's, delete that part and run init again.`,
        );
      if (way === "remove" && /^name: nw-kb-|nw-kb: begin|nw-kb:\w{8}/m.test(after ?? ""))
        remarks.push(`${path} has edits of yours in nw-kb's text, so that text was left for you to remove.`);
    } catch (error) {
      throw new Failure(`${path}: ${messageOf(error)}. Nothing was changed: mend it, and try again.`);
    }
  }
  return { clients, edits, remarks };
}

function removeWithEmptyFolders(file: string, root: string): void {
  rmSync(file);
  for (let at = dirname(file); at !== root && readdirSync(at).length === 0; at = dirname(at)) rmdirSync(at);
}

/** Returns the files that it changed. */
function apply(place: Place, { edits }: InstallPlan): string[] {
  for (const { file, after } of edits) {
    if (after === undefined) removeWithEmptyFolders(file, projectRoot(place));
    else writeAtomically(file, after);
  }
  return edits.map(({ file }) => file);
}

/** Done first, so that an `init` that is killed is finished for the same clients by one with no flag. */
export const rememberClients = (place: Place, { clients }: InstallPlan): void =>
  writeAtomically(wiredClientsFile(place), clients.map(({ name }) => `${name}\n`).join(""));

export function installAgentFiles(place: Place, plan: InstallPlan): string[] {
  const record = recorded(place);
  // A file that held some of nw-kb already goes back to what it was before that, if that is known.
  const fresh = plan.edits.flatMap((edit) => {
    if (!MENTIONS_NW_KB.test(edit.before ?? "")) return edit;
    const first = record.find(({ file, after }) => file === edit.file && after === edit.before);
    return first ? { ...edit, before: first.before } : [];
  });
  const kept = record.filter(({ file }) => !plan.edits.some((edit) => edit.file === file));
  // Private, since a server's settings may hold a key.
  if (plan.edits.length > 0)
    writeAtomically(installRecordFile(place), JSON.stringify([...kept, ...fresh]), { mode: 0o600 });
  return apply(place, plan);
}

export function removeAgentFiles(place: Place, plan: InstallPlan): string[] {
  const changed = apply(place, plan);
  for (const file of [installRecordFile, wiredClientsFile]) rmSync(file(place), { force: true });
  return changed;
}
