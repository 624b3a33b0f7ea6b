import { Command, InvalidArgumentError, Option } from "commander";
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { agentVariable } from "../clients/all.ts";
import { Failure } from "../errors.ts";
import { findPlace, leadsOut, type Place, projectRoot, slashed } from "../workspace/place.ts";
import type { IndexedWorkspace } from "../store/workspace.ts";
import { isOutputOpen, print, say, showProgress } from "./output.ts";
import type { WriteResult } from "../operations/trial.ts";
import { problemLine } from "../reports/problems.ts";
import { realPath } from "../system/disk.ts";
import { DAY, readDuration } from "../scripture/dates.ts";

export interface CommandModule {
  readonly define: (command: CliCommand) => void;
}

/** What a command has to say, in both forms. Only the one that was asked for is built. */
export interface Answer {
  readonly json: unknown;
  readonly text: string | (() => string);
  /** 1: problems found, or refused. */
  readonly exit?: number;
  /** Called once all of the answer is out. */
  readonly printed?: () => void;
}

export interface Call<Options> {
  readonly options: Options & { readonly vault?: string; readonly json?: boolean };
  /** The vault's place; a Failure if there is none. */
  readonly place: () => Promise<Place>;
  /** The vault there, opened. */
  readonly workspace: () => Promise<IndexedWorkspace>;
}

/** Commander's command, with the two parts that each of nw-kb's has. */
export class CliCommand extends Command {
  override createCommand(name?: string): CliCommand {
    return new CliCommand(name);
  }

  examples(...lines: string[]): this {
    return this.addHelpText("after", `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`);
  }

  /** Sets the action. It handles `--vault`, `--json` and the exit code. */
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- it lets each command type its own
  answer<Options, Arguments extends unknown[]>(
    run: (call: Call<Options>, ...args: Arguments) => Promise<Answer | undefined>,
  ): this {
    return this.action(async () => {
      const options = this.optsWithGlobals<Call<Options>["options"]>();
      const place = async (): Promise<Place> => {
        const found = await findPlace(process.cwd(), options.vault);
        if (found) return found;
        throw new Failure(
          "No vault here: no nw-kb.yaml was found. Run `nw-kb init`, or name a folder with --vault.",
        );
      };
      const workspace = async (): Promise<IndexedWorkspace> => ({
        ...(await (await import("../store/workspace.ts")).openIndexedWorkspace(await place(), showProgress)),
        byArchitect: !agentVariable(),
      });
      const result = await run({ options, place, workspace }, ...(this.processedArgs as Arguments));
      if (!result) return;
      if (options.json) print(`${JSON.stringify(result.json)}\n`);
      else say(typeof result.text === "string" ? result.text : result.text());
      if (isOutputOpen()) result.printed?.();
      process.exitCode = result.exit ?? 0;
    });
  }
}

let isStdinRead = false;

/** The text itself, or standard input for `-`. */
export function textOrStdin<Text extends string | undefined>(text: Text): Text | string {
  if (text !== "-") return text;
  if (isStdinRead) throw new Failure("Only one argument can be -, since standard input is read once.");
  isStdinRead = true;
  return new TextDecoder().decode(readFileSync(0));
}

/** An argument parser: the id or revision itself, or standard input for `-`. */
export const nameOrStdin = (name: string): string => (name === "-" ? textOrStdin(name).trim() : name);

/** A parser of repeated arguments: `-` stands for the lines of standard input. */
export const namesOrStdin = (name: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...(name === "-" ? (textOrStdin(name).match(/.+/g) ?? []) : [name]),
];

/** An option parser. */
export function positiveInteger(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a whole number above 0.");
}

export const budgetOption = (aside = ""): Option =>
  new Option("--budget <chars>", `the most characters to print${aside}`).argParser(positiveInteger);

/** Turns a path in the vault into one from the current folder, as text output gives them. */
export function fromHere(place: Place): (path: string) => string {
  const vault = relative(process.cwd(), place.vault);
  return (path) =>
    vault.startsWith("..") ? relative(process.cwd(), join(place.vault, path)) : join(vault, path);
}

/** Turns a path from the repository's root into one from the current folder. */
export const rootToHere =
  (place: Place) =>
  (path: string): string =>
    relative(process.cwd(), join(projectRoot(place), path)) || ".";

/** The answer of a command that wrote a note: what it did, then what the gate will say of it. */
export function wrote(place: Place, written: WriteResult, did: string, aside = ""): Answer {
  const show = fromHere(place);
  const lines = [
    `${did} ${show(written.path)}${aside}`,
    ...written.problems.map((problem) => problemLine(problem, show)),
  ];
  return { json: written, text: lines.join("\n") };
}

/** A path as the shell completes it, from the vault's root. Undefined if it lies outside. */
export function pathInVault(place: Place, typed: string): string | undefined {
  const file = resolve(typed);
  const path = slashed(relative(place.vault, join(realPath(dirname(file)), basename(file))));
  return leadsOut(path) ? undefined : path;
}

/** Text output gives paths from the current folder, so those name a note too. Any other name stays as it is. */
export function noteName(place: Place, typed: string): string {
  const file = existsSync(typed) ? typed : typed.replace(/#.*/s, "");
  const path = /\.\w+$/.test(file) && existsSync(file) ? pathInVault(place, file) : undefined;
  return path ? `/${path}${typed.slice(file.length)}` : typed;
}

const YEAR = 365 * DAY;

function duration(text: string): number {
  const milliseconds = readDuration(text.trim());
  if (milliseconds && milliseconds <= YEAR) return milliseconds;
  throw new InvalidArgumentError("Expected a length of time up to a year, such as 90s, 30m or 1h30m.");
}

/** An option that takes a length of time, and gives milliseconds. `byDefault` is written as a user would. */
export function durationOption(flag: string, description: string, byDefault?: string): Option {
  const option = new Option(`${flag} <time>`, description).argParser(duration);
  return byDefault ? option.default(duration(byDefault), byDefault) : option;
}
