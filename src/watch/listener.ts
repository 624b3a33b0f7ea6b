import { existsSync } from "node:fs";
import type { Listener } from "../clients/client.ts";
import { watchStateFile } from "../workspace/paths.ts";
import { inGit } from "../workspace/place.ts";

/** Loads nothing while the watch is off. */
export const listen: Listener = async ({ client, event, place }) =>
  inGit(place) && existsSync(watchStateFile(place.repo, place.agent))
    ? (await import("./hear.ts")).hear(place, client, event)
    : undefined;
