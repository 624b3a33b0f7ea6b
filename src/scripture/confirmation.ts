// The record of an act of the architect's is one line of text: the act, then fingerprints of what the note said.
// Records are stored in notes, so a change to anything in this file would void those that users have.
import { maskSecrets } from "../notes/secrets.ts";
import { bodyOf, withoutComments } from "../notes/sections.ts";
import { valuesOf } from "./properties.ts";
import { related } from "./relations.ts";
import type { BareScripture, TypedNote } from "./scripture.ts";

/** A short hash (FNV-1a) that needs nothing of Node, so that the plugin and the page can make it too. */
export function fingerprint(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** A fence that is indented four further than the first one is part of the code. */
const CODE_BLOCK = /^([ \t>]*)(`{3,}|~{3,}).*\n([^]*?)^(?!\1 {4})[ \t>]*\2.*/gm;
const nested = (depth: number): string => (depth > 0 ? `(?:[^()]|\\(${nested(depth - 1)}\\))*` : "[^()]*");
/** A wikilink, a reference's definition, or a Markdown link with its label and its destination. */
const LINK = new RegExp(
  String.raw`!?\[\[[^[\]\n]*\]\]|^ *\[[^^\]\n]+\]:.*|!?\[([^[\]]*)\]\(\s*(<[^<>]*>[^()]*|${nested(4)})\)`,
  "gm",
);
/** A rule, a heading's underline, or the row under a table's head. */
const RULED_LINE = /^[-=*_:|> \t]+$/gm;
const BLOCK_MARKS = /^(?:[ \t]*(?:>|(?:[-+*]|\d\d?[.)]|#+)(?=\s|$)))+|[ \t]#+[ \t]*$/gm;
/** The mark of a wrongly indented item, which a formatter joins to the line before it. */
const JOINED_MARK = /(?<= )-(?= \p{L})|(?<=\. )\d\)(?=\s)/gu;
/** What is left where a secret was taken out. */
const REDACTION = /[[<(](?:[Rr]edacted|REDACTED)[\]>)]|REDACTED/g;
const BEFORE_BLOCK = /(?<=\n[ \t>]*\n)|^(?=[ \t>]*(?:[-+*]|\d\d?[.)])[ \t])/m;
const BEFORE_SECTION = /^(?=#{1,2}[ \t]|.+\n(?:=+|-+)[ \t]*$)/m;

/** A secret is no part of what the architect agrees to, so taking one out leaves the record as it is. */
const withoutSecrets = (text: string): string => maskSecrets(text).replace(REDACTION, "");

/** Comments are not shown, and a formatter may lay out a code block anew. */
const withPlainCode = (markdown: string): string =>
  withoutComments(markdown.replace(/\r\n?/g, "\n")).replace(
    CODE_BLOCK,
    (_, _indent, _fence, code: string) =>
      `\`${code.replace(RULED_LINE, "").replace(/[\s,;()>]|-{2,}|(?<=^\d)\./gm, "")}\``,
  );

/** A text's letters and signs, without all that a formatter or a rename may change. */
const contentOf = (markdown: string): string =>
  markdown
    // A rename may change the label of a link to a file too.
    .replace(LINK, (_, label = "", destination = "") =>
      /^<?[a-z]+:/.test(String(destination)) ? String(label) : "",
    )
    .replace(RULED_LINE, "")
    .replace(BLOCK_MARKS, "")
    .replace(JOINED_MARK, "")
    .replace(/[\s*_`\\|"']/g, "")
    .normalize("NFC")
    .toLowerCase();

/** The properties that are part of what the architect agrees to. */
function termsOf(scripture: BareScripture, note: TypedNote): string {
  const said = (one: TypedNote, key: string): string[] =>
    valuesOf(one, key).map(withoutSecrets).map(contentOf);
  const superseded = related(scripture, note, "supersedes").map((one) => said(one, "title").join());
  return fingerprint(
    JSON.stringify([...["title", "answer", "options"].map((key) => said(note, key)), superseded.sort()]),
  );
}

/** The top-level sections that have any content. A charter counts as one, since nothing may be added to it. */
function sectionsOf(scripture: BareScripture, { path, type }: TypedNote): string[] {
  const body = withPlainCode(withoutSecrets(bodyOf(scripture.text(path))));
  return (type === "charter" ? [body] : body.split(BEFORE_SECTION)).filter(contentOf);
}

/** The record of an act on the note as it reads now: `accepted 1x9f2k 2n.8qz01c 4b.k77a3`. */
export const recordOf = (scripture: BareScripture, note: TypedNote, act: string): string =>
  [
    act,
    termsOf(scripture, note),
    ...sectionsOf(scripture, note)
      .map(contentOf)
      .map((content) => `${content.length.toString(36)}.${fingerprint(content)}`),
  ].join(" ");

/** What all records of this act on this note start with. It takes no reading of the note's text. */
export const recordHead = (scripture: BareScripture, note: TypedNote, act: string): string =>
  `${act} ${termsOf(scripture, note)}`;

/** Whether two versions of a note say the same, so that a record of one is exactly that of the other. */
export const isSameContent = (
  before: BareScripture,
  old: TypedNote,
  after: BareScripture,
  note: TypedNote,
): boolean => recordOf(before, old, "") === recordOf(after, note, "");

/** The search for an insertion is quadratic, so it stops at sections of this many paragraphs and items. */
const MOST_BLOCKS = 60;

/** A section's content, and then its content without each run of paragraphs or items. */
function* withoutInsertions(section: string): Iterable<string> {
  yield contentOf(section);
  const blocks = section.split(BEFORE_BLOCK).map(contentOf).filter(Boolean);
  for (let from = 0; from < blocks.length && blocks.length <= MOST_BLOCKS; from++)
    for (let to = from + 1; to < blocks.length; to++) yield blocks.toSpliced(from, to - from).join("");
}

/**
 * Whether a record is of this act, and the note still says all that it said then. A decision or a question may have
 * gained sections, text at the end of each, and paragraphs or items at one place within each.
 */
export function isRecordOf(record: string, scripture: BareScripture, note: TypedNote, act: string): boolean {
  const [recordedAct = "", terms = "", ...recorded] = record.split(/\s+/);
  if (`${recordedAct} ${terms}` !== recordHead(scripture, note, act)) return false;
  if (note.type === "charter") return record.split(/\s+/).join(" ") === recordOf(scripture, note, act);
  const sections = sectionsOf(scripture, note);
  return recorded.every((part) => {
    const [length = "", hash] = part.split(".");
    const at = sections.findIndex((section) => {
      for (const content of withoutInsertions(section))
        if (fingerprint(content.slice(0, parseInt(length, 36))) === hash) return true;
      return false;
    });
    sections.splice(0, at + 1);
    return at >= 0;
  });
}
