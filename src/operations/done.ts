import { Failure, Refusal } from "../errors.ts";
import { handoffOf, handoffParts } from "../scripture/journal.ts";
import { shellWord, someIds } from "../scripture/phrases.ts";
import { names, statusOf, valueOf } from "../scripture/properties.ts";
import { chunksInHand, isOpenTo } from "../scripture/roadmap.ts";
import type { Scripture, TypedNote } from "../scripture/scripture.ts";
import { assign } from "./assignments.ts";
import { findTyped } from "./find.ts";
import { log } from "./log.ts";
import { set } from "./set.ts";
import type { WriteResult } from "./trial.ts";
import type { Workspace } from "./workspace.ts";

/** The status in which each kind of work ends. Only `verify` meets a criterion. */
const ENDINGS: Readonly<Partial<Record<string, string>>> = { chunk: "done", finding: "fixed" };

function onlyChunkInHand(scripture: Scripture, agent: string): TypedNote | undefined {
  const inHand = chunksInHand(scripture, agent);
  const own = inHand.filter((chunk) => names(chunk, "owner", agent));
  const [chunk, ...others] = own.length > 0 ? own : inHand;
  if (!chunk || others.length === 0) return chunk;
  const held = someIds([chunk, ...others]);
  throw new Failure(`You have ${held} in hand. Say which is done: nw-kb done ${shellWord(chunk.id)} "TEXT"`);
}

export const findWork = (scripture: Scripture, name: string): TypedNote =>
  findTyped(scripture, name, "chunk", "finding", "criterion");

/** Marks a chunk as done, or a finding as fixed, and logs the text. With no name, it is the chunk in hand, if any. */
export async function finishWork(
  workspace: Workspace,
  name: string | undefined,
  text: string,
): Promise<{ readonly finished?: WriteResult & { readonly status: string }; readonly entry: WriteResult }> {
  const scripture = await workspace.scripture();
  if (!text.trim() || scripture.withId(text.trim()))
    throw new Failure('Say what was done, for the journal and the handoff: nw-kb done [CHUNK] "TEXT"');
  const handoff = handoffOf(scripture, workspace.agent);
  // After `--claim`, a command that is run twice would end the chunk that has only just been taken.
  if (
    name === undefined &&
    handoff &&
    handoffParts(scripture, handoff).now?.endsWith(` is done. ${text.trim()}`)
  )
    throw new Refusal(
      "That step has been ended already, so nothing was written. To see the handoff: nw-kb handoff",
    );
  const note = name === undefined ? onlyChunkInHand(scripture, workspace.agent) : findWork(scripture, name);
  const status = note && ENDINGS[note.type];
  if (!note || !status) return { entry: await log(workspace, text) };
  if (statusOf(note) === "doing" && !isOpenTo(note, workspace.agent))
    throw new Refusal(
      `${note.id} is in the hands of ${valueOf(note, "owner") ?? ""}, so nothing was written.`,
    );
  const finished = { ...(await set(workspace, note.path, assign({ status }))), status };
  return { finished, entry: await log(workspace, text) };
}
