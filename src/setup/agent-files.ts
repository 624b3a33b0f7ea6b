import { readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { DEFAULT_CLIENT } from "../clients/all.ts";
import type { ClientSetup } from "../clients/client.ts";
import { type AgentFile, type AgentTexts, callsHook, withBlock, withoutBlock } from "../clients/files.ts";
import { Failure, messageOf } from "../errors.ts";
import { bytesIfPresent, readIfPresent, realPath, writeAtomically } from "../system/disk.ts";
import { shipped } from "../system/package.ts";
import { type Place, projectRoot } from "../workspace/place.ts";
import { installRecordFile } from "../workspace/paths.ts";
import { decode, isWithin } from "../workspace/vault-files.ts";

export interface FileEdit {
  /** Absolute, with links followed. */
  readonly file: string;
  /** Missing where there is no such file. */
  readonly before?: string;
  readonly after?: string;
}

export interface InstallPlan {
  readonly edits: readonly FileEdit[];
  /** What was left alone, and why. */
  readonly remarks: readonly string[];
}

/** What each file held before `init`. Undoing the edit cannot tell whether there was an empty file, or an empty `hooks`. */
function recorded(place: Place): FileEdit[] {
  try {
    return JSON.parse(readIfPresent(installRecordFile(place)) ?? "[]") as FileEdit[];
  } catch {
    return [];
  }
}

/** AGENTS.md, which clients share, and the files of each of these clients. */
export function agentFiles(place: Place, setups: readonly ClientSetup[]): AgentFile[] {
  const root = projectRoot(place);
  const vault = place.repo ? place.prefix : root === place.vault ? "" : "vault/";
  const texts: AgentTexts = (name) =>
    readFileSync(shipped(`src/setup/texts/${name}.md`), "utf8").replaceAll("{{vault}}", () => vault);
  const contract = texts("contract");
  return [
    {
      path: "AGENTS.md",
      add: (text) => withBlock(text, contract),
      remove: (text) => withoutBlock(text, [contract]),
    },
    ...setups.flatMap((setup) => setup.files(root, texts)),
  ];
}

/** Works out every edit before any is made, so that a file which cannot be read leaves nothing half done. */
export async function planAgentFiles(place: Place, way: "add" | "remove"): Promise<InstallPlan> {
  const root = projectRoot(place);
  const record = way === "remove" ? recorded(place) : [];
  const edits: FileEdit[] = [];
  const remarks: string[] = [];
  for (const { path, [way]: change } of agentFiles(place, [await DEFAULT_CLIENT.setup()])) {
    const file = realPath(join(root, path));
    if (!isWithin(root, file))
      remarks.push(`${path} links to a file outside the project, and was left alone.`);
    // CLAUDE.md is often a link to AGENTS.md.
    if (!isWithin(root, file) || edits.some((edit) => edit.file === file)) continue;
    const bytes = bytesIfPresent(file);
    const before = bytes && decode(path, bytes);
    const known = record.find((edit) => edit.file === file && edit.after === before);
    try {
      const changed = change(before ?? "");
      const after = known ? known.before : changed === (before ?? "") ? before : changed || undefined;
      if (after !== before) edits.push({ file, before, after });
      if (way === "remove" && /^name: nw-kb-|<!-- nw-kb: begin/m.test(after ?? ""))
        remarks.push(`${path} has edits of yours in nw-kb's text, so that text was left for you to remove.`);
    } catch (error) {
      throw new Failure(`${path}: ${messageOf(error)}. Nothing was changed: mend it, and try again.`);
    }
  }
  return { edits, remarks };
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

export function installAgentFiles(place: Place, plan: InstallPlan): string[] {
  const record = recorded(place);
  // A file that held some of nw-kb already has no earlier state to go back to.
  const fresh = plan.edits.filter(({ before }) => !callsHook(before ?? ""));
  const kept = record.filter(({ file }) => !plan.edits.some((edit) => edit.file === file));
  // Private, since a server's settings may hold a key.
  if (plan.edits.length > 0)
    writeAtomically(installRecordFile(place), JSON.stringify([...kept, ...fresh]), { mode: 0o600 });
  return apply(place, plan);
}

export function removeAgentFiles(place: Place, plan: InstallPlan): string[] {
  const changed = apply(place, plan);
  rmSync(installRecordFile(place), { force: true });
  return changed;
}
