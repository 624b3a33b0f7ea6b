import { resolve } from "node:path";
import { Failure } from "../errors.ts";
import { maskSecrets } from "../notes/secrets.ts";
import { span } from "../scripture/phrases.ts";
import { readDuration } from "../scripture/dates.ts";
import { valueOf } from "../scripture/properties.ts";
import type { TypedNote } from "../scripture/scripture.ts";
import { type Ending, runShell, type ShellOptions } from "../system/shell.ts";
import { readTests, type Tests } from "./runners.ts";

const DEFAULT_TIMEOUT = "10m";
const TAIL_CHARACTERS = 4000;
const TAIL_LINES = 40;

/** What a criterion runs. Criteria with equal commands share their runs. */
export interface Command {
  readonly run: string;
  /** In milliseconds. Zero if the note's `timeout` cannot be read. */
  readonly timeout: number;
  readonly report?: string;
}

export const commandOf = (criterion: TypedNote): Command => ({
  run: valueOf(criterion, "run") ?? "",
  timeout: readDuration(valueOf(criterion, "timeout") ?? DEFAULT_TIMEOUT) ?? 0,
  report: valueOf(criterion, "report"),
});

/** `control: off` marks a command that is too slow, or has side effects, to be run more than once. */
export const allowsExtraRuns = (criterion: TypedNote): boolean => valueOf(criterion, "control") !== "off";

/** How one run of a command ended. */
export interface Run {
  /** Why it failed, starting with the first failing test and its message. */
  readonly failure?: string;
  /** Why a run that did not fail still shows nothing: no test passed in it. */
  readonly nothingRan?: string;
  /** Missing where the runner is unknown. */
  readonly tests?: Tests;
  readonly exit: number;
  readonly tail: string;
  readonly seconds: number;
}

export const hasPassed = ({ failure, nothingRan }: Run): boolean => !failure && !nothingRan;

function whyFailed(
  { exit, timedOut, failedStage }: Ending,
  tests: Tests | undefined,
  timeout: number,
): string | undefined {
  if (timedOut) return `It timed out after ${span(timeout)}.`;
  const [first, ...others] = tests?.failures ?? [];
  const more = others.length > 0 ? ` (and ${others.length} more)` : "";
  const lead = first
    ? `"${first.name}" failed${more}${first.message ? `: ${first.message.replace(/\.$/, "")}` : ""}. `
    : "";
  if (exit !== 0) return `${lead}It exited with ${exit}.`;
  if (failedStage) return `${lead}A stage of its pipeline exited with ${failedStage}.`;
  return tests?.failed
    ? `${lead}It exited with 0, but its runner counted ${tests.failed} failed.`
    : undefined;
}

function whyEmpty(tests: Tests | undefined, report: string | undefined): string | undefined {
  if (!tests)
    return (
      report && `The run did not write its report, ${report}. Have \`run\` write it, or correct \`report\`.`
    );
  if (tests.passed > 0) return undefined;
  return tests.skipped > 0
    ? `No test ran: all were skipped (${tests.skipped}). Take out the skip or correct the filter, and make the tests pass.`
    : "No test ran: its runner found none. Write the test, or correct the path or the filter.";
}

/** Runs a command once, and reads what its tests did. */
export async function runCommand(
  { run, timeout, report }: Command,
  options: Omit<ShellOptions, "timeout">,
): Promise<Run> {
  const reports = report ? await import("./report-file.ts") : undefined;
  const reportPath = resolve(options.cwd, report ?? "");
  const stamps = reports?.reportStamps(reportPath);
  const started = Date.now();
  const ending = await runShell(run, { ...options, timeout });
  if (ending.interrupted)
    throw new Failure(`Stopped by ${ending.interrupted}. What was still to prove is left as it was.`);
  const tests = stamps ? reports?.readFreshReports(reportPath, stamps) : readTests(ending.output, run);
  // It is masked before it is cut, since part of a secret would not be recognised.
  const end = maskSecrets(ending.output.trimEnd().slice(-2 * TAIL_CHARACTERS));
  return {
    failure: whyFailed(ending, tests, timeout),
    nothingRan: whyEmpty(tests, report),
    tests,
    exit: ending.exit,
    tail: end.slice(-TAIL_CHARACTERS).split("\n").slice(-TAIL_LINES).join("\n"),
    seconds: Math.round((Date.now() - started) / 100) / 10,
  };
}
