import { now } from "../../system/processes.ts";
import { printable } from "../../scripture/phrases.ts";
import { fold } from "../../scripture/schema.ts";
import { recordHearing } from "../../workspace/crew-log.ts";
import { clearMailFlag, setMailFlag } from "../signals.ts";
import { isPresent, openPresence } from "../presence.ts";
import type { Crew } from "../state.ts";
import { isSame, membersOf } from "../members.ts";

export const EVERYONE = "@all";

export interface Message {
  readonly id: number;
  readonly at: number;
  /** An `answer` is read from a note, and a `notice` is nw-kb's own. The rest are sent with `send`. */
  readonly kind: "peer" | "untrusted" | "answer" | "notice";
  readonly sender: string;
  readonly recipient: string;
  readonly text: string;
  /** `rung`: a hook has said that it waits, and only `inbox` shows it. `sent`: it has been on the remote, and is not to be delivered here. */
  readonly state: "new" | "rung" | "read" | "sent";
  /** A recipient gets only one message with the same origin. */
  readonly origin: string | null;
  /** The presence of a sender that waits for the reply. */
  readonly caller: string | null;
  /** The presence of the process that is delivering it. */
  readonly reader: string | null;
  /** Its id on the remote. */
  readonly uid: string | null;
}

type Draft = Pick<Message, "kind" | "sender" | "recipient" | "text"> &
  Partial<Pick<Message, "at" | "state" | "origin" | "caller" | "uid">>;

/** How long what was said to everyone is kept for an agent that has yet to arrive. */
export const KEPT_FOR_NEWCOMERS = 3_600_000;

/** Gives the message's id. */
export function post(crew: Crew, draft: Draft): number {
  const { kind, sender, recipient, text, state = "new", origin = null, caller = null, uid = null } = draft;
  return crew.database.transaction(() => {
    const { changes, lastInsertRowid } = crew.database.run(
      `INSERT OR IGNORE INTO messages (at, kind, sender, recipient, text, state, origin, caller, uid)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      draft.at ?? now().getTime(),
      kind,
      sender,
      fold(recipient),
      printable(text),
      state,
      origin,
      caller,
      uid,
    );
    // The mail flag is made and removed under the write lock, so that no new message is left without one.
    if (changes > 0 && state === "new") setMailFlag(crew, recipient);
    return lastInsertRowid;
  });
}

/** Posts to every agent of this machine but the sender, and keeps the message for those who come soon. */
export function broadcast(crew: Crew, draft: Draft): number {
  const others = membersOf(crew).filter(({ name }) => !isSame(name, draft.sender));
  return crew.database.transaction(() => {
    const id = post(crew, { state: "read", ...draft, recipient: EVERYONE });
    for (const { name } of others)
      post(crew, { ...draft, state: "new", uid: null, recipient: name, origin: `${EVERYONE}${id}` });
    return id;
  });
}

export const messagesWhere = (crew: Crew, condition: string, ...values: (string | number)[]): Message[] =>
  crew.database.all<Message>(`SELECT * FROM messages WHERE ${condition} ORDER BY id`, ...values);

export const unread = (crew: Crew): Message[] =>
  messagesWhere(crew, "recipient = ? AND state IN ('new', 'rung')", fold(crew.agent));

export const isToEveryone = ({ origin }: Message): boolean => origin?.startsWith(EVERYONE) ?? false;

/** Whether a message may start or prolong a turn. A broadcast never does. */
export const wakes = (message: Message): boolean => message.state === "new" && !isToEveryone(message);

/** The last messages that the agent has read. */
export const lastRead = (crew: Crew, limit: number): Message[] =>
  messagesWhere(
    crew,
    `id IN (SELECT id FROM messages WHERE recipient = ? AND state = 'read' AND text != '' ORDER BY id DESC LIMIT ?)`,
    fold(crew.agent),
    limit,
  );

/** Gives the agent what was lately said to everyone, if it came too late for that. */
function addMissedBroadcasts(crew: Crew): void {
  crew.database.run(
    `INSERT OR IGNORE INTO messages (at, kind, sender, recipient, text, state, origin)
     SELECT at, kind, sender, ?1, text, 'new', recipient || id FROM messages
     WHERE recipient = ?2 AND at > ?3 AND sender != ?4`,
    fold(crew.agent),
    EVERYONE,
    now().getTime() - KEPT_FOR_NEWCOMERS,
    crew.agent,
  );
}

function clearFlagIfNoneIsNew(crew: Crew): void {
  crew.database.transaction(() => {
    if (!unread(crew).some(({ state }) => state === "new")) clearMailFlag(crew);
  });
}

export interface Delivery {
  readonly messages: readonly Message[];
  /** Call it once they are shown. Until then no one else delivers them, unless this process dies. */
  readonly confirm: (stateOf?: (message: Message) => Message["state"]) => void;
}

/** Takes those of the agent's unread messages that `choose` picks. */
export function takeMail(crew: Crew, choose: (waiting: Message[]) => Message[]): Delivery {
  const { database } = crew;
  const pick = (): Message[] => choose(unread(crew).filter(({ reader }) => !isPresent(crew, reader)));
  addMissedBroadcasts(crew);
  if (pick().length === 0) {
    clearFlagIfNoneIsNew(crew);
    return { messages: [], confirm: () => undefined };
  }
  const reader = openPresence(crew);
  const messages = database.transaction(() => {
    const picked = pick();
    for (const { id } of picked) database.run("UPDATE messages SET reader = ? WHERE id = ?", reader.id, id);
    return picked;
  });
  return {
    messages,
    confirm(stateOf = () => "read") {
      database.transaction(() => {
        for (const message of messages) {
          database.run("UPDATE messages SET state = ? WHERE id = ?", stateOf(message), message.id);
        }
      });
      for (const { kind, origin } of messages.filter((message) => stateOf(message) === "read"))
        if (kind === "answer" && origin) recordHearing(crew, origin);
      reader.end();
      clearFlagIfNoneIsNew(crew);
    },
  };
}
