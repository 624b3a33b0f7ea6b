import { shortDigestText } from "../../reports/digest/digest.ts";
import { reminderText } from "../../reports/digest/arcs.ts";
import { currentSteering } from "../../workspace/steering.ts";
import type { HookContext } from "./listener.ts";

const SHORT = 1500;

const MUST_SURVIVE = `The scripture and the written handoff are told again after this summary, so refer to notes by id and do not copy them. Keep what only this conversation knows:
- the task in hand, in the user's words, and every instruction, correction and answer that the user gave
- what was done since the last handoff, which files are half edited, and the very next step
- what was tried and failed, and why; decisions and faults that no note records yet
- processes left running, leases held, and promises made to the user or to other agents
- which results were seen and which only expected: call nothing done that was not verified`;

export async function briefSubagent({ room, workspace }: HookContext): Promise<string> {
  const opened = await workspace();
  const scripture = await opened.scripture({ typedOnly: true });
  const steering = await currentSteering(opened, scripture);
  return shortDigestText(scripture, opened.agent, steering, Math.min(room, SHORT));
}

export async function reminder({ place, room, workspace }: HookContext): Promise<string> {
  const scripture = await (await workspace()).scripture({ typedOnly: true });
  return reminderText(scripture, place.agent, Math.min(room, 800));
}

export const briefSummariser = async (context: HookContext): Promise<string> =>
  `${MUST_SURVIVE}\n\n${await reminder(context)}`.trim();
