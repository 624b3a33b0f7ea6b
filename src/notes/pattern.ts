import { once } from "./remember.ts";

const BEYOND_ASCII = /[^\0-\x7f]/;

/**
 * A pattern whose classes hold `\p{L}` or `\p{N}`. Those take milliseconds to compile, and in ASCII text mean only the
 * plain letters and digits, so they are compiled only for other text.
 */
export function unicodePattern(source: string, flags = ""): (text: string) => RegExp {
  const whole = once(() => new RegExp(source, `u${flags}`));
  const ascii = once(
    () => new RegExp(source.replaceAll("\\p{L}", "A-Za-z").replaceAll("\\p{N}", "0-9"), `u${flags}`),
  );
  return (text) => (BEYOND_ASCII.test(text) ? whole() : ascii());
}

/** The source of a pattern that matches any of these. */
export const either = (...patterns: readonly RegExp[]): string =>
  patterns.map(({ source }) => source).join("|");

/** As `matchAll`, which copies its pattern at each call. The pattern must be global, and match no empty text. */
export function matchesIn(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text));) matches.push(match);
  return matches;
}
