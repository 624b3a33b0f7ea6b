// The MCP server stays where the client started it, while an agent may move to another worktree. So the hook
// before each call records the caller's folder, under the id that the client also gives the server.
import { rmSync } from "node:fs";
import { readIfPresent, writeAtomically } from "../system/disk.ts";
import { CLIENTS } from "../clients/all.ts";
import type { Place } from "../workspace/place.ts";
import { contextFile } from "../workspace/paths.ts";

const fileOf = (place: Place, call: string): string => contextFile(place, `call.${call}`);

export const announceCaller = (place: Place, call: string, folder: string): void =>
  writeAtomically(fileOf(place, call), folder);

/** The folder that a call came from, if a hook announced it. */
export function callerOf(place: Place, meta: Readonly<Record<string, unknown>> = {}): string | undefined {
  const call = CLIENTS.map((client) => client.mcpCall?.(meta)).find(Boolean);
  if (!call) return undefined;
  const folder = readIfPresent(fileOf(place, call));
  rmSync(fileOf(place, call), { force: true });
  return folder;
}
