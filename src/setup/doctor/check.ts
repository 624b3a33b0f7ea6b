import { messageOf } from "../../errors.ts";
import { brief } from "../../scripture/phrases.ts";

/** The result of checking one part of the set-up. */
export interface DoctorCheck {
  readonly name: string;
  readonly state: "ok" | "warning" | "broken";
  readonly message: string;
  readonly mend?: string;
}

export type CheckResult = Omit<DoctorCheck, "name">;

export const ok = (message: string): CheckResult => ({ state: "ok", message });
export const warning = (message: string, mend?: string): CheckResult => ({ state: "warning", message, mend });
export const broken = (message: string, mend = "nw-kb init"): CheckResult => ({
  state: "broken",
  message,
  mend,
});

/** A check that throws counts as broken, so that the others still run. */
export async function runCheck(
  name: string,
  run: () => CheckResult | Promise<CheckResult>,
): Promise<DoctorCheck> {
  try {
    return { name, ...(await run()) };
  } catch (error) {
    return { name, state: "broken", message: brief(messageOf(error), 500) };
  }
}

/** Tells the hooks that `doctor` runs them, and no agent. */
export const TRIAL = { NW_KB_DOCTOR: "1" };
export const TIMEOUT = 120_000;
