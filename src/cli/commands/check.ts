import { Option } from "commander";
import { agentVariable } from "../../clients/all.ts";
import { Failure } from "../../errors.ts";
import { isMarkdown } from "../../notes/note.ts";
import type { LinkFix } from "../../operations/fix.ts";
import type { GateResult } from "../../gate/gate.ts";
import { type Place, requireGit } from "../../workspace/place.ts";
import { githubLine, problemCount, problemLine } from "../../reports/problems.ts";
import { isError } from "../../rules/rule.ts";
import { count } from "../../scripture/phrases.ts";
import { type Answer, type Call, type CliCommand, fromHere } from "../command.ts";
import { citationsOf } from "../../scripture/citations.ts";
import type { DiskWorkspace } from "../../workspace/workspace.ts";

interface Options {
  readonly staged?: boolean;
  readonly since?: string;
  readonly fix?: boolean;
  readonly format: "text" | "github";
  readonly gitHook?: boolean;
}

const notesIn = (change: GateResult["change"]): number =>
  change?.after.notes.filter(({ path }) => isMarkdown(path)).length ?? 0;

function report(
  place: Place,
  { change, problems, limit }: GateResult & { readonly limit?: string },
  options: Options,
  fixed?: readonly LinkFix[],
): Answer {
  const notes = notesIn(change);
  const refused = problems.some(isError);
  const show = fromHere(place);
  const inChange = options.staged ?? options.since !== undefined;
  if (change && notes === 0) throw new Failure(`${place.vault} holds no notes, so nothing was checked.`);
  const summary =
    inChange && !change?.before && problems.length === 0
      ? `✓ ${change ? "The vault's first commit is its baseline" : "No vault is committed yet"}, so nothing is judged.`
      : `${refused ? "✗" : "✓"} ${count(notes, "note")}, ${problemCount(problems)}${inChange ? " in this change" : ""}.`;
  const text = (): string => {
    if (options.gitHook && problems.length === 0) return "";
    const lines = problems.map((problem) =>
      options.format === "github"
        ? githubLine(problem, (path) => place.prefix + path)
        : problemLine(problem, show),
    );
    const ending =
      options.gitHook && refused
        ? " nw-kb refused the commit: correct the errors, stage the files, and commit again."
        : "";
    const mends = (fixed ?? []).map(({ path, line, message }) => `${show(path)}:${line}  fixed  ${message}`);
    return [...mends, ...lines, ...(limit ? [limit] : []), summary + ending].join("\n");
  };
  return { json: { notes, problems, fixed, limit }, text, exit: refused ? 1 : 0 };
}

async function checkHistory(call: Call<Options>): Promise<Answer | undefined> {
  const { since, gitHook, vault } = call.options;
  const { committedPlace, judgeSince, judgeStaged, requireNoOtherVault } = await import("../../gate/gate.ts");
  const found = gitHook ? await committedPlace(process.cwd(), vault) : await call.place();
  if (!found) return undefined;
  const place = requireGit(found);
  const { openTreeReader } = await import("../../workspace/tree-reader.ts");
  const { openNoteCache } = await import("../../store/note-cache.ts");
  const treeReader = openTreeReader(place, openNoteCache(place));
  let verdict = await (since === undefined ? judgeStaged(treeReader) : judgeSince(treeReader, since));
  if (gitHook && !verdict.change?.before && !process.env.NW_KB_VAULT) await requireNoOtherVault(place);
  // `doctor` fires the hook with no commit in the making.
  if (gitHook && verdict.change && !process.env.NW_KB_DOCTOR) {
    const { recordStagedActs } = await import("../../gate/record-acts.ts");
    const writer = { agent: place.agent, byArchitect: !agentVariable() };
    if (await recordStagedActs(place, verdict.change, writer)) verdict = await judgeStaged(treeReader);
  }
  return report(place, verdict, call.options);
}

/** Citations are judged by history, which other commands read only a little at a time. Returns what limits it. */
async function readHistory(workspace: DiskWorkspace): Promise<string | undefined> {
  const { after } = await workspace.pending();
  const isCited = after.notes.some((note) => citationsOf(after, note).length > 0);
  return isCited ? (await workspace.code())?.readHistory() : undefined;
}

async function checkWorkingTree(call: Call<Options>): Promise<Answer> {
  const workspace = await call.workspace();
  const limit = await readHistory(workspace);
  const fixed = call.options.fix ? await (await import("../../operations/fix.ts")).fix(workspace) : undefined;
  const { judge } = await import("../../rules/judging/judge.ts");
  const [change, drifts] = await Promise.all([workspace.pending(), workspace.drifts()]);
  return report(
    workspace.place,
    { change, problems: await judge({ ...change, drifts }), limit },
    call.options,
    fixed,
  );
}

export function define(command: CliCommand): void {
  command
    .description("check the notes against the rules: all of them, or only what a commit or a branch changes")
    .addOption(
      new Option("--staged", "report only the problems that the staged changes would add").conflicts("since"),
    )
    .option(
      "--since <rev>",
      "report only the problems that HEAD has added since it forked from this revision",
    )
    .addOption(
      new Option("--fix", "first correct what has only one possible fix").conflicts(["staged", "since"]),
    )
    .addOption(
      new Option("--format <format>", "how to print problems; github makes annotations for GitHub Actions")
        .choices(["text", "github"])
        .default("text"),
    )
    .addOption(new Option("--git-hook").implies({ staged: true }).hideHelp())
    .examples(
      "nw-kb check --fix",
      "nw-kb check --since origin/main --format github",
      "nw-kb check --vault docs",
    )
    .answer((call: Call<Options>) =>
      call.options.staged || call.options.since !== undefined ? checkHistory(call) : checkWorkingTree(call),
    );
}
