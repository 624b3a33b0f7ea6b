import type { AgentDay, Commit, Entry } from "../../reports/review/model.ts";
import { agentTally, moment, shortCommit } from "../../reports/review/wording.ts";
import { count } from "../../scripture/phrases.ts";
import { card, meta, section } from "../blocks.ts";
import { type Child, el, firstOf, fold } from "../dom.ts";
import { pill } from "../look.ts";
import { watchCurves } from "./charts.ts";
import type { ReviewContext } from "./context.ts";
import { prose, relatedLinks, textOf } from "./parts.ts";

export const timed = ({ review }: ReviewContext, time: number, ...children: Child[]): HTMLElement =>
  el("div", "nw-timed", el("time", "", moment(time, review.period)), el("div", "", children));

const commitRow = (
  context: ReviewContext,
  { time, subject, commit, unmerged }: Commit,
  agent?: string,
): HTMLElement =>
  timed(
    context,
    time,
    el(
      "div",
      "nw-spread",
      el("span", "", subject, " ", unmerged && pill("not merged", "grey")),
      el("span", "nw-origin", agent && `${agent}, `, shortCommit(commit)),
    ),
  );

export const entryRow = (context: ReviewContext, { time, text, links }: Entry): HTMLElement =>
  timed(context, time, prose(context, text), meta(relatedLinks(context, "", links)));

const part = (title: string, content: readonly Node[]): Child =>
  content.length > 0 && el("div", "", el("h4", "nw-label", title), content);

function agentRow(context: ReviewContext, agent: AgentDay): HTMLElement {
  const { name, handoff, events } = agent;
  const { entries, commits } = context.review;
  const own = (made: { agent: string }): boolean => made.agent === name;
  const summary = el(
    "div",
    "nw-spread nw-agent",
    el(
      "div",
      "",
      el("h3", "", name, agent.isArchitect && [" ", pill("you, or the main checkout", "grey")]),
      meta(agentTally(agent, context.review)),
    ),
    watchCurves(agent),
  );
  return fold(context.memory.folds, `agent ${name}`, summary, () => {
    const journal = firstOf(entries.filter(own), 30, (it) => entryRow(context, it));
    const watched = firstOf(events, 10, ({ time, kind, reason }) =>
      timed(context, time, pill(kind, kind === "compaction" ? "grey" : "orange"), " ", reason),
    );
    const made = firstOf(commits.filter(own), 15, (it) => commitRow(context, it));
    const handedOff = handoff ? [prose(context, textOf(context, handoff))] : [];
    return el(
      "div",
      "nw-columns nw-agent-day",
      el("div", "nw-stack", part("Journal", journal)),
      el("div", "nw-stack", part("Handoff", handedOff), part("Watch", watched), part("Commits", made)),
    );
  });
}

export function agentsSection(context: ReviewContext): Child {
  const { agents, commits, crew } = context.review;
  if (agents.length + crew.length === 0) return undefined;
  const allCommits = fold(
    context.memory.folds,
    "commits",
    el("h3", "", `All ${count(commits.length, "commit")}`),
    () => firstOf(commits, 200, (commit) => commitRow(context, commit, commit.agent)),
  );
  const crewRows = firstOf(crew, 6, ({ time, kind, text }) =>
    timed(context, time, kind === "steal" && [pill("stolen lease", "orange"), " "], text),
  );
  return section(
    "Agents",
    "Open one for its journal, handoff and commits",
    el(
      "div",
      "nw-stack",
      agents.length > 0 &&
        el(
          "div",
          "nw-card",
          agents.map((agent) => agentRow(context, agent)),
          commits.length > 0 && allCommits,
        ),
      crew.length > 0 && card("Between agents", el("div", "nw-item", crewRows)),
    ),
  );
}
