import { Failure } from "../../errors.ts";
import { maskingNotice, secretsIn } from "../../notes/secrets.ts";
import { recordCrewEvent } from "../../workspace/crew-log.ts";
import { agentName } from "../../workspace/place.ts";
import { brief, some } from "../../scripture/phrases.ts";
import { broadcast, type Delivery, EVERYONE, isToEveryone, type Message, post, takeMail } from "./mail.ts";
import { allMembers, isSame, localAgentMatcher } from "../members.ts";
import { poll } from "../../system/processes.ts";
import { isPresent, withPresence } from "../presence.ts";
import type { Crew } from "../state.ts";
import { keptText, share, WHILE_WAITING } from "../remote/decide.ts";

const LONGEST_MESSAGE = 100_000;

export interface OutgoingMessage {
  readonly to: string;
  readonly text: string;
  readonly untrusted?: boolean;
}

export interface Sent {
  readonly id: number;
  readonly to: readonly string[];
  /** Set when nobody of that name has been seen. The message is kept, since the agent may be starting up. */
  readonly warning?: string;
  /** Set when a secret was taken out of the text. */
  readonly masked?: string;
  /** Why it has not reached the remote yet. It is kept, and goes later. */
  readonly kept?: string;
}

const agentNames = (crew: Crew): string[] => [...new Set(allMembers(crew).map(({ name }) => name))];

/** An agent's name as it may be typed: `kim`, `@kim`, or as its folder is called, such as `My Shop`. */
export function recipientOf(crew: Crew, typed: string): string {
  if (isSame(typed, EVERYONE)) return EVERYONE;
  const isKnown = agentNames(crew).some((name) => isSame(name, agentName(typed)));
  const isOneWord = /^@?[^\s,]{1,80}$/.test(typed.trim()) && /[\p{L}\p{N}]/u.test(typed);
  if (isKnown || isOneWord) return agentName(typed);
  throw new Failure(`Expected one agent's name or @all, then the text; found "${brief(typed, 40)}".`);
}

export async function send(crew: Crew, outgoing: OutgoingMessage, caller?: string): Promise<Sent> {
  const recipient = recipientOf(crew, outgoing.to);
  const text = outgoing.text.replace(/^\s*\n/, "").trimEnd();
  if (!text) throw new Failure("The message is empty.");
  if (text.length > LONGEST_MESSAGE) {
    throw new Failure(`A message holds at most ${LONGEST_MESSAGE} characters. Save it, and send its path.`);
  }
  const draft = {
    kind: outgoing.untrusted ? "untrusted" : "peer",
    sender: crew.agent,
    text,
    caller,
  } as const;
  const secrets = secretsIn(text);
  const masked = secrets.length > 0 ? maskingNotice(secrets) : undefined;
  const id = (recipient === EVERYONE ? broadcast : post)(crew, { ...draft, recipient });
  const isLocal = recipient !== EVERYONE && localAgentMatcher(crew)(recipient);
  const kept = isLocal ? undefined : await share(crew);
  const names = agentNames(crew);
  if (recipient === EVERYONE)
    return { id, to: names.filter((name) => !isSame(name, crew.agent)), masked, kept };
  const known = names.find((name) => isSame(name, recipient));
  const namesakes = allMembers(crew).filter(({ name, seen }) => seen && isSame(name, recipient));
  const warning = !known
    ? `No agent named ${recipient} has been seen, so it waits until one comes. These agents are here: ${some(names, 12)}.`
    : namesakes.length > 1 && crew.remote
      ? `Several machines have an agent named ${known}, and the one seen last gets it. Give each a name of its own, with NW_AGENT.`
      : undefined;
  return { id, to: [known ?? recipient], warning, masked, kept };
}

export const sentText = ({ to, warning, masked, kept }: Sent): string =>
  [to.length > 0 ? `Sent to ${some(to, 12)}.` : "Sent, but no other agent is here.", warning, masked]
    .filter(Boolean)
    .join(" ") + keptText(kept);

/** Sends, and waits for the next message from that agent. Undefined when the time is up. */
export function sendAndWait(
  crew: Crew,
  outgoing: OutgoingMessage,
  timeout: number,
  onSent: (sent: Sent) => void,
): Promise<Delivery | undefined> {
  const callee = recipientOf(crew, outgoing.to);
  if (callee === EVERYONE || isSame(callee, crew.agent)) {
    throw new Failure("--wait needs one other agent, whose reply ends the call.");
  }
  return withPresence(crew, async (presence) => {
    const sent = await send(crew, outgoing, presence.id);
    onSent(sent);
    // Two agents that call each other at once each hear the other, and neither waits for ever.
    const isReply = (message: Message): boolean =>
      message.kind === "peer" &&
      isSame(message.sender, callee) &&
      !isToEveryone(message) &&
      (message.id > sent.id || isPresent(crew, message.caller));
    const reply = await poll(async () => {
      if (!localAgentMatcher(crew)(callee)) await share(crew, WHILE_WAITING);
      const delivery = takeMail(crew, (waiting) => waiting.filter(isReply).slice(0, 1));
      return delivery.messages.length > 0 ? delivery : undefined;
    }, timeout);
    const words = outgoing.untrusted ? "untrusted text" : `“${brief(outgoing.text, 120)}”`;
    const [heard] = reply?.messages ?? [];
    const outcome = heard ? `Reply: “${brief(heard.text, 120)}”` : "No reply came in time.";
    recordCrewEvent(crew, "call", `${crew.agent} called ${callee}: ${words} ${outcome}`);
    await share(crew);
    return reply;
  });
}
