// The note says who has a chunk, and whether an arc has started. The claim makes that exclusive, and lasts through a
// stash, a rebase or a reset. For a finding or a regression, the claim alone says who has it.
import { rmSync } from "node:fs";
import { Refusal } from "../../errors.ts";
import { type CrewPlace } from "../../workspace/crew-place.ts";
import { writeAtomically } from "../../system/disk.ts";
import { lastWriteFile } from "../../workspace/paths.ts";
import { isVault, placeOf } from "../../workspace/place.ts";
import type { Row } from "../../reports/rows.ts";
import type { Config } from "../../scripture/config/config.ts";
import { fold } from "../../scripture/schema.ts";
import type { BareScripture, TypedNote } from "../../scripture/scripture.ts";
import { propertiesOnly, textIn } from "../../workspace/lines/versions.ts";
import { hasGone, isSame } from "../members.ts";
import { isPresent, present } from "../presence.ts";
import { type Crew, existingCrew } from "../state.ts";
import { isRepair, type Stage, stageOf, wasGivenBack } from "./given-back.ts";

interface Claim {
  /** The folded id of the note, whatever its type. */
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

const noteOf = (config: Config, claim: Claim): TypedNote | undefined =>
  propertiesOnly(config, claim.path, textIn(claim.vault, claim.path));

/** How far the claimant's worktree has got with it. */
function stageIn(config: Config, claim: Claim): Stage {
  const note = noteOf(config, claim);
  const stage = note ? stageOf(note) : "todo";
  return stage === "todo" && note && isRepair(note) ? "doing" : stage;
}

const isOwn = (place: CrewPlace, claim: Claim): boolean =>
  claim.vault === place.vault && isSame(claim.agent, place.agent);

const claimOn = (crew: Crew, id: string): Claim | undefined =>
  crew.database.get<Claim>("SELECT * FROM claims WHERE chunk = ?", fold(id));

/** Whether a claim keeps the chunk from this agent. */
function stands(crew: Crew, config: Config, claim: Claim): boolean {
  if (isPresent(crew, claim.writer)) return true;
  if (!isVault(claim.vault)) return false;
  if (stageIn(config, claim) !== "todo") return true;
  // The claim is void if its process died before it wrote the note. If git undid the edit, only its owner may claim again.
  return claim.writer === null && !isOwn(crew, claim);
}

async function hasEnded(crew: Crew, config: Config, claim: Claim): Promise<boolean> {
  const isOld = claim.at < Date.now() - GRACE;
  if (!isVault(claim.vault)) return isOld;
  if (stageIn(config, claim) === "done") return isOld;
  const note = noteOf(config, claim);
  if (note && isRepair(note)) return hasGone(crew, claim);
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
    if (await hasEnded(crew, own.config, claim)) crew.database.transaction(() => deleteClaim(crew, claim));
  }
  return new Map(
    chunks.flatMap(({ id, path }) => {
      const claim = claimOn(crew, id);
      if (!claim || !stands(crew, own.config, claim)) return [];
      const isUnwritten = !claim.writer && stageIn(own.config, claim) !== "doing";
      return [
        [path, `claimed by ${claim.agent}${isUnwritten ? `; to free it: nw-kb next --release ${id}` : ""}`],
      ];
    }),
  );
}

function claimFirst<Chunk extends Row>(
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

/** Claims the first of these that nobody has, and has `write` say so in its note. If that fails, the claim is void. */
export const claimAndWrite = <Chunk extends Row, Written>(
  crew: Crew,
  config: Config,
  chunks: readonly Chunk[],
  write: (chunk: Chunk) => Promise<Written>,
): Promise<{ chunk: Chunk; written: Written } | undefined> =>
  present(crew, async ({ id }) => {
    const chunk = claimFirst(crew, config, chunks, id);
    if (!chunk) return undefined;
    const written = await write(chunk);
    crew.database.run("UPDATE claims SET writer = NULL WHERE writer = ?", id);
    return { chunk, written };
  });

/** Ends this agent's claim, or another agent's if that one's note no longer says doing. */
export function dropClaim(crew: Crew, config: Config, id: string): void {
  crew.database.transaction(() => {
    const claim = claimOn(crew, id);
    if (claim && !isOwn(crew, claim) && stageIn(config, claim) === "doing") {
      throw new Refusal(
        `${claim.agent} has ${id}. Ask for it, or as that agent run this in ${claim.vault}: nw-kb next --release ${id}`,
      );
    }
    if (claim) deleteClaim(crew, claim);
  });
}
