import { sleep } from "../system/processes.ts";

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
