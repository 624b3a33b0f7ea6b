import { isNull, type Value } from "./note.ts";
import { unicodePattern } from "./pattern.ts";
import type { Span } from "./source.ts";

/** One text in a property's value, and where it is written. */
export interface Scalar extends Span {
  readonly property: string;
  readonly value: string;
  readonly unquoted: boolean;
  /** Inside brackets or braces, where a comma needs quotes. */
  readonly inFlow: boolean;
}

/** What a block of YAML says. Offsets count from the start of its note. */
export interface YamlReading {
  readonly entries: readonly { readonly name: string; readonly value: Value; readonly start: number }[];
  /** Empty values are left out. */
  readonly scalars: readonly Scalar[];
  /** The first error. Later ones mostly follow from it. */
  readonly trouble?: { readonly at: number; readonly message: string };
}

const QUOTED = /"[^"\\\p{Cc}]*"/u.source;
const PLAIN = String.raw`[\p{L}\p{N}](?:[^:#\s\p{Cc}]|:(?=\S)| +(?=[^\s#]))*`;
/** An item of a list in brackets. One that is not quoted is a word, a path or a glob. */
const ITEM = String.raw`${QUOTED}|[\p{L}\p{N}][\p{L}\p{N}_./*-]*`;
const itemsFor = unicodePattern(ITEM, "g");
const LIST = String.raw`\[ *(?:(?:${ITEM})(?:, *(?:${ITEM}))* *)?\]`;
/** Blank, or a `key:` or an indented dash, perhaps with a value. */
const lineFor = unicodePattern(
  String.raw`(?:(([a-zA-Z][\w-]{0,99}):|( *)-)(?:( +)(${QUOTED}|${PLAIN}|${LIST}))?)? *\r?\n`,
  "y",
);

const textOf = (typed: string): string =>
  typed.startsWith('"') ? typed.slice(1, -1) : isNull(typed) ? "" : typed;

/**
 * Reads frontmatter that is only `key: text`, `key: [a, b]` and `- text` lines, as nearly all is, ten times as fast as
 * the YAML library. It gives up on anything else, and a test holds the two to the same answer.
 */
export function readPlainYaml(source: string, offset: number): YamlReading | undefined {
  const entries: { name: string; value: Value; start: number }[] = [];
  const scalars: Scalar[] = [];
  const names = new Set<string>();
  let list: { items: Value[]; indent?: string } | undefined;
  const line = lineFor(source);
  for (let at = 0; at < source.length; at = line.lastIndex) {
    line.lastIndex = at;
    const match = line.exec(source);
    if (!match) return undefined;
    const [, mark, name, indent, gap = "", typed = ""] = match;
    if (mark === undefined) continue;
    const inFlow = typed.startsWith("[");
    const written = inFlow ? [...typed.matchAll(itemsFor(typed))] : [{ 0: typed, index: 0 }];
    const value = inFlow ? written.map((item) => textOf(item[0])) : textOf(typed);
    if (name !== undefined) {
      if (names.has(name)) return undefined;
      names.add(name);
      entries.push({ name, value, start: offset + at });
      list = typed ? undefined : { items: [] };
    }
    const entry = entries.at(-1);
    if (!entry) return undefined;
    if (name === undefined) {
      if (!list || (list.indent ??= indent) !== indent) return undefined;
      list.items.push(value);
      entry.value = list.items;
    }
    for (const { 0: item, index } of written) {
      const start = offset + at + mark.length + gap.length + index;
      const [text, end] = [textOf(item), start + item.length];
      if (text) scalars.push({ property: entry.name, value: text, unquoted: false, inFlow, start, end });
    }
  }
  return { entries, scalars };
}

// What any YAML reader, 1.1 or 1.2, takes for something other than text.
const NOT_TEXT =
  /^(?:~|null|yes|no|on|off|<<|=|[-+]?\.(?:inf|nan)|[-+]?\.?\d[\d_.:]*(?:e[-+]?\d+)?|[-+]?0[xob][\da-f_]+)$/i;
// These read back as typed, and Obsidian shows them as a number or a checkbox. Seven digits may be a commit.
const HARMLESS = /^(?:0|-?[1-9]\d{0,5})$/;
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\uFEFF\uFFFE\uFFFF]/gu;

export const doubleQuoted = (text: string): string =>
  JSON.stringify(text).replace(
    UNPRINTABLE,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** Text as a YAML scalar on one line, with quotes only where it needs them. `inFlow` is inside brackets. */
export function yamlText(text: string, inFlow = false): string {
  const plain =
    /^[^\s\-?:,[\]{}#&*!|>'"%@`]/.test(text) &&
    !/:\s|\s#|[\s:]$|^\.\.\.|^(?:True|TRUE|False|FALSE)$/.test(text) &&
    !(inFlow && /[,[\]{}]/.test(text)) &&
    text.search(UNPRINTABLE) < 0 &&
    (HARMLESS.test(text) || !NOT_TEXT.test(text));
  return plain ? text : doubleQuoted(text);
}
