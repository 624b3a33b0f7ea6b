import { brief, some } from "../scripture/phrases.ts";

export interface TestFailure {
  readonly name: string;
  readonly message?: string;
}

/** What a test runner said of a run. Many name only the tests that fail, so the lists may be shorter than the counts. */
export interface Tests {
  readonly passed: number;
  readonly failed: number;
  readonly skipped: number;
  readonly passes: readonly string[];
  readonly failures: readonly TestFailure[];
  readonly skips: readonly string[];
  /** `passed` counts packages, so it cannot show that one test is missing. */
  readonly isRough?: boolean;
}

/** How a runner prints. A pattern for a test has the group `name`, and may have `message`, or `before` for a message that comes first. */
interface Runner {
  /** Matches each summary, or the sign that there were no tests. Without a match, this runner did not run. */
  readonly summary: RegExp;
  /** The counts in a summary. By default they are read from words such as "2 passed, 1 failed". */
  readonly count?: (summary: string, output: string) => Counts;
  /** Matches a failure that its counts of tests leave out, such as a file that does not load or build. */
  readonly broken?: RegExp;
  readonly pass?: RegExp;
  readonly fail?: RegExp;
  readonly skip?: RegExp;
}

type Counts = Pick<Tests, "passed" | "failed" | "skipped" | "isRough">;

const total = (text: string, pattern: string): number =>
  [...text.matchAll(new RegExp(pattern, "gm"))].reduce((sum, [, amount = "1"]) => sum + Number(amount), 0);

const countWords = (summary: string): Counts => ({
  passed: total(summary, "(\\d+) (?:passed|passing)"),
  failed: total(summary, "(\\d+) (?:failed|failing|errors?)"),
  skipped: total(summary, "(\\d+) (?:skipped|ignored|pending|todo|xfailed|expected fail)"),
});

const countNode = (summary: string): Counts => ({
  passed: total(summary, "pass +(\\d+)"),
  failed: total(summary, "(?:fail|cancelled) +(\\d+)"),
  skipped: total(summary, "(?:skipped|todo) +(\\d+)"),
});

function countUnittest(summary: string): Counts {
  const failed = total(summary, "(?<!expected )(?:failures|errors)=(\\d+)");
  const skipped = total(summary, "(?:skipped|expected failures)=(\\d+)");
  return { passed: Math.max(0, total(summary, "Ran (\\d+)") - failed - skipped), failed, skipped };
}

/** Without -v, go tells only of packages, and a package that passes is counted as one test. */
function countGo(summary: string, output: string): Counts {
  const isVerbose = output.includes("=== RUN");
  if (/^ *---/.test(summary))
    return {
      passed: total(summary, "- PASS"),
      failed: total(summary, "- FAIL"),
      skipped: total(summary, "- SKIP"),
    };
  return {
    passed: Number(!isVerbose && /^ok(?!.*no tests to run)/.test(summary)),
    failed: 0,
    skipped: 0,
    isRough: !isVerbose,
  };
}

const PYTEST_FAILURE = /^(?:FAILED|ERROR) (?<name>\S+\.py(?:::.*?)?)(?: - (?<message>.*))?$/gm;

const RUNNERS: Readonly<Record<string, Runner>> = {
  "node:test as TAP, and tape": {
    summary: /^# tests \d+\n(?:# (?:suites|pass|fail|cancelled|skipped|todo) +\d+(?:\n|$))+/gm,
    count: countNode,
    pass: /^ *ok \d+ (?:- )?(?!.* # (?:SKIP|TODO))(?<name>.*)/gm,
    fail: /^ *not ok \d+ (?:- )?(?!.* # (?:SKIP|TODO))(?<name>.*)(?:\n +---(?:\n {2}(?! *(?:error:|\.\.\.)).*){0,12}\n(?<indent> +)error: (?:\|-?)?(?<message>.*(?:\n\k<indent> .*){0,6}))?/gm,
    skip: /^ *(?:not )?ok \d+ (?:- )?(?<name>.*) # (?:SKIP|TODO)/gm,
  },
  "node:test": {
    summary: /^ℹ tests \d+\n(?:ℹ \w+ \d+(?:\n|$))+/gm,
    count: countNode,
    pass: /^ *✔ (?<name>.*) \([\d.]+ms\)$/gm,
    fail: /(?<=^test at .*\n)✖ (?<name>.*) \([\d.]+ms\)$(?<message>(?:\n(?! +at )(?: .*)?){0,4})/gm,
    skip: /^ *[﹣✔✖⚠] (?<name>.*) \([\d.]+ms\) # /gm,
  },
  vitest: {
    summary: /^ +Tests {2}(?:\d+ \w.*\(\d+\)|no tests)$|^No test files found/gm,
    broken: /^ +(?:Test Files {2}\d+ failed|Errors {2}\d+ error)/m,
    fail: /^ FAIL {2}(?<name>.*?)(?: \[ .* \])?$(?=(?:\n FAIL .*)*\n(?<message>.*))/gm,
  },
  jest: {
    summary: /^Tests: +.*\d+ total$|^No tests found/gm,
    broken: /^Test Suites: \d+ failed/m,
    fail: /^ {2}● (?!Console$|Test suite failed)(?<name>.*)\n\n(?<message>.*)/gm,
  },
  mocha: {
    summary: /^ {2}\d+ passing \(\w+\)(?:\n {2}\d+ (?:pending|failing))*$/gm,
    fail: /^ {2}\d+\) (?:.*\n(?= {7})){0,20} *(?<name>\S.*):\n+(?<message>.*)/gm,
  },
  pytest: {
    summary:
      /^(?:=+ )?(?:\d+ (?:x?passed|x?failed|skipped|deselected|errors?|warnings?)(?:, \d+ [a-z ]+)*|no tests ran) in [\d.]+s(?: \([\d:]+\))?(?: =+)?$/gm,
    pass: /^(?<name>\S+::.*?) PASSED/gm,
    fail: PYTEST_FAILURE,
    skip: /^(?<name>\S+::.*?) (?:SKIPPED|XFAIL)/gm,
  },
  "pytest -qq, which prints no summary": {
    summary: /^[.sxXFE]+ +\[ *\d+%\]$(?![^]* in [\d.]+s\b)/gm,
    count: (line) => ({
      passed: total(line, "[.X]"),
      failed: total(line, "[FE]"),
      skipped: total(line, "[sx]"),
    }),
    fail: PYTEST_FAILURE,
  },
  unittest: {
    summary: /^Ran \d+ tests? in [\d.]+s\n\n(?:OK|FAILED|NO TESTS RAN).*/gm,
    count: countUnittest,
    fail: /^(?:FAIL|ERROR): (?<name>\S+) \(.*\n(?:.*\n)??-+\n(?:ImportError: Failed.*\n)?(?:Traceback.*\n(?: .*\n)*(?<message>.*))?/gm,
  },
  go: {
    summary: /^(?:ok {2}|\? {3}|FAIL)\t\S+.*|^ *--- (?:PASS|FAIL|SKIP): .*/gm,
    count: countGo,
    broken: /^FAIL\t/m,
    pass: /^ *--- PASS: (?<name>\S+)/gm,
    fail: /(?:^ +(?<before>\S+\.go:.*)\n)?^ *--- FAIL: (?<name>\S+).*(?:\n +(?<message>\S+\.go:.*))?/gm,
    skip: /^ *--- SKIP: (?<name>\S+)/gm,
  },
  cargo: {
    summary: /^test result: \w+\. \d+ passed.*/gm,
    pass: /^test (?<name>.*?)(?: \(line \d+\))?(?: - should panic)? \.\.\. ok$/gm,
    fail: /^---- (?<name>.*?)(?: \(line \d+\))? stdout ----\n+(?:thread .* panicked at .*:\n)?(?<message>.*)/gm,
    skip: /^test (?<name>.*?)(?: \(line \d+\))?(?: - should panic)? \.\.\. ignored/gm,
  },
};

/** Whether a runner reports a whole file under this name, as it does when the file cannot be loaded. */
export const isFileName = (name: string): boolean => /^\S+\.(?:[cm]?[jt]sx?|py)$/.test(name);

/** A test's own name, without its file, its groups and its parameters. */
export const shortName = (name: string): string =>
  name
    .split(/::| [>›] /)
    .at(-1)
    ?.replace(/(?<=\w)\[.*\]$/, "") ?? name;

export const failingNames = ({ failures }: Tests): string[] => [...new Set(failures.map(({ name }) => name))];

/** How many tests would have passed, had the failing ones, and how many were skipped. */
export const dueFrom = (tests: Tests): { due: number; skipped: number } => ({
  due: tests.isRough ? 0 : tests.passed + failingNames(tests).length,
  skipped: tests.skipped,
});

/** Whether the counts show that a test of an earlier run no longer runs. */
export const fallsShort = (now: Tests, { due, skipped }: ReturnType<typeof dueFrom>): boolean =>
  now.passed < due || now.skipped > skipped;

/** The short names of the tests that failed. A file that did not load is no test. */
export const failingTests = (tests: Tests | undefined): string[] => [
  ...new Set(tests?.failures.flatMap(({ name }) => (isFileName(name) ? [] : shortName(name)))),
];

/** Tests' names for a message, each in quotes. */
export const quoted = (names: readonly string[], most = 5): string =>
  some([...new Set(names.map((name) => `"${brief(name, 60)}"`))], most);

export const joinTests = (all: readonly Tests[]): Tests | undefined =>
  all.length === 0
    ? undefined
    : all.reduce((a, b) => ({
        passed: a.passed + b.passed,
        failed: a.failed + b.failed,
        skipped: a.skipped + b.skipped,
        passes: [...a.passes, ...b.passes],
        failures: [...a.failures, ...b.failures],
        skips: [...a.skips, ...b.skips],
        isRough: a.isRough ?? b.isRough,
      }));

function readRunner({ summary, count = countWords, broken, ...tests }: Runner, output: string): Tests | [] {
  const summaries = output.match(summary) ?? [];
  const found = (pattern: RegExp | undefined): TestFailure[] =>
    [...(pattern ? output.matchAll(pattern) : [])].map(
      ({ groups: { name = "", before = "", message = "" } = {} }) => ({
        name: name.replaceAll("\\#", "#").trim(),
        message: brief(message || before).replace(/^'(.*)'$/, "$1") || undefined,
      }),
    );
  const names = (pattern: RegExp | undefined): string[] => found(pattern).map(({ name }) => name);
  const counts = summaries.map((text) => ({ ...count(text, output), passes: [], failures: [], skips: [] }));
  const all = joinTests(counts);
  if (!all) return [];
  return {
    ...all,
    failed: all.failed || Number(broken?.test(output) ?? false),
    passes: names(tests.pass),
    // A group fails with its tests, and says no more than that.
    failures: found(tests.fail).filter(({ message = "" }) => !/^\d+ subtests? failed/.test(message)),
    skips: names(tests.skip),
  };
}

/** What the runners that a command started say in its output. Undefined if none that is known here ran. */
export function readTests(output: string, command: string): Tests | undefined {
  // No runner prints a name this long, and the patterns would be slow on a line of megabytes.
  const text = output.replace(/^(.{1000}).+/gm, "$1");
  const tests = joinTests(Object.values(RUNNERS).flatMap((runner) => readRunner(runner, text)));
  if (!tests || !/--test-(name-pattern|skip-pattern|only)/.test(command)) return tests;
  // From version 22, Node counts a file in which a filter matched nothing as one test that passed.
  const passes = tests.passes.filter((name) => !isFileName(name));
  return { ...tests, passes, passed: tests.passed - (tests.passes.length - passes.length) };
}

/** "3 passed, 1 skipped" */
export const tally = ({ passed, failed, skipped }: Tests): string =>
  [`${passed} passed`, failed > 0 && `${failed} failed`, skipped > 0 && `${skipped} skipped`]
    .filter(Boolean)
    .join(", ");
