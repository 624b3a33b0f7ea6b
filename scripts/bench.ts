import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "../src/errors.ts";
import { connect } from "./bench/mcp.ts";
import { type Operation, operationsOf } from "./bench/operations.ts";
import { peerOperations } from "./bench/peers.ts";
import { prepare } from "./bench/subject.ts";
import { BIN, fromCaller } from "./paths.ts";

const USAGE = `Usage: npm run bench -- [DIR] [options]
Times commands just after an edit, with a crew present, on a copy of the vault in DIR or on a generated project.

  --scale N       the generated project's size: 1 is 2,000 notes, and 10 is 20,000
  --all           time every command, and not only those with targets
  --only REGEX    time the rows whose names match
  --rounds N      how many runs each median is taken from (default: 9)
  --keep NEW_DIR  make the repository there, and use it again in later runs
  --cpu           count CPU time, which a busy machine disturbs less
  --command FILE  time another build
  --lychee CMD    time lychee too, as this command starts it
  --qmd CMD       the same for qmd`;

const [text, flag] = [{ type: "string" }, { type: "boolean" }] as const;
const { values, positionals } = parseArgs({
  options: {
    scale: text,
    rounds: text,
    only: text,
    keep: text,
    command: text,
    lychee: text,
    qmd: text,
    all: flag,
    cpu: flag,
    help: flag,
  },
  allowPositionals: true,
});
const folder = fromCaller(positionals[0]);
const keep = fromCaller(values.keep);
const bin = fromCaller(values.command) ?? BIN;
const scale = Number(values.scale ?? 1);
const rounds = Number(values.rounds ?? 9);
// The benchmark resets the repository that it works in, so it takes no folder but its own.
const isForeign =
  keep && existsSync(keep) && readdirSync(keep).length > 0 && !existsSync(join(keep, "probe.cjs"));
if (values.help || !(scale > 0 && rounds >= 1) || (folder && !existsSync(folder)) || isForeign) {
  console.error(USAGE);
  process.exit(2);
}

const subject = prepare({ bin, folder, scale, keep });
const probe = join(subject.top, "probe.cjs");
const peakFile = join(subject.top, "peak");
writeFileSync(
  probe,
  `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(peakFile)}, String(process.resourceUsage().maxRSS)));`,
);

/** Runs a program, and returns the milliseconds that it took. */
function timeRun(program: string, args: readonly string[], input?: string, cwd?: string): number {
  const isProbed = args.includes(probe);
  if (!values.cpu && !isProbed) return subject.run(program, args, input, cwd).time;
  // The peak needs a shell too, since a direct child starts with this process's own peak.
  const script = 'TIMEFORMAT="%3U %3S"; time "$@"';
  const { time, errors } = subject.run("bash", ["-c", script, "bash", program, ...args], input, cwd);
  const [user = NaN, system = NaN] = errors.trim().split(/\s/).slice(-2).map(Number);
  return values.cpu ? (user + system) * 1000 : time;
}

let round = Date.now() % 1e8;
function time(
  { program, args, payload, cwd, before = subject.editNote }: Operation,
  options: string[] = [],
): number {
  before(++round);
  const words = args.map((word) => word.replace("ROUND", String(round)));
  const input = payload && JSON.stringify({ session_id: `session-${round}`, ...payload });
  return program
    ? timeRun(program, words)
    : timeRun(process.execPath, [...options, bin, ...words], input, cwd);
}

const median = (times: number[]): number => times.sort((a, b) => a - b)[times.length >> 1] ?? NaN;

/** Each round is paired with one of `node -e 0`, so that a busy machine slows both. */
async function medians(once: () => number | Promise<number>): Promise<[time: number, floor: number]> {
  const [times, floors]: [number[], number[]] = [[], []];
  while (times.length < rounds) {
    floors.push(timeRun(process.execPath, ["-e", "0"]));
    times.push(await once());
  }
  return [median(times), median(floors)];
}

const printRow = (name: string, ...cells: string[]): void =>
  console.log(name.padEnd(32) + cells.map((cell) => cell.padStart(8)).join(""));

function cells([milliseconds, floor]: [number, number], target?: number): string[] {
  const ratio = milliseconds / floor;
  const verdict = target ? `${target} ${ratio <= target ? "✓" : "✗"}` : "";
  return [milliseconds.toFixed(0), ratio.toFixed(2), verdict];
}

async function measure(operation: Operation): Promise<string[]> {
  subject.reset();
  const withPeak = (): number => time(operation, ["--require", probe]);
  // The first run fills the caches, and shows whether the command works.
  const first = withPeak();
  const times = await medians(() => (operation.cold ? first : time(operation)));
  if (operation.program) return cells(times);
  if (!operation.cold && rounds > 1) withPeak();
  const { usual, large, folder: onFolder } = operation.targets ?? {};
  const target = folder ? onFolder : { 1: usual, 10: large }[scale];
  return [...cells(times, target), (Number(readFileSync(peakFile, "utf8")) / 1024).toFixed(0)];
}

async function searchOverMcp(): Promise<string[]> {
  const server = await connect(subject);
  try {
    await server.search();
    return cells(
      await medians(() => {
        subject.editNote();
        return server.search();
      }),
    );
  } finally {
    await server.close();
  }
}

const { table, others } = operationsOf(subject);
const rowsOf = (operations: Operation[]) =>
  operations
    .filter(({ generated }) => !(generated && folder))
    .map((operation) => [operation.name, () => measure(operation)] as const);
const rest = [["search over MCP", searchOverMcp] as const, ...rowsOf(others)];
const rows = [
  ...rowsOf(table),
  ...(values.all || values.only ? rest : []),
  ...rowsOf(peerOperations(subject, values)),
];

console.log(
  `${folder ?? "Generated project"}: ${subject.noteCount} notes. Node ${process.version}, ${cpus().length} cores.`,
);
console.log(`Medians of ${rounds} runs, but a "first" is one run. Ratios are to \`node -e 0\`.\n`);
printRow("", values.cpu ? "CPU ms" : "ms", "ratio", "target", "MB");
for (const [name, measured] of rows.filter(([name]) => new RegExp(values.only ?? "").test(name))) {
  try {
    printRow(name, ...(await measured()));
  } catch (error) {
    console.error(`${name}: ${messageOf(error).split("\n")[0] ?? ""}`);
    process.exitCode = 1;
  }
}
