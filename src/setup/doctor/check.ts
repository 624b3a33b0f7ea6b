import { messageOf } from "../../errors.ts";
import { brief } from "../../scripture/phrases.ts";

/** One link of the chain from the notes to the agent. */
export interface Check {
  readonly name: string;
  readonly state: "ok" | "warning" | "broken";
  readonly message: string;
  readonly mend?: string;
}

export type CheckResult = Omit<Check, "name">;

export const ok = (message: string): CheckResult => ({ state: "ok", message });
export const warning = (message: string, mend?: string): CheckResult => ({ state: "warning", message, mend });
export const broken = (message: string, mend = "nw-kb init"): CheckResult => ({
  state: "broken",
  message,
  mend,
});

/** A link that throws is broken, and the others are still tried. */
export async function tried(name: string, fire: () => CheckResult | Promise<CheckResult>): Promise<Check> {
  try {
    return { name, ...(await fire()) };
  } catch (error) {
    return { name, state: "broken", message: brief(messageOf(error), 500) };
  }
}

/** Tells the hooks that this is a trial. */
export const TRIAL = { NW_KB_DOCTOR: "1" };
export const TIMEOUT = 120_000;
