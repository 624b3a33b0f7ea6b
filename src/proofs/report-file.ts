import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { XMLParser } from "fast-xml-parser";
import { Parser, type Result } from "tap-parser";
import { brief } from "../scripture/phrases.ts";
import { namesIn } from "../system/disk.ts";
import { joinTests, type TestFailure, type Tests } from "./runners.ts";

interface TestCase extends TestFailure {
  readonly result: "passed" | "failed" | "skipped";
}

function testsOf(cases: readonly TestCase[]): Tests {
  const having = (wanted: TestCase["result"]): TestCase[] => cases.filter(({ result }) => result === wanted);
  const [passes, failures, skips] = [having("passed"), having("failed"), having("skipped")];
  return {
    passed: passes.length,
    failed: failures.length,
    skipped: skips.length,
    passes: passes.map(({ name }) => name),
    failures: failures.map(({ name, message }) => ({ name, message: message && brief(message) })),
    skips: skips.map(({ name }) => name),
  };
}

interface Element {
  readonly testsuites?: readonly Element[];
  readonly testsuite?: readonly Element[];
  readonly testcase?: readonly Element[];
  readonly failure?: readonly Element[];
  readonly error?: readonly Element[];
  readonly skipped?: readonly Element[];
  readonly "@_name"?: string;
  readonly "@_classname"?: string;
  readonly "@_message"?: string;
  readonly "#text"?: string;
}

function junitCases({ testsuites = [], testsuite = [], testcase = [] }: Element): TestCase[] {
  const own = testcase.map((test): TestCase => {
    const name = [test["@_classname"], test["@_name"]].filter(Boolean).join("::");
    const [fault] = test.failure ?? test.error ?? [];
    if (test.skipped) return { name, result: "skipped" };
    return fault
      ? { name, result: "failed", message: fault["@_message"] ?? fault["#text"] }
      : { name, result: "passed" };
  });
  return [...own, ...[...testsuites, ...testsuite].flatMap(junitCases)];
}

function readJunit(text: string): Tests {
  const parser = new XMLParser({
    ignoreAttributes: false,
    alwaysCreateTextNode: true,
    parseTagValue: false,
    isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
  });
  return testsOf(junitCases(parser.parse(text) as Element));
}

function readTap(text: string): Tests {
  const cases: TestCase[] = [];
  const parser = new Parser();
  parser.on("result", ({ name, ok, skip, todo, diag }: Result) => {
    const { message, error } = Object(diag) as Record<string, unknown>;
    const result = skip || todo ? "skipped" : ok ? "passed" : "failed";
    cases.push({ name, result, message: [message, error].find((one) => typeof one === "string") });
  });
  parser.end(text);
  if (parser.results?.ok === false && cases.every(({ result }) => result !== "failed"))
    cases.push({
      name: "the TAP plan",
      result: "failed",
      message: "The run bailed out, or did not keep to its plan.",
    });
  return testsOf(cases);
}

export const readReport = (text: string): Tests => (/^\s*</.test(text) ? readJunit(text) : readTap(text));

/** The report's files with the times of their last change. A folder holds a report in each XML or TAP file. */
export function reportStamps(path: string): Map<string, number> {
  const kind = statSync(path, { throwIfNoEntry: false });
  const inside = (): string[] =>
    namesIn(path).flatMap((name) => (/\.(xml|tap)$/.test(name) ? join(path, name) : []));
  const files = kind?.isDirectory() ? inside() : kind ? [path] : [];
  return new Map(files.map((file) => [file, statSync(file).ctimeMs]));
}

/** The tests in the report's files that were written since `before`. An older file tells nothing of this run. */
export const readFreshReports = (path: string, before: ReadonlyMap<string, number>): Tests | undefined =>
  joinTests(
    [...reportStamps(path)]
      .filter(([file, stamp]) => stamp !== before.get(file))
      .map(([file]) => readReport(readFileSync(file, "utf8"))),
  );
