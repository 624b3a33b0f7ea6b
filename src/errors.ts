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

/** Whether a write was forbidden: by a mount, by permissions, or by the sandbox of macOS. */
export const isReadOnly = (error: unknown): boolean =>
  /^(EROFS|EACCES|EPERM|SQLITE_READONLY\w*)$/.test(String(errorCode(error)));

/** An error's message for the user. A write that a sandbox has stopped also gets its cause, and the ways round it. */
export function explained(error: unknown): string {
  const { path = "" } = (error ?? {}) as { path?: string };
  const gitDir = isReadOnly(error) && /^.*\.git(?=\/)/.exec(path)?.[0];
  if (!gitDir) return messageOf(error);
  return (
    `This command keeps its state in ${gitDir}, which is read-only here, as it is in Codex's default sandbox. ` +
    "Use nw-kb's MCP tool for it if there is one, or ask to run the command outside the sandbox. " +
    `To allow it for a whole session, the architect starts the client with: --add-dir ${gitDir}` +
    `, and in a linked worktree also --add-dir ${gitDir}/worktrees/NAME`
  );
}
