import { either } from "../notes/pattern.ts";
import { nameOf } from "../notes/resolve.ts";

/** The languages whose symbols a parser can find. C is read with the grammar of C++, and TypeScript with JavaScript's. */
export type Grammar = "cpp" | "go" | "java" | "javascript" | "python" | "rust";

/** As much of a language as it takes to tell its comments, strings and layout from the rest. */
export interface Language {
  /** Matches a comment, in its first group, or a string. */
  readonly commentOrString: RegExp;
  /** Matches a statement that imports. Formatters sort these, and they define nothing. */
  readonly imports?: RegExp;
  /** Indentation has a meaning. */
  readonly indented?: true;
  /** It holds settings or markup, which can mention a name but define none. */
  readonly data?: true;
  readonly grammar?: Grammar;
}

const SLASHES = /\/\/.*|\/\*[^]*?\*\//;
const HASH = /(?<!\S)#.*/;
const DASHES = /--\[\[[^]*?\]\]|\{-[^]*?-\}|--.*|\/\*[^]*?\*\//;
const MARKUP = /<!--[^]*?-->/;
const DOCSTRING =
  /r?(?<quotes>"""|''')(?<=(?:^|(?<![(,[\\]\r?)\n)[ \t]*r?...)(?:(?!\k<quotes>)[^])*\k<quotes>(?=[ \t]*\r?(?:\n|$))/;
/** In an unknown language, only a whole line that starts as comments commonly do. */
const ANY_COMMENT = /(?<=(?:^|\n)[ \t]*)(?:\/\/|[#;%!]+ |-- ).*|\/\*\s[^]*?\*\//;

const DOUBLE = /"(?:\\[^]|[^"\\\n])*"/;
const SINGLE = /(?<!\w\w\w|[^\Wrbfu])'(?:\\.|[^'\\\n])*'/;
const CHARACTER = /'(?:\\[^'\n]{1,9}|\\'|[^'\\\n])'/;
const TRIPLE = /"""[^]*?"""|'''[^]*?'''/;
const TEMPLATE = /`(?:\\[^]|\$\{[^`{}]*(?:`[^`]*`[^`{}]*)+\}|[^`\\])*`/;
const REGEX = /\/(?<=(?:[=(,:[!&|?>]|return)\s*\/)(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/[\\\n])+\//;
const RUST_STRING = /\bb?r(?<hashes>#*)"[^]*?"\k<hashes>|"(?:\\[^]|[^"\\])*"/;
const URL = /\w:\/\/[^\s"'`<)]*/;

const syntax = (comments: readonly RegExp[], strings: readonly RegExp[]): Language => ({
  commentOrString: new RegExp(`(${either(...comments)})|${either(...strings)}`, "g"),
});

const LIKE_C = syntax([SLASHES], [TRIPLE, DOUBLE, CHARACTER]);
const LIKE_SHELL = syntax([HASH], [TRIPLE, DOUBLE, SINGLE]);
const UNKNOWN = syntax([ANY_COMMENT], [DOUBLE]);

/** By extension, or by the whole name of a file that has none. */
const LANGUAGES: Readonly<Record<string, Language>> = {
  "c h cc cpp cxx hh hpp hxx ino cu": { ...LIKE_C, grammar: "cpp", imports: /^# *include.*/gm },
  go: {
    ...syntax([SLASHES], [/`[^`]*`/, DOUBLE, CHARACTER]),
    grammar: "go",
    imports: /^import\s*(?:\([^)]*\)|.*)/gm,
  },
  java: { ...LIKE_C, grammar: "java", imports: /^import .*/gm },
  "js mjs cjs jsx ts mts cts tsx": {
    ...syntax([SLASHES], [TEMPLATE, DOUBLE, SINGLE, REGEX, URL]),
    grammar: "javascript",
    imports: /^import\b[^"'();]*["'].*?["'];?/gm,
  },
  "py pyi": {
    ...syntax([/#.*/, DOCSTRING], [TRIPLE, DOUBLE, SINGLE]),
    grammar: "python",
    indented: true,
    imports: /^(?:from \S+ )?import\s*(?:\([^)]*\)|.*)/gm,
  },
  rs: {
    ...syntax([SLASHES], [RUST_STRING, CHARACTER]),
    grammar: "rust",
    imports: /^[ \t]*(?:pub(?:\(\w+\))? )?use [^;]*;/gm,
  },
  "cs kt kts scala swift m mm proto sol v sv d glsl ld": LIKE_C,
  zig: syntax([/\/\/.*/], [/\\\\.*/, DOUBLE, CHARACTER]),
  "dart groovy gradle css scss less": syntax([SLASHES], [TRIPLE, DOUBLE, SINGLE, URL]),
  "php tf hcl nix s": syntax([SLASHES, /(?<!\S)#\s.*/], [DOUBLE, SINGLE]),
  "vue svelte astro": syntax([SLASHES, MARKUP], [TEMPLATE, DOUBLE, SINGLE, URL]),
  "sh bash zsh fish ps1 rb rake pl pm r jl ex exs cr tcl cmake cmakelists.txt dockerfile": LIKE_SHELL,
  "mk makefile justfile nim gd bzl coffee": { ...LIKE_SHELL, indented: true },
  "sql lua ada adb vhd": syntax([DASHES], [DOUBLE, SINGLE]),
  "hs elm": { ...syntax([DASHES], [DOUBLE]), indented: true },
  "ml mli fs": syntax([/\(\*(?!\))[^]*?\*\)|\/\/.*/], [DOUBLE]),
  "clj cljs el lisp scm rkt asm": syntax([/;.*/], [DOUBLE]),
  "erl hrl": syntax([/%.*/], [DOUBLE]),
  "yaml yml": { ...LIKE_SHELL, indented: true, data: true },
  "toml ini cfg conf": { ...LIKE_SHELL, data: true },
  "json jsonc json5": { ...LIKE_C, data: true },
  "html htm xml": { ...syntax([MARKUP], [DOUBLE]), data: true },
};

const BY_ENDING = new Map(
  Object.entries(LANGUAGES).flatMap(([endings, language]) =>
    endings.split(" ").map((end) => [end, language]),
  ),
);

/** Prose, data, media and what tools write, as globs that git and `languageOf` both understand. */
const NOT_SOURCE = {
  extensions:
    "md mdx markdown txt rst adoc canvas base tex po csv tsv jsonl log ipynb snap golden patch diff lock sum map svg png jpg jpeg gif webp ico pdf woff woff2 ttf mp3 mp4 zip gz xz tar jar wasm bin so a o exe dll class pyc db sqlite min.js min.css",
  names: "package-lock.json pnpm-lock.yaml license changelog changes news readme",
  folders: "node_modules vendor third_party dist .obsidian",
};

const anyOf = (words: string): string => `(${words.replaceAll(".", "\\.").replaceAll(" ", "|")})`;

const NOT_SOURCE_PATH = new RegExp(
  `(?:^|/)(?:${anyOf(NOT_SOURCE.folders)}/.|${anyOf(NOT_SOURCE.names)}$)|\\.${anyOf(NOT_SOURCE.extensions)}$`,
  "i",
);

/** For a file that is no source, a glob that matches it and all of its kind. */
export function notSourceGlob(path: string): string | undefined {
  const [found, folder, name, extension = ""] = NOT_SOURCE_PATH.exec(path) ?? [];
  return found && `**/${folder ? `${folder}/**` : (name ?? `*.${extension}`)}`;
}

/** Undefined for a file that is no source, which is then never read. */
export function languageOf(path: string): Language | undefined {
  const name = nameOf(path).toLowerCase();
  const named = BY_ENDING.get(name);
  if (!named && NOT_SOURCE_PATH.test(path)) return undefined;
  return named ?? BY_ENDING.get(name.slice(name.lastIndexOf(".") + 1)) ?? UNKNOWN;
}

/** Tests, fixtures and examples use made-up names, and may go on using one that the product has lost. */
export const isTestOrExample = (path: string): boolean =>
  /(?:^|\/)(?:_*tests?_*|specs?|testdata|fixtures?|examples?|samples?|docs?)\/|(?:^|[/_.])(?:tests?|spec)[_.][^/]*$|Tests?\.\w+$/.test(
    path,
  );
