import { literalOf } from "./values.ts";

// Finds definitions in any language by their common shapes. These patterns only establish that a name was once the
// code's own. That it is gone is established by searching for the word, so a shape that they miss raises no false alarm.

export interface Definition {
  readonly name: string;
  /** The offset of the name. */
  readonly at: number;
  /** A function, a type or a macro, or anything at the outermost level; not a field or a local variable. */
  readonly major: boolean;
  /** What it is set to, as written. Empty if that is no short expression. */
  readonly value?: string;
}

const NAME = String.raw`(?<name>[A-Za-z_$\xC0-\uFFFF][\w$\xC0-\uFFFF]*)`;
const TYPE = String.raw`[\w$:.<>,?[\]]+`;
const PARAMETERS = String.raw`\((?:[^()]|\([^()]*\)){0,600}\)`;
const MODIFIERS = String.raw`(?:(?:pub(?:\(\w+\))?|public|private|protected|static|readonly|async|override|get|set) )*`;
const FUNCTION = String.raw`fn|func|fun|function\*?|defp?|defn-?|defun|defmacro|sub|proc|procedure|macro_rules!|rpc`;
const CONTAINER = "class|trait|interface|protocol|record|object|module|defmodule|mod|namespace|type|message";

const shapes = (...sources: string[]): RegExp[] => sources.map((source) => new RegExp(source, "dgm"));

const MAJOR = shapes(
  String.raw`\b(?:${FUNCTION}|${CONTAINER}) +(?:\([^()]*\) *|\w+[.:](?=\w))?${NAME}`,
  String.raw`\b(?:struct|union|enum) +${NAME}(?=\s*(?:[{(<:;]|$))`,
  // A function that starts with its type, as in C and Java.
  String.raw`^[ \t]*(?!(?:from|import|let|return|else|new|await|throw|yield|case|go|defer|if|elif|while|for|with|not|and|or|in|raise|assert|match|try|echo)\b)(?=\w)(?:${TYPE}(?<![:,])[ \t*&]+){1,8}(?:\w+::)*${NAME} ?\(`,
  // A function or a method with no keyword or type before it.
  String.raw`^[ \t]*${MODIFIERS}(?:\w+::)*#?${NAME}(?:<[^()\n]*>)? ?${PARAMETERS}(?::[^;{=\n]+)?\s*\{`,
  String.raw`^(?:\} *|typedef [^;{}()]*?[ *]|typedef [^;{}()]*\(\*)${NAME}[;)]`,
  String.raw`^[ \t]*# *define +${NAME}\(`,
);

/** Each ends where the value starts. */
const ASSIGNED = shapes(
  String.raw`^[ \t]*# *define +${NAME}(?![\w(])`,
  // With a type after the name, as in Rust, TypeScript and Python, and then as in Go.
  String.raw`^[ \t]*(?:[\w()]+ ){0,4}(?:self\.)?${NAME} ?: ?[\w&[][^=\n;(){}]{0,60}=(?![=>])`,
  String.raw`^(?:const |var |\t)(?!(?:const|var|let|int|long|bool|char|auto|type|static)\b)${NAME} +(?:u?int\d*|float\d+|string|\w+\.\w+|[A-Z]\w*[a-z]) +=`,
  String.raw`^[ \t]*(?:[\w:<>,()[\]]+[ \t*&]+){0,6}(?:(?:self|this|exports|module\.exports)\.)?${NAME}(?:\[\w*\])?[ \t]*[:?]?=(?![=>~])`,
);

/** Environment variables that libraries and the system read, so they go on working when the code stops naming them. */
const FOREIGN_VARIABLE = "[A-Z]+_PROXY|(?:SSL|XDG|LD|LC|GIT|GITHUB|AWS|NODE|RUST|CARGO|NO|FORCE)_";

/** Fields, the members of an enumeration, and constants that are strings, as environment variables are. */
const MEMBER = shapes(
  String.raw`["'](?!${FOREIGN_VARIABLE})(?=[A-Z\d]+_[A-Z\d_]+["'])${NAME}`,
  String.raw`^[ \t]+${MODIFIERS}${NAME}\??:(?!:)`,
  String.raw`^[ \t]*(?!return|goto|throw)(?:${TYPE}[ \t*&]+){1,6}${NAME}(?:\[[^\]\n]*\])?;`,
  String.raw`^[ \t]+(?=[A-Z])${NAME}(?:\(.*\),| \{|,|[ \t]*\r?$)`,
  String.raw`^\t${NAME} +(?:[\w*.[\]]+[ \t]*\r?$|func\(|map\[|[\w*.[\]]+ +\x60)`,
);

const KEYWORD =
  /^(?:if|for|while|switch|catch|return|function|sizeof|instanceof|else|match|default|const|let|var)$/;

/** Up to the end of the statement. An expression that goes on in the next line is not taken. */
const VALUE =
  /\s*((?:"[^"\n]*"|'[^'\n]*'|[^\n;,"'}]){1,80}?)[ \t\r]*(?:[;,}]|(?![^])|\n(?!\s*[-+*/|&<.?"'](?:\s|\w)))/y;

/** `bareCode` has no comments or messages. `code` is the same text with its strings, from which values are read. */
export function definitionsIn(bareCode: string, code = bareCode): Definition[] {
  const found = new Map<number, Definition>();
  for (const shape of [...MAJOR, ...ASSIGNED, ...MEMBER]) {
    for (const match of bareCode.matchAll(shape)) {
      const name = match.groups?.name ?? "";
      const at = match.indices?.groups?.name?.[0] ?? 0;
      if (found.has(at) || KEYWORD.test(name)) continue;
      const major = MAJOR.includes(shape) || /^[^\s"']/.test(match[0]);
      VALUE.lastIndex = match.index + match[0].length;
      const value = ASSIGNED.includes(shape) ? (VALUE.exec(code)?.[1] ?? "") : undefined;
      found.set(at, { name, at, major, value });
    }
  }
  return [...found.values()].sort((a, b) => a.at - b.at);
}

/** Those of the first definitions that the second lack, or give another literal value. */
export function lostDefinitions(old: readonly Definition[], current: readonly Definition[]): Definition[] {
  const keyOf = ({ name, value }: Definition): string => `${name}=${(value && literalOf(value)) ?? ""}`;
  const kept = new Set(current.map(keyOf));
  return old.filter((definition) => !kept.has(keyOf(definition)));
}
