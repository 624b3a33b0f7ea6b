import { createHash } from "node:crypto";
import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { membersOf } from "../crew/members.ts";
import { readCache, writeCache } from "../workspace/cache.ts";
import { seatOf } from "../workspace/crew-seat.ts";
import { git } from "../git/git.ts";
import { inGit } from "../workspace/place.ts";
import { bytesOf } from "../store/saved.ts";
import { stampOf, statOf, UNSETTLED } from "../store/stamp.ts";
import type { IndexedWorkspace } from "../store/workspace.ts";

interface Kept {
  readonly key: string;
  readonly text: string;
  /** The span of time in which the handoff's age reads the same. */
  readonly from: number;
  readonly until: number;
}

/** A hash of all that the digest is made from. None beside a crew, whose worktrees and leases count too. */
async function keyOf(workspace: IndexedWorkspace, budget: number): Promise<string | undefined> {
  const { place, config, agent } = workspace;
  if (!inGit(place) || !place.configured) return undefined;
  const seat = await seatOf(place).catch(() => undefined);
  if (!seat || existsSync(seat.crew) || membersOf(seat).length > 1) return undefined;
  const { root, commonDir } = place.repo;
  const [status, ungated, branches, index] = await Promise.all([
    workspace.status(),
    workspace.isGateMissing(),
    git(root, ["for-each-ref", "refs/heads"]),
    workspace.index(),
  ]);
  const files = (status?.unstaged ?? []).map((path) => join(root, path));
  // The stamp of a link or a submodule does not change with what git would record for it.
  if (files.some((file) => statOf(file) && !lstatSync(file).isFile())) return undefined;
  const ofGit = ["config", "info/attributes", "shallow"].map((name) => join(commonDir, name));
  const stamps = [...files, ...ofGit, join(place.state, "runs")].map(
    (file) => statOf(file) && stampOf(file, Date.now()),
  );
  if (stamps.includes(UNSETTLED)) return undefined;
  // Times in notes are local.
  const zone = workspace.now().getTimezoneOffset();
  const facts = [agent, zone, budget, config, status, [...(status?.staged ?? [])], stamps, ungated, branches];
  return createHash("sha1")
    .update(JSON.stringify(facts))
    .update(bytesOf(index.entries().marks))
    .digest("hex");
}

/** The digest. While nothing changes the last one stands, since reading every note takes longer than git's status. */
export async function digestOf(
  workspace: IndexedWorkspace,
  budget = workspace.config.digest.budget,
): Promise<string> {
  const key = await keyOf(workspace, budget);
  const now = workspace.now().getTime();
  const kept = readCache(workspace.place, "digest") as Kept | undefined;
  if (key && kept?.key === key && now >= kept.from && now < kept.until) return kept.text;
  const { text, until } = await (await import("./fresh-digest.ts")).freshDigest(workspace, budget);
  if (key) writeCache(workspace.place, "digest", { key, text, from: now, until } satisfies Kept);
  return text;
}
