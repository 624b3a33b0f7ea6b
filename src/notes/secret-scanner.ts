// Only secrets.ts imports this file. The build loads it at its first use, so that ordinary text never pays for it.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretLintRuleContext, SecretLintSourceCode } from "@secretlint/types";
import type { Span } from "./source.ts";

export interface Secret extends Span {
  /** The scanner's name for it, such as "github" or "privatekey". */
  readonly kind: string;
}

const keyMark = (word: string): string => `-----${word} [A-Z ]{0,20}PRIVATE KEY-----`;
const KEY_LINE = "[A-Za-z\\d+/]{40,}={0,2}";
const KEY_END = `(?:[A-Za-z\\d+/=]+[\\s>]+)?${keyMark("END")}`;

/** Kinds that secretlint lacks. Its own pattern for a private key needs both ends, and output is often cut. */
const MORE_KINDS = {
  anthropic: /\bsk-ant-[a-z]+\d\d-[\w-]{40,}/g,
  openai: /\bsk-(?:proj|svcacct|admin)-(?=[\w-]{0,40}[A-Z])[\w-]{40,}/g,
  stripe: /\b[rs]k_live_[A-Za-z\d]{20,}/g,
  google: /\bAIza[\w-]{35}(?![\w-])/g,
  jwt: /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}/g,
  privatekey: new RegExp(
    `${keyMark("BEGIN")}(?:[\\s>]+${KEY_LINE})+(?:[\\s>]+${KEY_END})?|(?<!\\S)(?:${KEY_LINE}[\\s>]+){1,100}${KEY_END}`,
    "g",
  ),
};

/** secretlint's comments would let any text switch the scanner off, and an account's number is no secret. */
const SCANNERS = rules.filter(({ meta }) => !meta.id.endsWith("filter-comments"));
const HARMLESS = "AWSAccountID";

/** Runs secretlint's rules through their plugin interface. Its own runner is asynchronous, and profiles every call. */
function reportedBySecretlint(content: string): Secret[] {
  const found: Secret[] = [];
  for (const rule of SCANNERS) {
    const kind = rule.meta.id.replace(/.*-rule-/, "");
    const context = {
      createTranslator: () => (messageId: string, data?: object) => ({ messageId, data }),
      report({ message, range }: { message: { messageId: string; data?: object }; range: [number, number] }) {
        if (message.messageId === HARMLESS) return;
        // A range may start at the name in front of the secret, so the secret itself is looked up from there.
        const length = range[1] - range[0];
        const value = Object.values(message.data ?? {}).find(
          (one) => String(one).length === length,
        ) as unknown;
        const start = Math.max(range[0], content.indexOf(String(value), range[0]));
        found.push({ kind, start, end: start + length });
      },
    };
    const source = { content, filePath: "note.md", ext: ".md" } as SecretLintSourceCode;
    void rule.create(context as unknown as SecretLintRuleContext, { enableIDScanRule: true }).file?.(source);
  }
  return found;
}

/** Of a URL only the password is secret, and not one for this machine or one that repeats the user's name. */
function passwordOnly(text: string, secret: Secret): Secret[] {
  const url = /^([\w+:]+:\/\/([^:]+):)([^@]+)@(.*)/.exec(text.slice(secret.start, secret.end));
  if (!url) return [secret];
  const [, front = "", user, password = "", host = ""] = url;
  // With a quote in it, the match has run on from a port into other text, such as the next string of JSON.
  if (/["`]/.test(password)) return [];
  const isStandIn = password === user || /^(?:<.*>|\W+|pass)$|redacted/i.test(password);
  if (isStandIn || /^(?:localhost|127\.0\.0\.1)(?![\w.-])/.test(host)) return [];
  const start = secret.start + front.length;
  return [{ kind: "password", start, end: start + password.length }];
}

/** A colour code or JSON's `\n` ends in a letter, which would hide the start of a token that follows it. */
// eslint-disable-next-line no-control-regex -- a terminal's colours
const ESCAPE = /(?:\x1b|\\u001b)\[[\d;]*m|\\[nrt]/g;

const EDGE_UNDERSCORES = /(?<!\w)_+|(?<!_)_+(?!\w)/g;

const blank = ({ length }: string): string => " ".repeat(length);

function scan(text: string): Secret[] {
  // The pattern for the end of a key is slow on any other base64.
  const hasKey = text.includes("PRIVATE KEY-----");
  const more = Object.entries(MORE_KINDS).flatMap(([kind, pattern]) =>
    [...(kind !== "privatekey" || hasKey ? text.matchAll(pattern) : [])].map(({ 0: value, index }) => ({
      kind,
      start: index,
      end: index + value.length,
    })),
  );
  return [...reportedBySecretlint(text).flatMap((secret) => passwordOnly(text, secret)), ...more];
}

/** In order, and without overlaps. */
export function scanForSecrets(given: string): Secret[] {
  const text = given.replace(ESCAPE, blank);
  // An underscore at the edge of a word may be Markdown's emphasis or part of a token, so both readings are scanned.
  const all = [...new Set([text, text.replace(EDGE_UNDERSCORES, blank)])].flatMap(scan);
  const apart: Secret[] = [];
  for (const secret of all.sort((a, b) => a.start - b.start || b.end - a.end))
    if (secret.start >= (apart.at(-1)?.end ?? 0)) apart.push(secret);
  return apart;
}
