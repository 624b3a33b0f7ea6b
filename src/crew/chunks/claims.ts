// The note says who has a chunk. The claim makes that exclusive, and lasts through a stash, a rebase or a reset.
import { rmSync } from "node:fs";
import { Refusal } from "../../errors.ts";
import { type CrewPlace } from "../../workspace/crew-place.ts";
import { writeAtomically } from "../../system/disk.ts";
import { lastWriteFile } from "../../workspace/paths.ts";
import { isVault, placeOf } from "../../workspace/place.ts";
import type { Config } from "../../scripture/config/config.ts";
import { statusOf } from "../../scripture/properties.ts";
import { fold } from "../../scripture/schema.ts";
import type { BareScripture, TypedNote } from "../../scripture/scripture.ts";
import { propertiesOnly, textIn } from "../../workspace/lines/versions.ts";
import { isSame } from "../members.ts";
import { isPresent } from "../presence.ts";
import { type Crew, existingCrew } from "../state.ts";
import { wasGivenBack } from "./given-back.ts";

interface Claim {
  readonly chunk: string;
  readonly agent: string;
  readonly vault: string;
  readonly path: string;
  readonly at: number;
  /** The presence of the process that has yet to write the note. */
  readonly writer: string | null;
}

/** A finished chunk's claim is kept this long, for a rival that read the notes just before. */
const GRACE = 60_000;

function statusIn(config: Config, claim: Claim): string {
  const note = propertiesOnly(config, claim.path, textIn(claim.vault, claim.path));
  return note ? statusOf(note) : "todo";
}

const isOwn = (place: CrewPlace, claim: Claim): boolean =>
  claim.vault === place.vault && isSame(claim.agent, place.agent);

const claimOn = (crew: Crew, id: string): Claim | undefined =>
  crew.database.get<Claim>("SELECT * FROM claims WHERE chunk = ?", fold(id));

/** Whether a claim keeps the chunk from this agent. */
function stands(crew: Crew, config: Config, claim: Claim): boolean {
  if (isPresent(crew, claim.writer)) return true;
  if (!isVault(claim.vault)) return false;
  if (statusIn(config, claim) !== "todo") return true;
  // The claim is void if its process died before it wrote the note. If git undid the edit, only its owner may claim again.
  return claim.writer === null && !isOwn(crew, claim);
}

async function hasEnded(config: Config, claim: Claim): Promise<boolean> {
  const isOld = claim.at < Date.now() - GRACE;
  if (!isVault(claim.vault)) return isOld;
  if (/^(done|dropped)$/.test(statusIn(config, claim))) return isOld;
  return !claim.writer && wasGivenBack(placeOf(claim.vault), config, claim.path, claim.at);
}

function deleteClaim(crew: Crew, claim: Claim): void {
  if (claimOn(crew, claim.chunk)?.at !== claim.at) return;
  crew.database.run("DELETE FROM claims WHERE chunk = ?", claim.chunk);
  if (isVault(claim.vault)) rmSync(lastWriteFile(placeOf(claim.vault), claim.path), { force: true });
}

/** By path, those of these chunks that are claimed, each with by whom. Claims that have ended are deleted first. */
export async function claimedChunks(
  place: CrewPlace,
  own: BareScripture,
  chunks: readonly TypedNote[],
): Promise<Map<string, string>> {
  const crew = existingCrew(place);
  if (!crew) return new Map();
  for (const claim of crew.database.all<Claim>("SELECT * FROM claims")) {
    if (await hasEnded(own.config, claim)) crew.database.transaction(() => deleteClaim(crew, claim));
  }
  return new Map(
    chunks.flatMap(({ id, path }) => {
      const claim = claimOn(crew, id);
      if (!claim || !stands(crew, own.config, claim)) return [];
      const isUnwritten = !claim.writer && statusIn(own.config, claim) !== "doing";
      return [
        [path, `claimed by ${claim.agent}${isUnwritten ? `; to free it: nw-kb next --release ${id}` : ""}`],
      ];
    }),
  );
}

/** The first of these chunks that nobody has, now this agent's. */
export function claimFirst<Chunk extends { readonly id: string; readonly path: string }>(
  crew: Crew,
  config: Config,
  chunks: readonly Chunk[],
  writer: string,
): Chunk | undefined {
  return crew.database.transaction(() => {
    const chunk = chunks.find(({ id }) => {
      const claim = claimOn(crew, id);
      return !claim || !stands(crew, config, claim);
    });
    if (!chunk) return undefined;
    const values = [fold(chunk.id), crew.agent, crew.vault, chunk.path, Date.now(), writer];
    crew.database.run("REPLACE INTO claims VALUES (?, ?, ?, ?, ?, ?)", ...values);
    writeAtomically(lastWriteFile(crew, chunk.path), "");
    return chunk;
  });
}

export const confirmClaim = (crew: Crew, writer: string): void =>
  void crew.database.run("UPDATE claims SET writer = NULL WHERE writer = ?", writer);

/** Ends this agent's claim, or another agent's if that one's note no longer says doing. */
export function dropClaim(crew: Crew, config: Config, id: string): void {
  crew.database.transaction(() => {
    const claim = claimOn(crew, id);
    if (claim && !isOwn(crew, claim) && statusIn(config, claim) === "doing") {
      throw new Refusal(
        `${claim.agent} has ${id}. Ask for it, or as that agent run this in ${claim.vault}: nw-kb next --release ${id}`,
      );
    }
    if (claim) deleteClaim(crew, claim);
  });
}
