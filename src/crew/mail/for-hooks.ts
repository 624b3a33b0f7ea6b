import type { CrewPlace } from "../../workspace/crew-place.ts";
import { ago, messageText, UNTRUSTED_LINE } from "./text.ts";
import { type Message, messagesWhere, takeMail, unread, wakes } from "./mail.ts";
import { isSame } from "../members.ts";
import { isPresent } from "../presence.ts";
import { type Crew, openCrew } from "../state.ts";

/** In characters. A hook only says that a longer message waits. */
const LONGEST_SHOWN = 4500;
const MORE = "More messages wait: nw-kb inbox";

const isOnlyAnnounced = (crew: Crew, message: Message): boolean =>
  message.kind === "untrusted" || messageText(crew, message).length > LONGEST_SHOWN;

function hookText(crew: Crew, message: Message): string {
  if (!isOnlyAnnounced(crew, message)) return messageText(crew, message);
  return message.kind === "untrusted"
    ? UNTRUSTED_LINE
    : `A long message from ${message.sender}, sent ${ago(message.at)}, is waiting: nw-kb inbox`;
}

/** New mail, less the replies that a `send --wait` of this agent's is about to print. */
function forHooks(crew: Crew, waiting: readonly Message[]): Message[] {
  const calls = messagesWhere(crew, "caller IS NOT NULL AND sender = ?", crew.agent).filter(({ caller }) =>
    isPresent(crew, caller),
  );
  const isReply = (message: Message): boolean =>
    message.kind === "peer" &&
    wakes(message) &&
    calls.some(({ id, recipient }) => message.id > id && isSame(recipient, message.sender));
  return waiting.filter((message) => message.state === "new" && !isReply(message));
}

export function hasWakingMail(place: CrewPlace): boolean {
  const crew = openCrew(place);
  return forHooks(crew, unread(crew)).some(wakes);
}

/** The mail that fits in a hook's answer, oldest first. It counts as delivered only once the hook has printed it. */
export function mailForHook(place: CrewPlace, room: number): string {
  const crew = openCrew(place);
  let unshown = 0;
  const { messages, confirm } = takeMail(crew, (waiting) => {
    let left = room - MORE.length;
    const fresh = forHooks(crew, waiting);
    // Ages may grow by a few characters before they are printed.
    const fitting = fresh.filter((message) => (left -= hookText(crew, message).length + 10) >= 0);
    unshown = fresh.length - fitting.length;
    return fitting;
  });
  if (messages.length === 0) return "";
  process.once("exit", () => confirm((message) => (isOnlyAnnounced(crew, message) ? "rung" : "read")));
  const texts = messages.map((message) => hookText(crew, message));
  const once = texts.filter((text, at) => text !== UNTRUSTED_LINE || texts.indexOf(text) === at);
  return (unshown > 0 ? [...once, MORE] : once).join("\n\n");
}
