// The server stays where the client started it, while an agent or a subagent may move to another worktree. So the
// hook before each call leaves word of the caller's folder, under the id that Claude Code also gives the server.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent, writeAtomically } from "../system/disk.ts";
import type { HookEvent } from "../clients/events.ts";
import { agentName, type Place } from "../workspace/place.ts";
import { contextsFolder } from "../workspace/paths.ts";

const fileOf = (place: Place, call: string): string => join(contextsFolder(place), agentName(`call.${call}`));

export function announceCaller(place: Place, { tool_use_id, cwd }: HookEvent): void {
  if (tool_use_id) writeAtomically(fileOf(place, tool_use_id), cwd);
}

/** The folder that a call came from, if a hook announced it. */
export function callerOf(place: Place, meta: Readonly<Record<string, unknown>> = {}): string | undefined {
  const call = meta["claudecode/toolUseId"];
  if (typeof call !== "string") return undefined;
  const folder = readIfPresent(fileOf(place, call));
  rmSync(fileOf(place, call), { force: true });
  return folder;
}
