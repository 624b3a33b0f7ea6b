import { scanForSecrets, type Secret } from "./secret-scanner.ts";
import { splice } from "./source.ts";

/** What stands in a secret's place. It means nothing in Markdown, YAML, JSON or a file's name. */
export const REDACTED = "REDACTED";

/** In a note, these words on a line pass a false alarm that starts on that line or the next. */
export const NOT_A_SECRET = "not-a-secret";

const LONG_RUN = /(?<![\w+/-])[\w+/-]{20,}/g;
const PASSWORD_IN_URL = /:\/\/[^\s/:]+:[^\s/@]+@/;

/** Commit ids, lower-case ids and paths are long too, but no key or token looks like one. */
const isOrdinary = (run: string): boolean =>
  !/[A-Za-z\d+/]{32}/.test(/[A-Z+]/.test(run) ? run : "") &&
  run
    .split("/")
    .every((name) => name.length < 20 || /^[a-f\d]+$/.test(name) || !/[A-Z]|[a-z\d]{20}/.test(name));

/** The scanner is loaded only for a text that has a long random word, or a password in a URL. */
export const secretsIn = (text: string): Secret[] =>
  PASSWORD_IN_URL.test(text) || !(text.match(LONG_RUN) ?? []).every(isOrdinary) ? scanForSecrets(text) : [];

function isPassed(text: string, { start }: Secret): boolean {
  const above = text.lastIndexOf("\n", text.lastIndexOf("\n", start) - 1) + 1;
  return text.slice(above, text.indexOf("\n", start) + 1 || text.length).includes(NOT_A_SECRET);
}

const absentFrom = (old: string, text: string): Secret[] =>
  secretsIn(text).filter(({ start, end }) => !old.includes(text.slice(start, end)));

/** The secrets that a note's text has gained, without those that are marked as false alarms. */
export const secretsAdded = (old: string, text: string): Secret[] =>
  absentFrom(old, text).filter((secret) => !isPassed(text, secret));

/** What a note's text has gained that looks like a secret, and is marked as a false alarm. */
export const alarmsPassed = (old: string, text: string): Secret[] =>
  absentFrom(old, text).filter((secret) => isPassed(text, secret));

/** Everything that nw-kb writes, sends or prints passes through here. */
export const maskSecrets = (text: string, secrets = secretsIn(text)): string =>
  secrets.length === 0
    ? text
    : splice(
        text,
        secrets.map(({ start, end }) => ({ start, end, text: REDACTED })),
      );

/** For a note. What it held before is left alone, since a write changes only what it must. */
export const maskAdded = (old: string, text: string): string => maskSecrets(text, secretsAdded(old, text));

/** "a secret (github)", or "2 secrets (aws, password)". */
export const secretsNamed = (secrets: readonly Secret[]): string =>
  `${secrets.length === 1 ? "a secret" : `${secrets.length} secrets`} (${[...new Set(secrets.map(({ kind }) => kind))].join(", ")})`;

/** Tells the writer what was masked. */
export const maskingNotice = (secrets: readonly Secret[]): string =>
  `Masked ${secretsNamed(secrets)} as ${REDACTED}.`;
