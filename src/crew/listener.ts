import { existsSync } from "node:fs";
import { type CrewPlace, crewPlaceOf, findCrewPlace } from "../workspace/crew-place.ts";
import type { HookCall, Listener } from "../clients/client.ts";
import type { Place } from "../workspace/place.ts";
import { hasMailFlag, signIn } from "./signals.ts";
import { isUnchanged, savedStamps } from "./file-stamps.ts";

/** The events whose answer surely reaches the agent. */
const TAKES_MAIL = ["start", "prompt", "after-tool", "stop"];

/** At the start of a session, the digest needs the rest of the room. */
const ROOM_AT_START = 3500;
const ROOM = 7000;

/** Turns new answers into mail. While no note has changed, it costs a few `stat` calls. */
export async function fetchAnswers(crewPlace: CrewPlace, open?: HookCall["workspace"]): Promise<void> {
  if (!isUnchanged(savedStamps(crewPlace)))
    await (await import("./mail/answers.ts")).collectAnswers(crewPlace, open);
}

/** Whether mail addressed to this agent, or an answer to its question, waits for its next hook. */
export async function wantsWaking(place: Place): Promise<boolean> {
  const crewPlace = await crewPlaceOf(place);
  await fetchAnswers(crewPlace);
  return hasMailFlag(crewPlace) && (await import("./mail/for-hooks.ts")).hasWakingMail(crewPlace);
}

export const listen: Listener = async ({ event, place, room, workspace }) => {
  const crewPlace = await findCrewPlace(place);
  if (!crewPlace) return undefined;
  const isLeaving = event.kind === "end" && event.cause !== "replaced";
  signIn(crewPlace, isLeaving || undefined);
  // Mail that is given to a subagent never reaches the agent, and mail after an interrupted tool call may not.
  if (
    !TAKES_MAIL.includes(event.kind) ||
    event.subagent ||
    (event.kind === "after-tool" && event.interrupted)
  )
    return undefined;

  const isStart = event.kind === "start";
  const mail = async (): Promise<string | undefined> => {
    if (!hasMailFlag(crewPlace) && !(isStart && existsSync(crewPlace.crew))) return undefined;
    const { hasWakingMail, mailForHook } = await import("./mail/for-hooks.ts");
    if (event.kind === "stop" && !hasWakingMail(crewPlace)) return undefined;
    return mailForHook(crewPlace, Math.min(room, isStart ? ROOM_AT_START : ROOM));
  };
  // Mail gets through even while the vault cannot be read.
  return fetchAnswers(crewPlace, workspace).then(
    mail,
    async (error: unknown) => (await mail()) || Promise.reject(error as Error),
  );
};
