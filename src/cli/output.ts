import { fstatSync, statSync, writeSync } from "node:fs";
import { errorCode, explained, Refusal } from "../errors.ts";
import { maskSecrets } from "../notes/secrets.ts";
import { printable } from "../scripture/phrases.ts";

let isCutOff = false;

/** False once the reader of standard output has gone, as `head` does. */
export const isOutputOpen = (): boolean => !isCutOff;

/** Writes to a descriptor directly: `process.stdout` loads Node's streams, which is too slow for a hook. */
function write(descriptor: 1 | 2, text: string): void {
  const bytes = Buffer.from(maskSecrets(text));
  for (let done = 0; done < bytes.length;) {
    try {
      done += writeSync(descriptor, bytes, done);
    } catch (error) {
      if (errorCode(error) === "EPIPE") return void (isCutOff ||= descriptor === 1);
      if (errorCode(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

/** Standard output, with no colour or line end added. */
export const print = (text: string): void => write(1, text);

/** Node's own test loads its streams, so files, pipes and the null device are ruled out first. */
export function isTerminal(descriptor: 0 | 1 | 2): boolean {
  const stats = fstatSync(descriptor);
  return (
    stats.isCharacterDevice() &&
    stats.rdev !== statSync("/dev/null", { throwIfNoEntry: false })?.rdev &&
    process.getBuiltinModule("node:tty").isatty(descriptor)
  );
}

/** The width of standard output; a pipe has no limit. */
export const columns = (): number => (isTerminal(1) && process.stdout.columns) || Infinity;

const COLOURS: readonly [RegExp, number][] = [
  [/(?<=^\S.*:\d+ {2})error\b|^ *✗/gm, 31],
  [/(?<=^\S.*:\d+ {2})warning\b|^ *[!◐]/gm, 33],
  [/^ *✓/gm, 32],
  [/^#+ .*/gm, 1],
];

/** Reports are plain text; colour is added last, so that no note can bring escape codes of its own. */
function forPeople(descriptor: 1 | 2, text: string): void {
  if (!text) return;
  const plain = printable(text.trimEnd());
  const colours =
    !process.env.NO_COLOR && process.env.TERM !== "dumb" && isTerminal(descriptor) ? COLOURS : [];
  const painted = colours.reduce((all, [mark, code]) => all.replace(mark, `\x1b[${code}m$&\x1b[0m`), plain);
  write(descriptor, `${painted}\n`);
}

/** Lines for a person, on standard output. */
export const say = (text: string): void => forPeople(1, text);

/** Lines for a person, on standard error: progress and asides. */
export const remark = (text: string): void => forPeople(2, text);

/** Ends a command on an error, with no stack trace unless NW_KB_DEBUG is set. */
export function fail(error: unknown, json: boolean): void {
  process.exitCode = error instanceof Refusal ? 1 : 2;
  if (json) print(`${JSON.stringify({ error: explained(error) })}\n`);
  remark(
    `nw-kb: ${process.env.NW_KB_DEBUG && error instanceof Error ? String(error.stack) : explained(error)}`,
  );
}

/** A line of progress on a terminal. Each replaces the last, and an empty one clears it. */
export function showLine(text: string): void {
  if (!isTerminal(2)) return;
  // eslint-disable-next-line no-control-regex -- a child's colours
  const plain = printable(text.replace(/\x1b\[[\d;?]*[a-z]/gi, ""));
  // With wrapping off, a long line cannot spill onto a second that would stay.
  write(2, `\r\x1b[K\x1b[?7l${plain}\x1b[?7h\r`);
}

export const showProgress = (done: number, total: number): void =>
  showLine(done < total ? `Indexing notes: ${done} of ${total}` : "");
