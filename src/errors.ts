/** The call was wrong, or could not run: exit 2. The message says what to do. */
export class Failure extends Error {}

/** The call was understood, and the answer is no: exit 1. The message gives the way forward. */
export class Refusal extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `code` of a system or SQLite error, such as ENOENT. */
export const errorCode = (error: unknown): unknown => (error as { code?: unknown } | undefined)?.code;

/** For input that may be gone or damaged, where the cause is of no use to anyone. */
export function tryOr<T>(fallback: T, work: () => T): T {
  try {
    return work();
  } catch {
    return fallback;
  }
}
