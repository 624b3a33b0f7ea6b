import { either } from "../notes/pattern.ts";
import { globMatcher, isExclusion } from "./globs.ts";
import { valueOf, valuesOf } from "./properties.ts";
import type { TypedScripture, TypedNote } from "./scripture.ts";

/**
 * What a file is to a criterion. A `test` judges the code, and `settings` say how tests are run. A `build` file, and
 * a source file with `inline` tests, are part check and part code. Any other file is code.
 */
export type CheckKind = "test" | "settings" | "build" | "inline";

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(either(...patterns));

const TESTS = anyOf(
  /(?:^|\/)(?:[Tt]ests?|e2e|cypress|test[-_]?data|fixtures|snapshots|golden|__(?:tests?|fixtures|snapshots|mocks)__)\//,
  /(?:^|\/)specs?\/.*\.(?:rb|[cm]?[jt]sx?|lua|cr|sh)$|\.Tests?\/|(?:^|\/)x?t\/.*\.t$|^t\//,
  /(?:^|\/)(?:tests?(?:[-_][^/]*)?|expected(?:[-_.][^/]*)?)\.\w+$/,
  /[-_.](?:tests?|unittest)\.\w+$|[_.]spec\.(?:rb|[cm]?[jt]sx?|lua|cr|sh)$|Tests?\.(?:java|kt|cs|php|swift|scala)$/,
  /\.(?:snap|golden|expected|out|bats|feature)$/,
);

const SETTINGS = new RegExp(
  `(?:^|/)(?:${either(
    /(?:vitest|jest|playwright|cypress|karma|ava|eslint)\.(?:conf(?:ig)?|setup|workspace)\.[\w.]+/,
    /\.(?:mocha|nyc|c8|tap|eslint|coverage)rc[\w.]*|\.eslintignore|\.rspec|phpunit\.xml[\w.]*/,
    /conftest\.py|noxfile\.py|\.?(?:pytest|tox|mypy)\.ini|\.?(?:pytest|ruff|nextest|clippy)\.toml|\.flake8/,
  )})$`,
);

const BUILD =
  /(?:^|\/)(?:package\.json|(?:GNUm|M|m)akefile|[Jj]ustfile|pyproject\.toml|setup\.cfg|Cargo\.toml|vite\.config\.\w+)$/;

/** A name that says its file judges: `smoke.sh`, `run-checks.js` or `verify/lock.py`, but not `spellcheck.js`. */
export const CHECK_NAME = /(?<![a-z])(?:tests?|checks?|verify|smoke)(?![a-z])/i;
const SCRIPT = /\.(?:sh|bash)$|^(?:scripts?|tools|\.?ci)\//;
const TYPE_SETTINGS = /(?:^|\/)tsconfig[\w.-]*\.json$/;

/** The words of shell commands, without their quotes and a leading `./`. */
export const wordsIn = (commands: string): string[] =>
  (commands.match(/[^\s"'`;&|<>()=,]+/g) ?? []).map((word) => word.replace(/^\.\/|\/$/g, ""));

/** A path as seen from each folder above it, since commands may change folder first. */
const tailsOf = (path: string): string[] => path.split("/").map((_, at, parts) => parts.slice(at).join("/"));

/**
 * A test of whether commands name a file, or the Python module that it holds. They are searched and not parsed, since
 * they mix shell with make's recipes and with the quoted scripts of `sh -c` and `node -e`.
 */
export function namedBy(commands: string): (path: string) => boolean {
  const modules = (commands.match(/(?<=-m )[\w.]+/g) ?? []).map((name) => `${name.replaceAll(".", "/")}.py`);
  const words = new Set([...wordsIn(commands), ...modules]);
  const unquoted = commands.replace(/["'\\]/g, "");
  return (path) =>
    tailsOf(path).some((tail) => words.has(tail) || (wordsIn(tail).length > 1 && unquoted.includes(tail)));
}

/** A test of whether commands name a file by a glob or a folder which says that it judges, such as `checks/*.js`. */
function gatheredBy(commands: string): (path: string) => boolean {
  const isGlob = (word: string): boolean => word.includes("*") || `${commands} `.includes(`${word}/ `);
  const matches = globMatcher(wordsIn(commands).filter((word) => CHECK_NAME.test(word) && isGlob(word)));
  return (path) => tailsOf(path).some(matches);
}

/** The criterion's `checks`, or else those of nw-kb.yaml. */
export function checkGlobs(
  { config }: Pick<TypedScripture, "config">,
  criterion: TypedNote,
): readonly string[] {
  const own = valuesOf(criterion, "checks");
  return own.length > 0 ? own : config.proofs.checks;
}

/**
 * Tells a criterion's checks from the code. Globs replace the conventions, and those that start with `!` only take
 * files away. `commands` is its `run`, with the scripts which that starts where the caller knows them.
 */
export function checkKinds(
  scripture: Pick<TypedScripture, "config" | "prefix">,
  criterion: TypedNote,
  commands = valueOf(criterion, "run") ?? "",
): (path: string) => CheckKind | undefined {
  const globs = checkGlobs(scripture, criterion);
  const isKept = globMatcher(["**", ...globs.filter(isExclusion)]);
  const isListed = globs.every(isExclusion) ? undefined : globMatcher(globs);
  const [isNamed, isGathered] = [namedBy(commands), gatheredBy(commands)];
  const isRun = (path: string): boolean => SCRIPT.test(path) || isNamed(path) || isGathered(path);
  const checksTypes = /--noEmit|type-?check/.test(commands);
  const kindOf = (path: string): CheckKind | undefined => {
    if (isListed?.(path)) return "test";
    if (scripture.prefix && path.startsWith(scripture.prefix)) return undefined;
    if (SETTINGS.test(path) || (checksTypes && TYPE_SETTINGS.test(path))) return "settings";
    if (BUILD.test(path) && !TESTS.test(path)) return "build";
    if (!isListed && (TESTS.test(path) || (CHECK_NAME.test(path) && isRun(path)))) return "test";
    return path.endsWith(".rs") ? "inline" : undefined;
  };
  return (path) => {
    const kind = kindOf(path);
    return kind && isKept(path) ? kind : undefined;
  };
}

/** A test that every check or build file passes under these globs, whatever the criterion's `run`. */
export function mayBeCheck(globs: readonly string[]): (path: string) => boolean {
  const isListed = globMatcher(globs);
  const patterns = [CHECK_NAME, TESTS, SETTINGS, BUILD, TYPE_SETTINGS];
  return (path) => isListed(path) || patterns.some((pattern) => pattern.test(path));
}
