import { maskSecrets } from "../notes/secrets.ts";

export const count = (amount: number, one: string, many = `${one}s`): string =>
  `${amount} ${amount === 1 ? one : many}`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** On one line, and cut at a word if it is longer than the limit. Secrets go first, since half of one cannot be found. */
export function brief(text: string, limit = 200): string {
  const whole = text.replace(/\s+/g, " ").trim();
  const line = whole.length <= limit ? whole : maskSecrets(whole);
  if (line.length <= limit) return line;
  const space = line.lastIndexOf(" ", limit - 1);
  return `${line.slice(0, space > limit / 2 ? space : limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** "a, b, c and 4 more" */
export const some = (names: readonly string[], most = 3): string =>
  names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");

export const someIds = (notes: readonly { readonly id: string }[], most?: number): string =>
  some(
    notes.map(({ id }) => id),
    most,
  );

/** Whether two words are at most one typo apart: a letter added, lost or changed, or two swapped. */
export function isTypo(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1) return false;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const sameAfter = (inA: number, inB: number) => a.slice(at + inA) === b.slice(at + inB);
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at];
  return sameAfter(1, 0) || sameAfter(0, 1) || sameAfter(1, 1) || (swapped && sameAfter(2, 2));
}

/** Without control characters, which could drive a terminal, or the marks that reorder text. */
export const printable = (text: string): string =>
  text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");

/** A length of time in its largest fitting unit: "3 hours". */
export function span(milliseconds: number): string {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  if (seconds < 90) return count(seconds, "second");
  if (seconds < 90 * 60) return count(Math.round(seconds / 60), "minute");
  return seconds < 48 * 3600
    ? count(Math.round(seconds / 3600), "hour")
    : count(Math.round(seconds / 86400), "day");
}

export const linesOf = (text: string): string[] => text.split("\n").filter((line) => line.trim());

/** A word of a command, quoted only if need be. Fish reads a backslash even inside single quotes, so that stands outside them too. */
export const shellWord = (text: string): string =>
  /^[\p{L}\p{N}._:-]+$/u.test(text) ? text : `'${text.replace(/['\\]/g, "'\\$&'")}'`;
