import type { CrewPlace } from "../workspace/crew-place.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { currentBranch } from "../git/history.ts";
import { worktreeLine } from "../workspace/lines/lines.ts";
import { findMainBranch } from "../workspace/lines/main-branch.ts";
import { pathsOfType, readVersions, withVersions } from "../workspace/lines/versions.ts";
import { placeOf } from "../workspace/place.ts";
import { isFinished, names, valuesOf, withStatus } from "../scripture/properties.ts";
import { openQuestions } from "../scripture/roadmap.ts";
import { type BareScripture, compare, type TypedNote } from "../scripture/scripture.ts";
import { messagesWhere } from "./mail/mail.ts";
import { isWaitedOn } from "./mail/text.ts";
import { isSame, membersOf, remoteMembers } from "./members.ts";
import type { Member } from "../workspace/lines/clones.ts";
import { heldLeases, type LeaseRow } from "./leases/queue.ts";
import type { WatchOf } from "./remote/decide.ts";
import { type Crew, existingCrew } from "./state.ts";
import { filesTouchedBy } from "./touching.ts";
import { viewAcrossLines } from "../workspace/lines/view.ts";
import { unmergedBranches } from "../workspace/lines/branches.ts";

export interface AgentRow {
  readonly name: string;
  readonly you: boolean;
  /** The other machine that it is on. Its worktree and vault are then empty. */
  readonly host?: string;
  readonly worktree: string;
  readonly vault: string;
  readonly branch?: string;
  readonly chunks: readonly string[];
  readonly ledgers: readonly string[];
  /** The files that it has changed and not landed, from the repository's root. */
  readonly touching: readonly string[];
  readonly seen?: string;
  /** Its session has ended. */
  readonly left?: true;
  readonly unread: number;
  /** The night watch's state, or "off". */
  readonly watch: string;
}

export interface CallRow {
  readonly from: string;
  readonly to: string;
  readonly sent: string;
  readonly state: "waiting" | "unread" | "read" | "sent";
  /** Never untrusted text, which only `inbox` shows. */
  readonly text: string;
}

/** The crew at one moment. Times are in ISO form. */
export interface Roster {
  readonly agents: readonly AgentRow[];
  /** Those whose sender waits, then the latest. */
  readonly calls: readonly CallRow[];
  readonly leases: readonly LeaseRow[];
  readonly questions: readonly { readonly id: string; readonly title: string; readonly askedBy: string[] }[];
}

const LATEST_CALLS = 8;

async function agentRow(crewPlace: CrewPlace, scripture: BareScripture, { name, vault, seen, left }: Member) {
  const [base, line] = [{ place: crewPlace, scripture }, worktreeLine(placeOf(vault))];
  const paths = ["chunk", "ledger"].flatMap((type) => pathsOfType(base, [line], type));
  // An agent's chunks are read from its own worktree, whichever version counts elsewhere.
  const view = withVersions(scripture, await readVersions(base, [line], paths));
  const owned = (notes: readonly TypedNote[]): string[] =>
    notes.filter((note) => names(note, "owner", name)).map(({ id }) => id);
  const { repo } = line.place;
  return {
    name,
    you: isSame(name, crewPlace.agent),
    worktree: repo?.root ?? vault,
    vault,
    branch: repo && (await currentBranch(repo.root).catch(() => undefined)),
    chunks: owned(view.ofType("chunk").filter(withStatus("doing"))),
    ledgers: [...new Set([scripture, view].flatMap((one) => owned(one.ofType("ledger"))))],
    seen: seen === undefined ? undefined : new Date(seen).toISOString(),
    left,
  };
}

/** The agents of other machines, with the chunks that they have claimed and the files of their pushed branches. */
async function remoteRows(crewPlace: CrewPlace, scripture: BareScripture, crew?: Crew): Promise<AgentRow[]> {
  const members = remoteMembers(crewPlace);
  const branches = members.length > 0 ? await unmergedBranches(crewPlace, scripture.config) : [];
  const sql = "SELECT chunk FROM claims WHERE machine = ? AND agent = ?";
  return members.map(({ name, machine, host, branch, seen, left, watch = "off" }) => ({
    ...{ name, host, branch, left, watch, you: false, worktree: "", vault: "", unread: 0 },
    chunks: (crew?.database.all<{ chunk: string }>(sql, machine, name) ?? []).flatMap(({ chunk }) => {
      const note = scripture.withId(chunk);
      return note && (note.type === "arc" || isFinished(note)) ? [] : chunk;
    }),
    ledgers: scripture.ofType("ledger").flatMap((note) => (names(note, "owner", name) ? note.id : [])),
    touching: branches.find((one) => !one.isMain && one.branch === branch)?.files ?? [],
    seen: seen === undefined ? undefined : new Date(Math.min(seen, Date.now())).toISOString(),
  }));
}

function callsOf(crew: Crew): CallRow[] {
  const spoken = "kind IN ('peer', 'untrusted') AND origin IS NULL";
  const latest = `id IN (SELECT id FROM messages WHERE ${spoken} ORDER BY id DESC LIMIT 200)`;
  const rows = messagesWhere(crew, latest)
    .reverse()
    .map((message): CallRow => ({
      from: message.sender,
      to: message.recipient,
      sent: new Date(message.at).toISOString(),
      state: isWaitedOn(crew, message)
        ? "waiting"
        : message.state === "read" || message.state === "sent"
          ? message.state
          : "unread",
      text: message.kind === "untrusted" ? "(untrusted text)" : message.text,
    }));
  const waiting = rows.filter(({ state }) => state === "waiting");
  return [...waiting, ...rows.filter((row) => !waiting.includes(row)).slice(0, LATEST_CALLS)];
}

export async function rosterOf(
  workspace: DiskWorkspace,
  crewPlace: CrewPlace,
  watchOf: WatchOf,
): Promise<Roster> {
  const { scripture } = await viewAcrossLines(
    workspace,
    workspace.scripture({ typedOnly: true, noCode: true }),
  );
  const crew = existingCrew(crewPlace);
  const unread = crew ? messagesWhere(crew, "state IN ('new', 'rung')") : [];
  const main = await findMainBranch(crewPlace, scripture.config);
  const agents = membersOf(crewPlace)
    .sort((a, b) => compare(a.name, b.name))
    .map(async (member) => ({
      ...(await agentRow(crewPlace, scripture, member)),
      touching: await filesTouchedBy(crewPlace, scripture.config, member, main),
      unread: unread.filter(({ recipient }) => isSame(recipient, member.name)).length,
      watch: watchOf(member.name, member.vault),
    }));
  return {
    agents: [...(await Promise.all(agents)), ...(await remoteRows(crewPlace, scripture, crew))],
    calls: crew ? callsOf(crew) : [],
    leases: crew ? heldLeases(crew) : [],
    questions: openQuestions(scripture).map((note) => ({
      id: note.id,
      title: note.title,
      askedBy: valuesOf(note, "asked-by"),
    })),
  };
}
