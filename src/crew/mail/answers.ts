// The architect answers in a note, with any editor, in whichever worktree holds it. This turns that into mail.
import { join } from "node:path";
import { once } from "../../notes/remember.ts";
import { processStart } from "../../system/processes.ts";
import { besideCrew, type CrewPlace, crewPlaceOf } from "../../workspace/crew-place.ts";
import { inGit, type Place } from "../../workspace/place.ts";
import type { DiskWorkspace } from "../../workspace/workspace.ts";
import { RELAYED_BY } from "../../scripture/authority.ts";
import { DAY } from "../../scripture/dates.ts";
import { brief } from "../../scripture/phrases.ts";
import { names, statusOf, valueOf, valuesOf, withStatus } from "../../scripture/properties.ts";
import { fold } from "../../scripture/schema.ts";
import type { TypedNote } from "../../scripture/scripture.ts";
import { withStanding } from "../../scripture/standing.ts";
import { openIndexedWorkspace } from "../../store/workspace.ts";
import {
  type Base,
  compareVersions,
  folderOf,
  type NoteVersion,
  pathsOfType,
  readVersions,
  withVersions,
} from "../../workspace/lines/versions.ts";
import { savedStamps, saveStamps } from "../file-stamps.ts";
import { messagesWhere, post } from "./mail.ts";
import { otherLines } from "../../workspace/lines/clones.ts";
import { type Crew, existingCrew, openCrew } from "../state.ts";
import { refFolders } from "../../git/repo.ts";
import { type LineOfWork, whereIs, worktreeLine } from "../../workspace/lines/lines.ts";
import { copyFile } from "../../workspace/remote/copy.ts";

const UNCONFIRMED = "\nThis is unconfirmed, and unblocks nothing until the architect confirms it.";

/** What the architect said, if anything. */
function verdictOf(note: TypedNote): string | undefined {
  const status = statusOf(note);
  if (valueOf(note, RELAYED_BY)) return undefined;
  if (note.type === "decision") return /^(accepted|rejected)$/.test(status) ? status : undefined;
  return valuesOf(note, "answer").join("\n") || (status === "answered" ? "(see the note)" : undefined);
}

function answerText(line: LineOfWork, note: TypedNote, verdict: string): string {
  const what = `${note.id} (${brief(note.title, 120)})`;
  const where = `as ${line.place ? join(line.place.vault, note.path) : `${note.path} ${whereIs(line)}`} now says`;
  return note.type === "decision"
    ? `The decision that you proposed, ${what}, was ${verdict}, ${where}.`
    : `Your question ${what} was answered, ${where}:\n${verdict}`;
}

const keyOf = ({ type, id }: Pick<TypedNote, "type" | "id">): string => `${type} ${fold(id)}`;

function askedBy(crew: Crew | undefined): Set<string> {
  const sql = "SELECT note FROM asked WHERE agent = ?";
  return new Set(crew?.database.all<{ note: string }>(sql, fold(crew.agent)).map(({ note }) => note));
}

/** Whether an agent of this machine asked this question, or proposed this decision. */
export const awaitsAnswer = (crew: Crew, agent: string, note: TypedNote): boolean =>
  names(note, "asked-by", agent) || askedBy({ ...crew, agent }).has(keyOf(note));

/** A decision does not name its proposer. It counts as proposed by the first agent whose worktree has it as new work. */
async function noteProposals(
  crewPlace: CrewPlace,
  workspace: DiskWorkspace,
  proposed: readonly TypedNote[],
  since: number,
) {
  if (proposed.length === 0) return;
  const changed = new Set(await workspace.changedSince(since));
  for (const note of proposed.filter(({ path }) => changed.has(crewPlace.prefix + path))) {
    openCrew(crewPlace).database.run(
      "INSERT INTO asked SELECT ?1, ?2 WHERE NOT EXISTS (SELECT 1 FROM asked WHERE note = ?1)",
      keyOf(note),
      fold(crewPlace.agent),
    );
  }
}

/** Posts an answer to this agent. With no text, it only records that the answer need not be sent. */
function tell(crew: Crew, origin: string, text: string): void {
  const state = text ? "new" : "read";
  post(crew, { kind: "answer", sender: "architect", recipient: crew.agent, origin, text, state });
}

/** For an answer that the agent got in its client's own dialog. */
export async function alreadyHeard(place: Place, id: string, answer: string): Promise<void> {
  if (inGit(place))
    tell(openCrew(await crewPlaceOf(place)), `${keyOf({ type: "question", id })} ${answer}`, "");
}

/**
 * Mails each answer once, from the version that counts. `own` are the notes here, and `versions` those that differ
 * elsewhere. Gives the paths of the notes that are still worth watching.
 */
async function deliver(
  crew: Crew,
  workspace: DiskWorkspace,
  base: Base,
  own: readonly TypedNote[],
  versions: readonly NoteVersion[],
): Promise<string[]> {
  const asked = askedBy(crew);
  const told = messagesWhere(crew, "recipient = ? AND kind = 'answer'", fold(crew.agent));
  const recent = once(async () => new Set(await workspace.changedSince(Date.now() - DAY)));
  // The paths of notes whose answer is old, and of those whose answer is recent.
  const settled = new Set<string>();
  const fresh = new Set<string>();
  // What was answered here long before the crew first looked, as in a new clone, is not sent.
  const history = new Set<string>();
  // Asked only for an answer that is new, since it starts git.
  const compared = once(() => compareVersions(base, versions));
  const here = worktreeLine(crew);
  const all = [
    ...own.map((note) => ({ note, line: here })),
    ...versions.flatMap(({ note, line }) => (note ? { note, line } : [])),
  ];
  for (const { note, line } of all) {
    const [key, verdict] = [keyOf(note), verdictOf(note)];
    if (!asked.has(key))
      crew.database.run("INSERT OR IGNORE INTO asked VALUES (?, ?)", key, fold(crew.agent));
    if (verdict === undefined) continue;
    // An answer from an editor is told at once, and again when it is confirmed.
    const version = versions.find((one) => one.note === note);
    const waits = withStanding(
      withVersions(base.scripture, version ? [version] : []),
      "open",
      "unconfirmed",
    )(note);
    const origin = `${key} ${verdict}${waits ? " (unconfirmed)" : ""}`;
    const earlier = told.find((message) => message.origin === origin);
    if (!earlier && !asked.has(key) && line === here) {
      if (!(await recent()).has(crew.prefix + note.path)) history.add(key);
    }
    const isOld = history.has(key) || (earlier && (!earlier.text || earlier.at < Date.now() - DAY));
    (isOld ? settled : fresh).add(note.path);
    if (earlier) continue;
    if (isOld) tell(crew, origin, "");
    else if (note === ((await compared()).counting.get(note.path)?.note ?? base.scripture.typedAt(note.path)))
      tell(crew, origin, answerText(line, note, verdict) + (waits ? UNCONFIRMED : ""));
  }
  return all.map(({ note }) => note.path).filter((path) => fresh.has(path) || !settled.has(path));
}

async function collect(crewPlace: CrewPlace, workspace: DiskWorkspace, at: number): Promise<void> {
  const scripture = await workspace.scripture({ typedOnly: true, noCode: true });
  const [base, lines] = [{ place: crewPlace, scripture }, otherLines(crewPlace)];
  const known = askedBy(existingCrew(crewPlace));
  const unclaimed = scripture.ofType("decision").filter((note) => !known.has(keyOf(note)));
  await noteProposals(
    crewPlace,
    workspace,
    unclaimed.filter(withStatus("proposed")),
    savedStamps(crewPlace)?.at ?? at - DAY,
  );

  const asked = askedBy(existingCrew(crewPlace));
  const proposals = scripture.ofType("decision").filter((note) => asked.has(keyOf(note)));
  const isOwnQuestion = (note: TypedNote): boolean =>
    note.type === "question" && names(note, "asked-by", crewPlace.agent);
  const own = [...scripture.ofType("question").filter(isOwnQuestion), ...proposals];
  // Listing branches starts git, and only a note that this worktree has can have been answered on one.
  const branches =
    own.length > 0
      ? await (await import("../../workspace/lines/branches.ts")).branchLines(crewPlace, scripture.config)
      : [];
  const paths = [...pathsOfType(base, lines, "question"), ...proposals.map(({ path }) => path)];
  const versions = (await readVersions<LineOfWork>(base, [...lines, ...branches], paths)).filter(
    ({ note }) => note && (isOwnQuestion(note) || (note.type === "decision" && asked.has(keyOf(note)))),
  );
  const watched =
    own.length + versions.length > 0
      ? await deliver(openCrew(crewPlace), workspace, base, own, versions)
      : [];
  const vaults = lines.map(({ place }) => place.vault);
  const everywhere = [...watched, folderOf(scripture, "question")];
  saveStamps(crewPlace, at, [
    ...[crewPlace.vault, ...vaults].flatMap((vault) => everywhere.map((path) => join(vault, path))),
    join(crewPlace.vault, folderOf(scripture, "decision")),
    join(crewPlace.repo.commonDir, "worktrees"),
    besideCrew(crewPlace, "seen"),
    ...(watched.length > 0 ? [...refFolders(crewPlace.repo, "remotes"), copyFile(crewPlace)] : []),
  ]);
}

/** Looks in every line of work for answers to this agent's questions and proposals. */
export async function collectAnswers(
  crewPlace: CrewPlace,
  shared?: () => Promise<DiskWorkspace>,
): Promise<void> {
  // A hook's listeners share a workspace, which may have read the notes at any time since the process began.
  if (shared) return collect(crewPlace, await shared(), processStart());
  const at = Date.now();
  const workspace = await openIndexedWorkspace(crewPlace);
  const index = await workspace.index();
  // The watchdog calls this all night, so the index must be closed each time.
  await collect(crewPlace, workspace, at).finally(() => index.close());
}
