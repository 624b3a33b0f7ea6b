import type { Place } from "../../workspace/place.ts";
import { fetchAnswers } from "../listener.ts";
import { mailReport, messageText } from "./text.ts";
import { lastRead, takeMail } from "./mail.ts";
import { joinCrew } from "../state.ts";
import { catchUp } from "../remote/decide.ts";

const SHOWN_AGAIN = 20;

/** Unread mail, with the answers that are new: all, or one and as many more as fit. Call `confirm` once it is shown. */
export async function openInbox(place: Place, budget = Infinity) {
  const crew = await joinCrew(place);
  const fault = await catchUp(crew);
  await fetchAnswers(crew);
  let left = 0;
  const { messages, confirm } = takeMail(crew, (waiting) => {
    let room = budget;
    const fitting = waiting.filter((one, at) => (room -= messageText(crew, one).length + 2) >= 0 || at === 0);
    left = waiting.length - fitting.length;
    return fitting;
  });
  const { json, text } = mailReport(crew, messages);
  const doubt = fault ? `\n! ${fault} Mail from other machines may be waiting there.` : "";
  return { json: { ...json, offline: fault }, text: text + doubt, left, confirm };
}

export async function readAgain(place: Place) {
  const crew = await joinCrew(place);
  return mailReport(crew, lastRead(crew, SHOWN_AGAIN));
}
