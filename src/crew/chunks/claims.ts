// The note says who has a chunk, and whether an arc has started. The claim makes that exclusive, and lasts through a
// stash, a rebase or a reset. For a finding, a regression or an arc's step, the claim alone says who has it.
import { rmSync } from "node:fs";
import { keyBy } from "../../notes/group.ts";
import { isReadOnly, Refusal } from "../../errors.ts";
import type { CrewPlace } from "../../workspace/crew-place.ts";
import { writeAtomically } from "../../system/disk.ts";
import { lastWriteFile } from "../../workspace/paths.ts";
import { isVault, placeOf } from "../../workspace/place.ts";
import type { ArcStep } from "../../reports/arc-steps.ts";
import type { Row } from "../../reports/rows.ts";
import type { Config } from "../../scripture/config/config.ts";
import { shellWord } from "../../scripture/phrases.ts";
import { names } from "../../scripture/properties.ts";
import { fold } from "../../scripture/schema.ts";
import type { BareScripture, TypedNote } from "../../scripture/scripture.ts";
import { propertiesOnly, textIn } from "../../workspace/lines/versions.ts";
import { hasGone, type Holder, isSame, onMachine } from "../members.ts";
import { isPresent, withPresence } from "../presence.ts";
import { type Crew, existingCrew, putRow } from "../state.ts";
import { wasGivenBack } from "../../workspace/lines/given-back.ts";
import { isRepair, type Stage, stageOf } from "../../workspace/lines/taken.ts";
import { decide } from "../remote/decide.ts";
import { readBlobs } from "../../git/git.ts";
import { worktreeLine } from "../../workspace/lines/lines.ts";
import { unlandedFiles } from "../../workspace/lines/unlanded.ts";
import { findMainBranch } from "../../workspace/lines/main-branch.ts";
import { isSilent } from "../../workspace/remote/copy.ts";

interface Claim extends Holder {
  /** The folded id of the note, whatever its type. */
  readonly chunk: string;
  readonly path: string;
  readonly at: number;
  /** The presence of the process that has yet to write the note. */
  readonly writer: string | null;
  /** When its work was first seen on the remote's main branch. */
  readonly landed: number | null;
}

/** A finished chunk's claim is kept this long, for another agent that read the notes just before. */
const GRACE = 60_000;
/** The same, from when it has landed on the remote, for another agent that fetched just before. */
const REMOTE_GRACE = 600_000;
/** A step's claim lapses, so that an agent that has turned to other work does not keep an arc open. */
const STEP_TERM = 3_600_000;

/** What is claimed in order to cut an arc into chunks, or to take it from its last chunk to its close. */
export const stepClaim = ({ arc, action }: ArcStep): string =>
  `${arc}:${action === "plan" ? "plan" : "close"}`;
export const isStepClaim = (id: string): boolean => /:(?:plan|close)$/.test(id);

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

export function hasClaimed(place: CrewPlace, id: string): boolean {
  const crew = existingCrew(place);
  const claim = crew && claimOn(crew, id);
  return claim !== undefined && isOwn(place, claim);
}

/** Refuses to end work that another agent has claimed and is still at. */
export function requireNotHeld(place: CrewPlace, config: Config, note: TypedNote): void {
  const { id } = note;
  const crew = names(note, "owner", place.agent) ? undefined : existingCrew(place);
  const claim = crew && claimOn(crew, id);
  if (!claim || isOwn(place, claim) || hasGone(crew, claim) || isAbandoned(crew, config, claim)) return;
  throw new Refusal(
    `${id} is claimed by ${claim.agent}${onMachine(crew, claim)}, so nothing was written. To agree on it: nw-kb send ${shellWord(claim.agent)} "TEXT"`,
  );
}

/** Whether a claim keeps the chunk from this agent. */
function isInForce(crew: Crew, config: Config, claim: Claim): boolean {
  // Only its own machine can tell that a claim has ended.
  if (claim.machine || isPresent(crew, claim.writer)) return true;
  if (!isVault(claim.vault)) return false;
  const note = noteOf(config, claim);
  if (note && stageOf(note) !== "todo") return true;
  // No note says who has a fault, so it stays first in its own agent's list until it is mended.
  if (note && isRepair(note)) return !isOwn(crew, claim);
  // The claim is void if its process died before it wrote the note. If git undid the edit, only its owner may claim again.
  return claim.writer === null && !isOwn(crew, claim);
}

/** Other machines cannot see a finished chunk until it is on the remote's main branch, so its claim lasts that long. */
async function isKnownAsDone(crew: Crew, config: Config, claim: Claim): Promise<boolean> {
  if (claim.landed) return claim.landed < Date.now() - REMOTE_GRACE;
  const main = await findMainBranch(crew, config);
  const name = `${main?.ref ?? "HEAD"}:${crew.prefix}${claim.path}`;
  const note = propertiesOnly(
    config,
    claim.path,
    (await readBlobs(crew.repo.root, [name])).get(name)?.toString(),
  );
  if (note && stageOf(note) === "done")
    crew.database.run("UPDATE claims SET landed = ? WHERE chunk = ?", Date.now(), claim.chunk);
  return false;
}

/** Until then, a stash or a rebase may hide from others that the work is done. */
async function hasLanded(crew: Crew, config: Config, claim: Claim): Promise<boolean> {
  const main = await findMainBranch(crew, config);
  const line = worktreeLine(placeOf(claim.vault));
  return !main || (await unlandedFiles(line, [main.ref], [crew.prefix + claim.path])).length === 0;
}

async function hasEnded(crew: Crew, config: Config, claim: Claim): Promise<boolean> {
  const isOld = claim.at < Date.now() - GRACE;
  if (!isVault(claim.vault)) return isOld;
  if (claim.writer && !isInForce(crew, config, claim)) return true;
  if (stageIn(config, claim) === "done")
    return crew.remote ? isKnownAsDone(crew, config, claim) : isOld && hasLanded(crew, config, claim);
  if (isStepClaim(claim.chunk)) return hasGone(crew, claim) || claim.at < Date.now() - STEP_TERM;
  const note = noteOf(config, claim);
  if (note && isRepair(note)) return hasGone(crew, claim);
  return !claim.writer && wasGivenBack(placeOf(claim.vault), config, claim.path, claim.at);
}

function deleteClaim(crew: Crew, claim: Claim): void {
  if (claimOn(crew, claim.chunk)?.at !== claim.at) return;
  crew.database.run("DELETE FROM claims WHERE chunk = ?", claim.chunk);
  if (!claim.machine && isVault(claim.vault))
    rmSync(lastWriteFile(placeOf(claim.vault), claim.path), { force: true });
}

/** Deletes this machine's claims that have ended. */
export async function endClaims(crew: Crew, config: Config): Promise<void> {
  for (const claim of crew.database.all<Claim>("SELECT * FROM claims WHERE machine IS NULL")) {
    if (await hasEnded(crew, config, claim)) crew.database.transaction(() => deleteClaim(crew, claim));
  }
}

/** Whether another agent may end a claim: its note no longer says doing, or its agent or its machine has gone. */
const isAbandoned = (crew: Crew, config: Config, claim: Claim): boolean =>
  claim.machine ? hasGone(crew, claim) || isSilent(crew, claim.machine) : stageIn(config, claim) !== "doing";

/** By path, those of these chunks that are claimed, each with by whom. Claims that have ended are deleted first. */
export async function claimedChunks(
  place: CrewPlace,
  own: BareScripture,
  chunks: readonly Pick<Row, "id" | "path">[],
): Promise<Map<string, string>> {
  const crew = existingCrew(place);
  if (!crew) return new Map();
  // In a sandbox they are left for the next command that may write.
  await endClaims(crew, own.config).catch((error: unknown) => {
    if (!isReadOnly(error)) throw error;
  });
  const claims = keyBy(crew.database.all<Claim>("SELECT * FROM claims"), ({ chunk }) => chunk);
  return new Map(
    chunks.flatMap(({ id, path }) => {
      const claim = claims.get(fold(id));
      if (!claim || !isInForce(crew, own.config, claim)) return [];
      const advice =
        !claim.writer && isAbandoned(crew, own.config, claim)
          ? `; to free it: nw-kb next --release ${shellWord(id)}`
          : "";
      return [[path, `claimed by ${claim.agent}${onMachine(crew, claim)}${advice}`]];
    }),
  );
}

function claimFirst<Chunk extends Row>(
  crew: Crew,
  config: Config,
  chunks: readonly Chunk[],
  writer: string,
): Promise<Chunk | undefined> {
  return decide(crew, () => {
    const chunk = chunks.find(({ id }) => {
      const claim = claimOn(crew, id);
      return !claim || !isInForce(crew, config, claim);
    });
    if (!chunk) return undefined;
    const { agent, vault } = crew;
    putRow(crew, "claims", { chunk: fold(chunk.id), agent, vault, path: chunk.path, at: Date.now(), writer });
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
  withPresence(crew, async ({ id }) => {
    const chunk = await claimFirst(crew, config, chunks, id);
    if (!chunk) return undefined;
    writeAtomically(lastWriteFile(crew, chunk.path), "");
    const written = await write(chunk);
    crew.database.run("UPDATE claims SET writer = NULL WHERE writer = ?", id);
    return { chunk, written };
  });

/** Ends this agent's claim, or one that another has abandoned. Ending its own does not need the remote. */
export async function dropClaim(crew: Crew, config: Config, id: string): Promise<void> {
  function drop(): void {
    const claim = claimOn(crew, id);
    if (claim && !isOwn(crew, claim) && !isAbandoned(crew, config, claim)) {
      throw new Refusal(
        `${claim.agent} has ${id}. Ask for it, or as that agent run this${onMachine(crew, claim) || ` in ${claim.vault}`}: nw-kb next --release ${shellWord(id)}`,
      );
    }
    if (claim) deleteClaim(crew, claim);
  }
  if (claimOn(crew, id)?.machine === null) crew.database.transaction(drop);
  else await decide(crew, drop);
}
