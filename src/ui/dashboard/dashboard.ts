import type { Row } from "../../reports/rows.ts";
import type { Status } from "../../reports/status.ts";
import { isUnmet } from "../../scripture/criteria.ts";
import { count } from "../../scripture/phrases.ts";
import {
  commandBlock,
  detail,
  emptyState,
  heading,
  noteLine,
  type Open,
  pageHeader,
  withCode,
} from "../blocks.ts";
import { button, type Child, el, firstOf, type Folds, link } from "../dom.ts";
import { statePill, typeMark } from "../look.ts";
import { roadmap } from "./roadmap.ts";

export interface Dashboard {
  readonly project: string;
  readonly status: Status;
  /** As "2 errors and 1 warning". Missing when there are none. */
  readonly problems?: string;
  /** The repository's other worktrees, whose work the roadmap does not hold until it is merged. */
  readonly others: number;
  /** Why git plays no part, where it plays none. */
  readonly withoutGit?: string;
}

export interface DashboardActions {
  readonly open: Open;
  readonly newNote: (type?: string) => void;
  readonly find: () => void;
  readonly show: (view: "review" | "problems") => void;
}

function headline({ arcs }: Status): [string, string] {
  const active = arcs.filter(({ status }) => status === "active");
  const kept = arcs.filter(({ status }) => status !== "dropped");
  const done = kept.filter(({ status }) => status === "done").length;
  const criteria = active.flatMap((arc) => arc.criteria);
  const settled = criteria.filter((criterion) => !isUnmet(criterion)).length;
  const progress = `${done} of ${count(kept.length, "arc")} done.`;
  if (arcs.length === 0) return ["No roadmap yet", ""];
  if (active.length === 0)
    return [done > 0 && done === kept.length ? "The roadmap is done" : "No arc is active", progress];
  const left = `${criteria.length - settled} of ${count(criteria.length, "exit criterion", "exit criteria")} still to prove.`;
  return [`${count(active.length, "arc")} in progress`, `${criteria.length > 0 ? left : ""} ${progress}`];
}

/** A line that leads to another view. */
const banner = (hue: string, text: Child, label: string, go: () => void): HTMLElement =>
  el("div", `nw-banner nw-${hue}`, el("span", "", text), button(label, go));

function banners({ status, problems, others, withoutGit }: Dashboard, actions: DashboardActions): Child {
  const waiting = (
    [
      ["question", status.questions, "open question"],
      ["decision", status.proposed, "proposed decision"],
      ["charter", status.unconfirmed, "unconfirmed act"],
      ["prediction", status.predictionsDue, "prediction to settle"],
    ] as const
  )
    .filter(([, rows]) => rows.length > 0)
    .map(([type, rows, name]) =>
      el("span", "", typeMark(type), count(rows.length, name, name.replace(/( to .*)?$/, "s$1"))),
    );
  return [
    waiting.length > 0 &&
      banner("purple", [el("strong", "", "Waiting for you"), waiting], "Review", () =>
        actions.show("review"),
      ),
    problems &&
      banner("orange", [el("strong", "", "In the vault"), problems], "Problems", () =>
        actions.show("problems"),
      ),
    others > 0 &&
      detail([
        `Unmerged work from ${count(others, "other worktree")} shows in `,
        link("the evening review", () => actions.show("review"), "nw-link nw-accent"),
        ".",
      ]),
    withoutGit && detail(withCode(`${withoutGit} Without git, no proof or ledger shows as stale.`)),
  ];
}

function lists({ status, withoutGit }: Dashboard, open: Open): Child {
  const list = <One extends Row>(
    title: string,
    type: string,
    rows: readonly One[],
    none?: string,
    aside?: (row: One) => Child,
  ): Child =>
    (rows.length > 0 || none) &&
    el(
      "section",
      "nw-card nw-item",
      heading(title, rows.length || undefined),
      firstOf(rows, 6, (row) => noteLine({ ...row, type }, open, aside?.(row))),
      rows.length === 0 && detail(none),
    );
  const { ready, findings, staleLedgers, auditsDue, doubtfulAudits, unenforcedLessons, code } = status;
  const covered = code?.owned
    ? `Ledgers cover ${code.owned} of ${count(code.files, "file")}.`
    : "A ledger goes stale when its code changes without it.";
  return [
    list("Ready chunks", "chunk", ready, "None. A chunk is ready once nothing that it waits for is open."),
    list("Open findings", "finding", findings, "None. What audits find is listed here.", ({ severity }) =>
      statePill(severity),
    ),
    list(
      "Stale ledgers",
      "ledger",
      staleLedgers,
      withoutGit ? undefined : `None. ${covered}`,
      ({ commits }) => count(commits, "commit"),
    ),
    list("Audits due", "ledger", auditsDue),
    list("Audits that changed model", "audit", doubtfulAudits),
    list("Lessons that nothing enforces", "lesson", unenforcedLessons),
  ];
}

const firstArc = ({ newNote }: DashboardActions): HTMLElement =>
  el(
    "div",
    "nw-card",
    emptyState(
      "Start with an arc",
      "An arc is a goal on the roadmap. Give it exit criteria, each with a command that proves it, and no agent can close the arc until they pass.",
      button("New arc", () => newNote("arc"), "nw-button nw-primary"),
      commandBlock(
        'nw-kb new arc "Sign in"',
        'nw-kb new criterion "Tests pass" arc=arc-sign-in run="npm test"',
      ),
    ),
  );

export function dashboard(shown: Dashboard, actions: DashboardActions, folds: Folds): HTMLElement {
  const { arcs } = shown.status;
  const [title, summary] = headline(shown.status);
  const tools = el(
    "span",
    "nw-row",
    button("Find", actions.find),
    button("New note", () => actions.newNote()),
    button("Evening review", () => actions.show("review"), "nw-button nw-primary"),
  );
  return el(
    "div",
    "nw-page",
    pageHeader({ project: shown.project, name: "Roadmap", title, summary }, tools),
    el("div", "nw-banners", banners(shown, actions)),
    el(
      "div",
      "nw-board",
      el("div", "nw-stack", arcs.length > 0 ? roadmap(arcs, actions.open, folds) : firstArc(actions)),
      el("div", "nw-stack", lists(shown, actions.open)),
    ),
  );
}
