import { matchesIn } from "../../notes/pattern.ts";

// SQLite's `ascii` tokenizer takes every character beyond ASCII for a letter, so all of Unicode is dealt with here.

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]+/u.source;

/**
 * Scripts without spaces are indexed as each character and each pair, in turn. Any part of a run then gives a
 * part of the run's tokens, so it can be found as a phrase.
 */
const withPairs = (run: string): string =>
  Array.from(run)
    .map((character, at, all) => (at === 0 ? character : `${all[at - 1] ?? ""}${character} ${character}`))
    .join(" ");

/** Without accents, letter case, full-width forms and marks that separate words. */
const foldBeyondAscii = (run: string): string =>
  run
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\ufe00-\ufe0f\u00ad]/g, "")
    .normalize("NFC")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")
    .replace(new RegExp(UNSPACED, "gu"), (unspaced) => ` ${withPairs(unspaced)} `);

/** Dashes, curly quotes and arrows are all that most English has beyond ASCII. Unicode's classes are slow to compile. */
const PUNCTUATION = /^[\xa0\u2010-\u2027\u2190-\u21ff]+$/;

/** Text that SQLite splits into the same words as `searchWords`. */
const foldText = (text: string): string =>
  text.replace(/[^\t\n\r -~]+/g, (run) => (PUNCTUATION.test(run) ? " " : foldBeyondAscii(run)));

export const searchWords = (text: string): string[] =>
  foldText(text)
    .toLowerCase()
    .match(/[a-z\d\x80-\uffff]+/g) ?? [];

/** A character that stands alone only because its run was split. */
export const isLoneCharacter = (word: string): boolean =>
  word.length < 3 && word > "\x7f" && Array.from(word).length === 1 && new RegExp(UNSPACED, "u").test(word);

/** A word from a capital inside it, with what stands before that. Capitals are few, so they are quick to look for. */
const FROM_INNER_CAPITAL = /[A-Z](?<=([A-Za-z\d]+).)[A-Za-z\d]*/g;
const MIXED_CASE = /^(?=.{0,30}?(?:[a-z\d][A-Z]|[A-Z]{2}[a-z]{2})).{3,50}$/;

/** The parts of camelCase and PascalCase names: "parse HTTP Header" for `parseHTTPHeader`. */
export const identifierParts = (text: string): string =>
  matchesIn(text, FROM_INNER_CAPITAL)
    .map(({ 0: rest, 1: start = "" }) => start + rest)
    .filter((word) => MIXED_CASE.test(word))
    .join(" ")
    .replace(/([a-z\d](?=[A-Z])|[A-Z](?=[A-Z][a-z]{2}))/g, "$1 ");

/** Letters and digits, perhaps joined by `-` or `_`, or by dots between digits. An option keeps its two dashes. */
const COMPOUND =
  /(?:--)?(?<![A-Za-z\d])[A-Za-z\d]{1,40}(?:(?:[-_]{1,2}|(?<=\d)\.(?=\d))[A-Za-z\d]{1,40}){0,9}/g;

/** `I-9`, `E0133`, `MAX_TRAYS`, `1.8.3` and `--no-verify` are identifiers. "read-only" and "42" are not. */
const isIdentifier = (compound: string): boolean =>
  /^--|_|\d[-.]\d|[A-Z]-[A-Z]\b|^[A-Z]+-[A-Z]+$/.test(compound) ||
  (/\d/.test(compound) && /[a-z]/i.test(compound));

/** The identifiers in a text, each as its words in lower case: "i 9" for `I-9`. */
export const identifiersIn = (text: string): string[] =>
  (text.replace(/[\u2010\u2011]/g, "-").match(COMPOUND) ?? [])
    .filter(isIdentifier)
    .map((one) => searchWords(one).join(" "));

/** The first word of a heading, a list item or a table row, or one that opens a line in bold or before a colon. */
const OPENING_WORD =
  /^[ \t>]{0,20}(?:(?:#{1,6} |[-*+] (?:\[.\] )?|\d+[.)] |\||\*\*)[ *`[]{0,9}([-\w.\u2011]{2,80})|`?([-\w.\u2011]{2,80})`?(?::| +[|—–]))/gm;

/** The identifiers that a text defines, which are those that open a line. */
export const definedIdentifiers = (text: string): string[] =>
  matchesIn(text, OPENING_WORD)
    .map((match) => match[1] ?? match[2] ?? "")
    .filter(isIdentifier)
    .flatMap((word) => identifiersIn(word).slice(0, 1));

/** The text without those parts of the given identifiers that mean nothing alone, such as the 9 of `I-9`. */
export const withoutShortParts = (text: string, identifiers: readonly string[]): string =>
  text.replace(/[\u2010\u2011]/g, "-").replace(COMPOUND, (compound) => {
    const parts = searchWords(compound);
    const isSplit = parts.length > 1 && identifiers.includes(parts.join(" "));
    return isSplit ? parts.filter((part) => !/^(?:.|\d{1,3})$/.test(part)).join(" ") : compound;
  });

/** What is indexed for a text. The parts come last, so that phrases still match. */
export const searchable = (text: string): string => foldText(`${text}\n${identifierParts(text)}`);

/** One token that no text can produce, for something that is looked up whole, such as a name or a tag. */
export const facet = (kind: "name" | "tag" | "key" | "type" | "defines", text: string): string =>
  `§${kind}§${searchWords(text.slice(0, 300)).join("§")}§`;

/** English words that say nothing of a topic. They count only in a phrase, or when a query has no others. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about after also although am an and any are as at be because been before being both but by can could d did didn do
  does doesn don each either etc for from further had has have he her here his how however i if in into is isn it its
  itself just ll m may me might more most much must my no nor not of on once only or other our out over re s same she
  should since so some such t than that the their them then there therefore these they this those though through thus to
  too up upon us ve very via was we were what when where whether which while who whom whose why will with would you your`.split(
    /\s+/,
  ),
);

/** Words of any request to a coding agent. They are listed because a small vault cannot show that they are common. */
export const REQUEST_WORDS = `${[...STOP_WORDS].join(" ")}
  actually add again agree ahead all already alright another anything around ask awesome back bad best better
  big bit branch broken bug build call carry change check clean code come comment commit conflict continue
  cool correct create current debug delete diff different directory done easier edit else error even every
  everything excellent explain fail failure few file find fine finish first fix folder format function get
  give go going good got great handoff happen hello help hey hi hmm idea ignore implement install instead
  issue journal keep know last later leave left let lgtm like line lint linter list little long look made main
  make many maybe mean merge morning move need never new next nice nope nothing now number off ok okay old one
  open paste perfect please previous print problem proceed project pull push put quick quite read ready really
  rebase refactor remove rename repo request revert review right run say second see seem short should show
  simple simplify small something sorry sound start step still stop stuck stuff summarise summarize sure take
  task tell test thank thing think time today told tomorrow try two typo undo until update use variable
  version wait want way well without work write wrong yeah yep yes yesterday yet`;

/** These may be a project's subjects, as in "message queue", so they count beside another word, but not alone. */
export const EVERYDAY_WORDS = `
  answer approve cancel clear day description detail double example finally green hold hour import item
  language log loop message minute miss moment name option output pass permission pick plain plan point
  progress question readable reason remain remind report resolve rest result resume retry search sentence ship
  skip sort status suggestion summary switch temporary tidy word`;

const IS_REQUEST_WORD = new Set(REQUEST_WORDS.split(/\s+/));

/** A quick test, for which no index is opened. It knows only the simplest forms of a word. */
export const isRequestWord = (word: string): boolean =>
  [word, word.replace(/(?:s|ed|ing)$/i, "")].some((form) => IS_REQUEST_WORD.has(form.toLowerCase()));
