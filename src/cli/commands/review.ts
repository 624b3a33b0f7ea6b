import { Option } from "commander";
import { agentVariable } from "../../clients/all.ts";
import { Failure, Refusal } from "../../errors.ts";
import { answerQuestion, confirm, decide, settle } from "../../operations/respond.ts";
import type { Review } from "../../reports/review/model.ts";
import type { Act, ActResult } from "../../review/acts.ts";
import type { Place } from "../../workspace/place.ts";
import { type Answer, type Call, type CliCommand, textOrStdin, wrote } from "../command.ts";
import { print } from "../output.ts";

interface Options {
  readonly since?: string;
  readonly until?: string;
  readonly day?: string;
  readonly html?: string;
  /** With a page's key, that page is marked. */
  readonly markRead?: boolean | string;
}

/** An agent must not act for the architect, or hide a day from them, by running what the review suggests. */
function refuseAgents(what: string): void {
  const variable = agentVariable();
  if (variable)
    throw new Refusal(`Only the architect ${what}, and this is an agent's shell (${variable} is set).`);
}

async function review(call: Call<Options>): Promise<Answer | undefined> {
  const { day, since, until, html, markRead } = call.options;
  if (markRead) refuseAgents("marks the review as read");
  if (typeof markRead === "string") return markPage(call, markRead);
  if (since === undefined && until !== undefined) throw new Failure("--until needs --since too.");
  const { readDay, readPeriod } = await import("../../reports/review/period.ts");
  const { gatherReview } = await import("../../review/gather.ts");
  const workspace = await call.workspace();
  const now = workspace.now().getTime();
  const range = since === undefined ? undefined : readPeriod(since, until ?? "now", now);
  const period = day === undefined ? range : readDay(day, now);
  const made = await gatherReview(workspace, await workspace.index(), period);

  if (html !== undefined) {
    const { reviewPage, writePage } = await import("../../review/page.ts");
    const { checkDiffer } = await import("../../review/check-diffs.ts");
    const { rememberPage } = await import("../../review/shown.ts");
    const page = reviewPage(await checkDiffer()(workspace, made));
    if (html === "-") print(page);
    else writePage(html, page);
    rememberPage(workspace.place, made);
  }
  const marked = agentVariable() ? "" : await recordReading(workspace.place, made, call.options);
  if (html === "-") return undefined;
  const { reviewText } = await import("../../reports/review/text.ts");
  const { headline, summary } = await import("../../reports/review/wording.ts");
  const text = (): string =>
    (html === undefined ? reviewText(made) : `✓ Wrote ${html}. ${headline(made)}. ${summary(made)}`) + marked;
  return { json: made, text };
}

async function markPage(call: Call<Options>, key: string): Promise<Answer> {
  const { day, since, html } = call.options;
  if ((day ?? since ?? html) !== undefined)
    throw new Failure(`--mark-read ${key} marks one page, and takes no other option.`);
  const { markPageRead } = await import("../../review/shown.ts");
  const { clock, dayName } = await import("../../reports/review/wording.ts");
  const until = markPageRead((await call.workspace()).place, key);
  return {
    json: { until },
    text: `✓ Marked as read up to ${dayName(until)} ${clock(until)}. The next review starts there.`,
  };
}

/** Remembers what the architect is shown, and marks a review as read if asked to. Returns what to say of that. */
async function recordReading(
  place: Place,
  made: Review,
  { markRead: isAsked, day, since, html }: Options,
): Promise<string> {
  const { readShown, rememberShown } = await import("../../review/shown.ts");
  const { markRead } = await import("../../review/mark.ts");
  const { clock, dayName } = await import("../../reports/review/wording.ts");
  // With an option that asks for a review of its own, that is the one to mark.
  const earlier = isAsked && (day ?? since ?? html) === undefined ? readShown(place).reading : undefined;
  if (isAsked) markRead(place, earlier ?? made);
  rememberShown(place, made, isAsked === true);
  if (!isAsked) return "";
  if (!earlier) return "\n\n✓ Marked as read. The next review starts here.";
  const { to } = earlier.period;
  return `\n\n✓ Marked as read up to ${dayName(to)} ${clock(to)}, when the review was last shown. The next starts there.`;
}

type ActCall = Call<{ shown?: string }>;

/** An act that travels to another machine changes no file here, so the architect is told how far it has come. */
const acted = ({ place, written }: ActResult, verb: string): Answer =>
  wrote(place, written, verb, written.delivery.state === "waiting" ? "" : `\n${written.delivery.text}`);

async function respond(call: ActCall, id: string, verb: string, act: Act): Promise<Answer> {
  refuseAgents("answers, decides and confirms");
  const { actOnShown } = await import("../../review/acts.ts");
  const here = await call.workspace();
  const result = await actOnShown(here, await here.index(), { id, version: call.options.shown }, act);
  return acted(result, verb);
}

async function confirmActs(call: ActCall, ids: string[]): Promise<Answer> {
  refuseAgents("confirms");
  const [only] = ids;
  if (only && ids.length === 1) return respond(call, only, "Confirmed", confirm);
  if (call.options.shown !== undefined) throw new Failure("--shown goes with one id.");
  const { confirmListed } = await import("../../review/acts.ts");
  const here = await call.workspace();
  const { confirmed, refused, unread } = await confirmListed(
    here,
    await here.index(),
    only ? ids : undefined,
  );
  const lines = [
    ...confirmed.map((one) => acted(one, "Confirmed").text as string),
    ...refused.map((message) => `✗ ${message}`),
    ...unread.map((id) => `! ${id} is left unconfirmed, since the last review did not list it.`),
  ];
  return {
    json: { confirmed: confirmed.map(({ written }) => written), refused, unread },
    text: lines.join("\n") || "Nothing is unconfirmed.",
    exit: refused.length > 0 ? 1 : 0,
  };
}

const shownOption = (): Option =>
  new Option(
    "--shown <version>",
    "refuse if the note has changed from this `version` in review --json (default: the one last shown)",
  );

export function define(command: CliCommand): void {
  command
    .description("show the evening review: what needs you, what closed, and what every agent did")
    .option(
      "--since <when>",
      "where the period starts: 12h, 3d, a day or a time (default: the last review read, else 24h)",
    )
    .option("--until <when>", "where the period ends (default: now)")
    .addOption(
      new Option("--day <day>", "one day: yesterday, monday, 2027-01-31").conflicts(["since", "until"]),
    )
    .option("--html <file>", "write one page that works offline")
    .addOption(
      new Option(
        "--mark-read [page]",
        "mark the review last shown, or this HTML page, as read, so that the next one starts after it",
      ).conflicts("until"),
    )
    .examples(
      "nw-kb review --mark-read",
      "nw-kb review --since friday --html weekend.html",
      'nw-kb review answer ask-refunds "Within 24 hours only"',
    )
    .answer(review);
  command
    .command("answer")
    .description("answer a question, in the worktree that holds it")
    .argument("<id>", "the question")
    .argument("<text>", "your answer; - reads standard input")
    .addOption(shownOption())
    .examples('nw-kb review answer ask-refunds "Within 24 hours only"')
    .answer((call: ActCall, id: string, text: string) =>
      respond(call, id, "Answered", (at, shown) => answerQuestion(at, shown, textOrStdin(text))),
    );
  command
    .command("confirm")
    .description("confirm the answers, signatures and acceptances that others wrote in your name")
    .argument("[ids...]", "the notes (default: all that the last review listed as unconfirmed)")
    .addOption(shownOption())
    .examples("nw-kb review confirm", "nw-kb review confirm Vision dec-rounding")
    .answer(confirmActs);
  command
    .command("settle")
    .description("say how a prediction turned out, in the worktree that holds it")
    .argument("<id>", "the prediction")
    .argument("<outcome>", "right or wrong")
    .addOption(shownOption())
    .examples("nw-kb review settle bet-index-size right")
    .answer((call: ActCall, id: string, outcome: string) =>
      respond(call, id, "Settled", (at, shown) => settle(at, shown, outcome)),
    );
  for (const name of ["accept", "reject"] as const) {
    const status = `${name}ed` as const;
    const verb = name === "accept" ? "Accepted" : "Rejected";
    command
      .command(name)
      .description(`${name} a decision as the architect, in the worktree that holds it`)
      .argument("<id>", "the decision")
      .addOption(shownOption())
      .examples(`nw-kb review ${name} dec-rounding`)
      .answer((call: ActCall, id: string) =>
        respond(call, id, verb, (at, shown) => decide(at, shown, status)),
      );
  }
}
