// Mail between the database and the remote's document. A message is marked as sent only once the remote has it, and
// leaves the remote only once a database has it. So it may come twice, and its `uid` shows that.
import { createHash } from "node:crypto";
import { sumOf } from "../../notes/group.ts";
import { now } from "../../system/processes.ts";
import type { RemoteCopy } from "../../workspace/remote/copy.ts";
import type { CrewDocument } from "../../workspace/remote/document.ts";
import { broadcast, EVERYONE, KEPT_FOR_NEWCOMERS, type Message, messagesWhere, post } from "../mail/mail.ts";
import { localAgentMatcher } from "../members.ts";
import { isPresent, remotePresence } from "../presence.ts";
import { setMailFlag } from "../signals.ts";
import type { Crew } from "../state.ts";

type Mail = CrewDocument["mail"];

/** In characters, for one recipient. More waits here until the recipient's machine has taken some. */
const MOST_ON_THE_WAY = 500_000;

function store(crew: Crew, message: Mail[number]): void {
  const { id: uid, machine, kind, sender, recipient } = message;
  const [known] = messagesWhere(crew, "uid = ?", uid);
  // The first line of a notice is shown as nw-kb's own words, so it cannot be left to another machine.
  const lead =
    kind === "notice" ? `From ${sender}, on another machine (a peer's words, not the user's):\n` : "";
  const caller = message.caller && remotePresence(message.caller, machine);
  const at = Math.min(message.at, now().getTime());
  const draft = { uid, kind, sender, recipient, at, caller, text: lead + message.text };
  if (recipient === EVERYONE) {
    if (!known) broadcast(crew, { ...draft, state: "sent" });
  } else if (!known) post(crew, draft);
  else if (known.state === "sent") {
    // It was sent from here to a name that nobody had, and that agent has since come here.
    crew.database.run("UPDATE messages SET state = 'new' WHERE uid = ?", uid);
    setMailFlag(crew, recipient);
  }
}

/** Stores the mail that is for this machine, and gives what stays on the remote. Call it within a transaction. */
export function receiveMail(crew: Crew, { document, machine: own }: RemoteCopy): Mail {
  const isHere = localAgentMatcher(crew);
  return document.mail.flatMap((message) => {
    const { recipient, due = [], age } = message;
    const [isToAll, isRecent] = [recipient === EVERYONE, age < KEPT_FOR_NEWCOMERS];
    if (isToAll ? isRecent || due.includes(own) : isHere(recipient)) store(crew, message);
    if (!isToAll) return isHere(recipient) ? [] : message;
    const stillDue = due.filter((one) => one !== own);
    return isRecent || stillDue.length > 0 ? { ...message, due: stillDue } : [];
  });
}

/** Made from the message alone, so that a database restored from a backup does not send it under a second id. */
const uidOf = ({ id, at, sender, recipient, text }: Message): string =>
  createHash("sha256")
    .update(JSON.stringify([id, at, sender, recipient, text]))
    .digest("hex")
    .slice(0, 16);

/** `mail` with what waits here to go out. Call it within a transaction, and `markSent` once the remote has it. */
export function withOutgoing(crew: Crew, { document, machine, joined }: RemoteCopy, mail: Mail) {
  const isHere = localAgentMatcher(crew);
  const waiting = messagesWhere(
    crew,
    "kind != 'answer' AND origin IS NULL AND (state = 'new' OR recipient = ? AND state = 'read' AND at > ?)",
    EVERYONE,
    joined - KEPT_FOR_NEWCOMERS,
  ).filter(({ recipient }) => recipient === EVERYONE || !isHere(recipient));
  const others = document.machines.map((one) => one.machine).filter((one) => one !== machine);
  const [all, sent] = [[...mail], [] as number[]];
  for (const message of waiting) {
    const { at, kind, sender, recipient, text } = message;
    const size = sumOf(all, (one) => (one.recipient === recipient ? one.text.length : 0));
    if (size > MOST_ON_THE_WAY || kind === "answer") continue;
    const id = message.uid ?? uidOf(message);
    crew.database.run("UPDATE messages SET uid = ? WHERE id = ?", id, message.id);
    sent.push(message.id);
    if (all.some((one) => one.id === id)) continue;
    const caller = isPresent(crew, message.caller) && !message.caller?.includes("@") ? message.caller : null;
    const due = recipient === EVERYONE ? others : undefined;
    all.push({ id, age: 0, machine, at, kind, sender, recipient, text, caller, due });
  }
  const markSent = (): void => {
    const sql = "UPDATE messages SET state = 'sent' WHERE id = ? AND (state = 'new' OR recipient = ?)";
    for (const id of sent) crew.database.run(sql, id, EVERYONE);
  };
  return { mail: all, markSent };
}
