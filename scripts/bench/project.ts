import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { generateNotes, ledgerCount } from "./notes.ts";
import { seeded } from "./random.ts";

const SOURCES = 5000;
const COMMITS = 2000;
const SECONDS_APART = 30 * 60;

const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
const write = (path: string, text: string): string => `M 100644 inline ${path}\n${data(text)}`;

/**
 * Makes a repository of 2,000 typed notes, 5,000 source files and 2,000 commits, times `scale`. Its files are
 * always the same. Its history ends now, so that the last day has work to review.
 */
export function generateProject(root: string, scale = 1): void {
  const random = seeded(1);
  const notes = [...generateNotes(random, scale)];
  const modules = ledgerCount(scale);
  const sources = Math.ceil(SOURCES * scale);
  const commits = Math.ceil(COMMITS * scale);
  const source = (at: number): string =>
    write(
      `src/module-${at % modules}/file-${at}.ts`,
      Array.from(
        { length: 20 },
        (_, line) => `export const ${random.word()}${line} = "${random.words(4)}";\n`,
      ).join(""),
    );
  const start = Math.floor(Date.now() / 1000) - commits * SECONDS_APART;

  const stream = Array.from({ length: commits }, (_, at) => {
    const touched = random.below(sources);
    // Most ledgers keep up with their code.
    const trailer = at % 400 === 399 ? "" : `\n\nLedger-checked: ledger-${touched % modules}`;
    const note = notes[at];
    const changes =
      at === 0
        ? [write("vault/nw-kb.yaml", ""), ...Array.from({ length: sources }, (_, file) => source(file))]
        : [source(touched)];
    return [
      `commit refs/heads/main\ncommitter agent${at % 3} <agent@example.com> ${start + at * SECONDS_APART} +0000\n`,
      data(`Change ${random.words(3)}${trailer}\n`),
      ...changes,
      ...(at === commits - 1 ? notes.slice(at) : note ? [note] : []).map((file) => write(...file)),
    ].join("");
  });

  mkdirSync(root, { recursive: true });
  const git = (args: string[], input?: string) => execFileSync("git", args, { cwd: root, input });
  git(["init", "-qb", "main"]);
  git(["config", "gc.auto", "0"]);
  git(["fast-import", "--quiet"], stream.join(""));
  git(["reset", "-q", "--hard"]);
}
