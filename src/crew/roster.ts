import type { CrewPlace } from "../workspace/crew-place.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { currentBranch } from "../git/history.ts";
import { worktreeLine } from "../workspace/lines/lines.ts";
import { findMainBranch } from "../workspace/lines/main-branch.ts";
import { acrossLines, pathsOfType, readVersions, withVersions } from "../workspace/lines/versions.ts";
import { placeOf } from "../workspace/place.ts";
import { names, valuesOf, withStatus } from "../scripture/properties.ts";
import { openQuestions } from "../scripture/roadmap.ts";
import { type BareScripture, compare, type TypedNote } from "../scripture/scripture.ts";
import { messagesWhere } from "./mail/mail.ts";
import { isWaitedOn } from "./mail/text.ts";
import { isSame, type Member, membersOf, otherLines } from "./members.ts";
import { heldLeases, type LeaseRow } from "./leases/queue.ts";
import { type Crew, existingCrew } from "./state.ts";
import { filesTouchedBy } from "./touching.ts";

export interface AgentRow {
  readonly name: string;
  readonly you: boolean;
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
  readonly state: "waiting" | "unread" | "read";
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

function callsOf(crew: Crew): CallRow[] {
  const spoken = "kind IN ('peer', 'untrusted') AND origin IS NULL";
  const latest = `id IN (SELECT id FROM messages WHERE ${spoken} ORDER BY id DESC LIMIT 200)`;
  const rows = messagesWhere(crew, latest)
    .reverse()
    .map((message): CallRow => ({
      from: message.sender,
      to: message.recipient,
      sent: new Date(message.at).toISOString(),
      state: isWaitedOn(crew, message) ? "waiting" : message.state === "read" ? "read" : "unread",
      text: message.kind === "untrusted" ? "(untrusted text)" : message.text,
    }));
  const waiting = rows.filter(({ state }) => state === "waiting");
  return [...waiting, ...rows.filter((row) => !waiting.includes(row)).slice(0, LATEST_CALLS)];
}

export async function rosterOf(
  workspace: DiskWorkspace,
  crewPlace: CrewPlace,
  watchOf: (agent: string, vault: string) => string,
): Promise<Roster> {
  const scripture = await workspace.scripture({ typedOnly: true, noCode: true });
  const crew = existingCrew(crewPlace);
  const unread = crew ? messagesWhere(crew, "state != 'read'") : [];
  const main = await findMainBranch(crewPlace.repo, scripture.config);
  const agents = membersOf(crewPlace)
    .sort((a, b) => compare(a.name, b.name))
    .map(async (member) => ({
      ...(await agentRow(crewPlace, scripture, member)),
      touching: await filesTouchedBy(crewPlace, scripture.config, member, main),
      unread: unread.filter(({ recipient }) => isSame(recipient, member.name)).length,
      watch: watchOf(member.name, member.vault),
    }));
  return {
    agents: await Promise.all(agents),
    calls: crew ? callsOf(crew) : [],
    leases: crew ? heldLeases(crew) : [],
    questions: openQuestions(
      await acrossLines({ place: crewPlace, scripture }, otherLines(crewPlace), "question"),
    ).map((note) => ({
      id: note.id,
      title: note.title,
      askedBy: valuesOf(note, "asked-by"),
    })),
  };
}
