import { once } from "../notes/remember.ts";
import type { Past } from "../reports/review/build.ts";
import { flagsIn, type UnattributedFlag } from "../reports/review/flags.ts";
import type { Commit, Origin, Period } from "../reports/review/model.ts";
import { shortCommit } from "../reports/review/wording.ts";
import { openCache } from "../workspace/cache.ts";
import { commitsMadeIn, headHistory, readLog } from "../git/history.ts";
import { gitValue } from "../git/git.ts";
import { sleep } from "../system/processes.ts";
import { diffBetween } from "../git/tree.ts";
import { arcPasts } from "./arc-past.ts";
import type { AllWork, LoadedLine, ReviewTreeReader } from "./all-work.ts";
import { NO_GROWTH, readGrowth } from "./growth.ts";
import {
  type ReviewContext,
  type ChangeSummary,
  summariseChange,
  summariseCommit,
  prefixesOf,
  wholeChange,
} from "./summarise.ts";
import type { Mark } from "./mark.ts";
import { type CommitNode, type Range, readRange, type Rewrite } from "./range.ts";
import { replay } from "./replay.ts";

type Judged = ChangeSummary & Pick<Commit, "subject" | "growth"> & { readonly author: string };

const SPARE = 2000;

/** Each commit is judged once, and remembered. */
async function judgeAll(
  context: ReviewContext,
  treeReader: ReviewTreeReader,
  nodes: readonly CommitNode[],
): Promise<Map<string, Judged>> {
  const { place } = treeReader;
  const key = [context.architect, (await headHistory(place.repo)).overrides];
  const cache = openCache<[string, Judged][]>(place, "review", key);
  const judged = new Map(cache.read());
  const ids = nodes.map(({ id }) => id).filter((id) => !judged.has(id));
  if (ids.length === 0) return judged;
  const flags = ["--no-walk=unsorted", "--stdin", "--diff-merges=first-parent", "--ignore-submodules=none"];
  const [commits, grown] = await Promise.all([
    readLog(place.repo, flags, `${ids.join("\n")}\n`),
    readGrowth(place, ids),
  ]);
  let rested = Date.now();
  for await (const [commit, diff] of replay(treeReader, commits)) {
    const { id, subject, author } = commit;
    judged.set(id, {
      ...(await summariseCommit(context, commit, diff)),
      subject,
      author,
      growth: grown.get(id) ?? NO_GROWTH,
    });
    // In Obsidian this runs on the thread that draws.
    if (Date.now() - rested > 25) rested = await sleep(0).then(Date.now);
  }
  cache.write([...judged].slice(-nodes.length - SPARE));
  return judged;
}

/** The linked worktree in which each commit was made, as far as git's own logs tell. */
async function makersOf(lines: readonly LoadedLine[]): Promise<Map<string, LoadedLine>> {
  const made = lines.map(async (line) =>
    (await commitsMadeIn(line.place.vault)).map((id) => [id, line] as const),
  );
  return new Map((await Promise.all(made)).flat());
}

/** What a reset, an amend or a rebase of the main branch took out of the scope, and `head` has not brought back. */
async function rewrittenAway(
  { treeReader, architect }: ReviewContext,
  { from, to }: Rewrite,
  head = to,
): Promise<UnattributedFlag[]> {
  async function flagsUpTo(commit: string): Promise<UnattributedFlag[]> {
    // Git may have collected the old commits.
    const diff = await diffBetween(treeReader.place.repo, from, commit).catch(() => undefined);
    if (!diff || ![...diff.touched].some((path) => path.startsWith(treeReader.place.prefix))) return [];
    const change = await wholeChange(treeReader, diff);
    return change ? flagsIn(change, architect) : [];
  }
  const subjectOf = ({ note, title }: UnattributedFlag): string => note?.id ?? title;
  const taken = new Set((await flagsUpTo(to)).map(subjectOf));
  const how = `No commit shows this: history was rewritten, from ${shortCommit(from)}.`;
  return (taken.size > 0 ? await flagsUpTo(head) : [])
    .filter((flag) => taken.has(subjectOf(flag)))
    .map((flag) => ({ ...flag, details: [...flag.details, how] }));
}

const NO_RANGE: Range = {
  commits: [],
  merged: new Set(),
  rewrites: [],
  reach: () => new Set(),
  isCut: false,
};

/** All that was done in a period, in every line of work. */
export async function readPast(
  treeReader: ReviewTreeReader,
  { lines, branches, present }: AllWork,
  period: Period,
  now: number,
  mark?: Mark,
): Promise<Past & Pick<Range, "isCut">> {
  const [main, ...linked] = lines;
  const { repo } = treeReader.place;
  const committed = branches.filter(({ isDraft }) => !isDraft);
  const tips = [...new Set([...lines.flatMap(({ head }) => head ?? []), ...committed.map(({ tip }) => tip)])];
  const remoteMains = committed.filter(({ isMain }) => isMain).map(({ tip }) => tip);
  const [range, architect = "", madeInMain] = await Promise.all([
    tips.length > 0 ? readRange(main.place.repo ?? repo, tips, period, now, mark) : NO_RANGE,
    gitValue(repo.root, ["config", "user.name"]),
    commitsMadeIn(main.place.vault).then((ids) => new Set(ids)),
  ]);
  const context: ReviewContext = {
    treeReader,
    architect,
    arcPast: arcPasts(treeReader, tips, range.reach, present.scripture),
    prefixes: once(() => prefixesOf(treeReader.place, tips)),
  };
  const judged = await judgeAll(context, treeReader, range.commits);

  const landed = new Set([...range.merged, ...(remoteMains.length > 0 ? range.reach(remoteMains) : [])]);
  const makers = await makersOf(linked);
  const made = range.commits.map((node) => ({ ...node, ...(judged.get(node.id) as Judged) }));
  // NW_AGENT may call a worktree's agent otherwise than its folder. Its journal tells.
  const agents = new Map(
    made.flatMap(({ id, writer }) => (writer && makers.has(id) ? [[makers.get(id), writer]] : [])),
  );
  const agentAt = (line?: LoadedLine): string | undefined => agents.get(line) ?? line?.name;
  const done = made.map((it) => {
    const agent = it.writer ?? agentAt(makers.get(it.id)) ?? it.author;
    return { summary: it, origin: { time: it.time, agent, commit: it.id } };
  });
  // Whoever commits in the main checkout and keeps no journal is no agent.
  const writers = new Set(made.map(({ writer }) => writer));
  const ownAuthors = new Set(
    made.flatMap(({ id, author }) => (madeInMain.has(id) && !writers.has(author) ? author : [])),
  );
  const steps: { summary: ChangeSummary; origin: Origin }[] = [...done];
  for (const line of period.open ? lines : []) {
    const summary = await summariseChange(context, line.change, line.head ? [line.head] : []);
    steps.push({ summary, origin: { time: now, agent: summary.writer ?? agentAt(line) ?? line.name } });
  }
  const flags = steps.flatMap(({ summary, origin }) =>
    (summary.flags ?? []).map((flag) => ({ ...flag, ...origin })),
  );
  for (const rewrite of range.rewrites) {
    const origin = { time: rewrite.time, agent: main.name, commit: rewrite.to };
    for (const flag of await rewrittenAway(context, rewrite, main.head)) {
      if (!flags.some(({ kind, title }) => kind === flag.kind && title === flag.title))
        flags.push({ ...flag, ...origin });
    }
  }
  return {
    tips,
    flags,
    ownNames: [architect, main.name, ...ownAuthors],
    isCut: range.isCut,
    closed: steps.flatMap(({ summary, origin }) =>
      (summary.closed ?? []).map((arc) => ({ ...arc, ...origin })),
    ),
    moves: steps.flatMap(({ summary }) => summary.moves ?? []),
    decided: steps.flatMap(({ summary }) => summary.decided ?? []),
    audits: steps.flatMap(({ summary }) => summary.audits ?? []),
    commits: done
      .map(({ summary: { subject, growth }, origin }): Commit => {
        return { ...origin, subject, growth, unmerged: landed.has(origin.commit) ? undefined : true };
      })
      .sort((a, b) => a.time - b.time),
  };
}
