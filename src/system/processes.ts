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

export const processStart = (): number => Date.now() - Math.ceil(process.uptime() * 1000);

/** Tries until there is a result or the time is up: eagerly at first, then every `interval` milliseconds. */
export async function poll<Result>(
  attempt: () => Result | undefined | Promise<Result | undefined>,
  timeout: number,
  interval = 200,
): Promise<Result | undefined> {
  const deadline = Date.now() + timeout;
  for (let round = 1; ; round++) {
    const result = await attempt();
    const left = deadline - Date.now();
    if (result !== undefined || left <= 0) return result;
    await sleep(Math.min(left, interval, (interval * round) / 10));
  }
}

/** One word for a shell, whatever it holds. */
export const shellQuote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
