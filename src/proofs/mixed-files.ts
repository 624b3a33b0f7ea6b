// Some files are part check and part code: package.json, a Makefile, a Rust module with its tests.
import { posix } from "node:path";
import { tryOr } from "../errors.ts";
import { CHECK_NAME, wordsIn } from "../scripture/checks.ts";

/** The parts of a file that are checks, by a name that stays the same from one version to the next. */
type Parts = Map<string, string>;

interface Format {
  /** `commands` is what the criterion runs, which decides the scripts and targets that matter. */
  readonly parts: (text: string, commands: string) => Parts;
  /** The text with one part added, replaced or, for undefined, taken out. `other` is the file that it comes from. */
  readonly put: (text: string, name: string, parts: [old?: string, wanted?: string], other: string) => string;
}

/** The start of the name of a part that says how tests are run. Even a new one can ease them. */
const SETTING = "setting ";

const putInPlace: Format["put"] = (text, _name, [old, wanted = ""]) =>
  old === undefined ? `${text}\n${wanted}\n` : text.replace(old, () => wanted);

/** Of named commands, those that the given ones start, directly or through each other. */
function reached(all: Parts, commands: string, starts: (name: string, word: string) => boolean): Parts {
  const found: Parts = new Map();
  const words = new Set(wordsIn(commands));
  for (const word of words) {
    for (const [name, text] of all) {
      if (found.has(name) || !starts(name, word)) continue;
      found.set(name, text);
      for (const inner of wordsIn(text)) words.add(inner);
    }
  }
  return found;
}

type Manifest = Record<string, unknown> & { scripts?: Record<string, string | undefined> };

/** A manifest that cannot be read runs no script. */
const manifestOf = (text: string): Manifest => tryOr({}, () => Object(JSON.parse(text.trim())) as Manifest);

const packageJson: Format = {
  parts(text, commands) {
    const manifest = manifestOf(text);
    const scripts = Object.entries(manifest.scripts ?? {})
      .map(([name, script]): [string, string] => [name, String(script)])
      .filter(([, script]) => !script.includes("no test specified"));
    const starts = (name: string, word: string): boolean =>
      word.endsWith("*")
        ? name.startsWith(word.replace(/\*+$/, "") || "\0")
        : ["", "pre", "post"].some((hook) => name === hook + (word === "t" ? "test" : word));
    const runsScripts = /\b(npm|pnpm|yarn|bun|turbo|lerna|nx)\b|node --run/.test(commands);
    const settings = ["jest", "mocha", "ava", "tap", "c8", "nyc", "eslintConfig"].filter(
      (key) => key in manifest,
    );
    return new Map([
      ...reached(new Map(runsScripts ? scripts : []), commands, starts),
      ...settings.map((key): [string, string] => [SETTING + key, JSON.stringify(manifest[key])]),
    ]);
  },
  put(text, name, [, wanted]) {
    const manifest = manifestOf(text);
    if (name.startsWith(SETTING)) manifest[name.slice(SETTING.length)] = wanted && JSON.parse(wanted);
    else manifest.scripts = { ...manifest.scripts, [name]: wanted };
    return JSON.stringify(manifest, null, 2);
  },
};

/** A rule with its recipe, or the setting of a variable. */
const MAKE_BLOCK = /^([^\s#:=][^:=\n]*?) *(:(?!:?=)|[:?+!]*=)(?:\\\r?\n|.|\r?\n(?=[\r\n]*(?:\t| {2})))*/gm;
const COMPILES = /\$[@<^]|\$[({](CC|CXX|LD|AR)[)}]| -o /;

const makefile: Format = {
  parts(text, commands) {
    if (!/\b(g?make|just)\b/.test(commands)) return new Map();
    const rules: Parts = new Map();
    const settings: Parts = new Map();
    // A variable that starts a recipe's line is what that line runs.
    const programs = new Set(text.match(/(?<=^\t[@-]*\$\()(?!CC|CXX)\w+/gm));
    let first: string | undefined;
    for (const [block, name = "", sign] of text.matchAll(MAKE_BLOCK)) {
      if (/^(\.IGNORE|\.ONESHELL|SHELL|\.SHELLFLAGS|MAKEFLAGS)$/.test(name))
        settings.set(SETTING + name, block);
      else if (sign !== ":") {
        if (/test|check/i.test(name)) settings.set(`${name} ${settings.has(`${name} 0`) ? block : 0}`, block);
        else if (programs.has(name)) rules.set(name, block);
      } else if (!name.startsWith(".")) {
        first ??= name;
        if (CHECK_NAME.test(name) || !COMPILES.test(block)) rules.set(name, block);
      }
    }
    const goal = /\bg?make( +-\S+)* *($|[;&|])/m.test(commands) ? first : "";
    const starts = (name: string, word: string): boolean =>
      name.split(" ").includes(word.replace(/^[@-]+/, ""));
    return new Map([...settings, ...reached(rules, `${commands} ${goal ?? ""}`, starts)]);
  },
  put: putInPlace,
};

/** A format whose checks are the matches of a pattern, each named by its first group and its place among its like. */
function matching(pattern: RegExp, prefix: string, put = putInPlace): Format {
  const parts = (text: string): Parts => {
    const found: Parts = new Map();
    for (const [part, name = ""] of text.matchAll(pattern)) {
      let key = prefix + name;
      while (found.has(key)) key += "+";
      found.set(key, part.trimEnd());
    }
    return found;
  };
  return { parts, put };
}

const runnerSections = matching(
  /^\[((?:tool[.:])?(?:pytest|coverage|mypy|ruff|flake8|tox)\b.*)\].*(?:\r?\n(?!\[).*)*/gm,
  SETTING,
);
const cargoSwitches = matching(
  /^((?:auto|doc)?tests?|harness) *= *false.*/gm,
  SETTING,
  (text, name, parts) => (parts[0] === undefined ? text : putInPlace(text, name, parts, "")),
);
const viteTests = matching(
  /^( *)test: *\{(?:.*\}|[^]*?^\1\})/gm,
  SETTING,
  (_text, _name, _parts, other) => other,
);
const rustTests = matching(
  /^#\[(?:cfg\(test\)|(?:\w+::)?test)\]\s*(?:#\[.*\]\s*)*(?:pub |async )*(?:mod|fn) (\w+)(?:;|.*\}[ \t]*$|[^]*?^\})/gm,
  "",
);

function formatOf(path: string): Format {
  const name = posix.basename(path);
  if (name === "package.json") return packageJson;
  if (name === "Cargo.toml") return cargoSwitches;
  if (name.startsWith("vite.")) return viteTests;
  return name.endsWith(".rs") ? rustTests : /\.(toml|cfg)$/.test(name) ? runnerSections : makefile;
}

/** The commands that a build file holds for these ones to start. */
export const startedBy = (path: string, text: string, commands: string): string[] =>
  [...formatOf(path).parts(text, commands)].flatMap(([name, part]) => (name.startsWith(SETTING) ? [] : part));

export interface Blending {
  readonly commands: string;
  /** Whether a word names a source file that only one side has. Listing such a file changes no check. */
  readonly isSourceWord: (word: string) => boolean;
  /** Keep the scripts and tests that only the code's side has. */
  readonly keepNew: boolean;
}

/** One version of a file, with the checks of another. It is the same text where their checks agree. */
export function blend(path: string, code: string, checks: string, how: Blending): string {
  const format = formatOf(path);
  const [own, wanted] = [format.parts(code, how.commands), format.parts(checks, how.commands)];
  const withoutSources = (part: string | undefined): string | undefined =>
    part
      ?.split(/[\s\\]+/)
      .filter((word) => !how.isSourceWord(word))
      .join(" ");
  let text = code;
  for (const name of new Set([...own.keys(), ...wanted.keys()])) {
    if (withoutSources(own.get(name)) === withoutSources(wanted.get(name))) continue;
    if (how.keepNew && !wanted.has(name) && !name.startsWith(SETTING)) continue;
    text = format.put(text, name, [own.get(name), wanted.get(name)], checks);
  }
  return text;
}
