import { errorCode } from "../errors.ts";

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

export const sleep = (milliseconds: number): Promise<void> =>
  new Promise((wake) => setTimeout(wake, milliseconds));

/** The present. NW_KB_NOW sets it, for tests and for the example project. */
export const now = (): Date => new Date(process.env.NW_KB_NOW || Date.now());
