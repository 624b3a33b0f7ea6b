import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Listener } from "../clients/events.ts";
import { inGit } from "../workspace/place.ts";

/** Loads nothing while the watch is off, and so spells out the path that saved.ts owns. */
export const listen: Listener = async ({ event, place }) =>
  inGit(place) && existsSync(join(place.repo.commonDir, "nw-kb", "watch", place.agent, "state.json"))
    ? (await import("./hear.ts")).hear(place, event)
    : undefined;
