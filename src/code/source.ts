import { once } from "../notes/remember.ts";
import { type Definition, definitionsIn } from "./definitions.ts";
import { type Language, languageOf } from "./languages.ts";
import { bomLength, escapeRegExp } from "../notes/source.ts";

/** One version of a source file. Its texts all have the same length and lines, and each is made when first used. */
export interface Source {
  readonly path: string;
  readonly language: Language;
  readonly text: string;
  /** A tool wrote it, so it is searched for names but not read as code. */
  readonly generated: boolean;
  /** With spaces in the place of comments. */
  readonly code: () => string;
  /** Also without the strings that hold several words, such as messages. */
  readonly bareCode: () => string;
  readonly definitions: () => readonly Definition[];
}

/** In bytes. A larger file is not read. */
export const LARGEST_SOURCE = 1_000_000;

const SAMPLE = 8000;
const GENERATED = /@generated|(?:code|auto-?|automatically) ?generated.*do not (?:edit|modify)/i;

function isBinaryOrMinified(text: string): boolean {
  const sample = text.slice(0, SAMPLE);
  return sample.includes("\0") || (sample.length === SAMPLE && sample.split("\n", 16).length < 16);
}

export const blanked = (text: string): string =>
  text.replace(/[^\r\n]+/g, ({ length }) => " ".repeat(length));

/** Undefined for a file that is no source. */
export function readSource(path: string, saved: string): Source | undefined {
  const text = saved.slice(bomLength(saved));
  const language = languageOf(path);
  if (!language || isBinaryOrMinified(text)) return undefined;
  const generated = GENERATED.test(text.slice(0, 500));
  const without = (isLeftOut: (string: string) => boolean) => (): string =>
    generated
      ? text
      : text.replace(language.commentOrString, (found, comment?: string) =>
          comment !== undefined || isLeftOut(found) ? blanked(found) : found,
        );
  const code = once(without(() => false));
  const bareCode = once(without((string) => /\s/.test(string)));
  const definitions = once(() =>
    generated || language.data
      ? []
      : definitionsIn(language.imports ? bareCode().replace(language.imports, blanked) : bareCode(), code()),
  );
  return { path, language, text, generated, code, bareCode, definitions };
}

/** Matches any of these names as a whole word. */
export const wordPattern = (names: Iterable<string>, flags = ""): RegExp =>
  new RegExp(`(?<!\\w)(?:${[...names].map(escapeRegExp).join("|")})(?!\\w)`, flags);

export const lineCount = ({ text }: Source): number => text.replace(/\n$/, "").split("\n").length;
