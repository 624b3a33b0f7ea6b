import { type Command, Option } from "commander";
import { CLIENTS } from "../../clients/all.ts";
import { Failure, Refusal } from "../../errors.ts";
import type { WriteResult } from "../../operations/trial.ts";
import type { Workspace } from "../../operations/workspace.ts";
import { answer, type Answer, type Call, examples, textOrStdin, wrote } from "../command.ts";
import { print } from "../output.ts";

interface Options {
  readonly since?: string;
  readonly until?: string;
  readonly day?: string;
  readonly html?: string;
  readonly markRead?: boolean;
}

/** An eager agent must not speak for the architect, or hide a day from them, by running what the review suggests. */
function refuseAgents(what: string): void {
  const variable = ["NW_AGENT", ...CLIENTS.map((one) => one.shellVariable)].find((name) => process.env[name]);
  if (variable)
    throw new Refusal(`Only the architect ${what}, and this is an agent's shell (${variable} is set).`);
}

async function review(call: Call<Options>): Promise<Answer | undefined> {
  const { day, since, until, html, markRead } = call.options;
  if (markRead) refuseAgents("marks the review as read");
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
    if (html === "-") print(reviewPage(made));
    else writePage(html, reviewPage(made));
  }
  if (markRead) (await import("../../review/mark.ts")).markRead(workspace.place, made);
  if (html === "-") return undefined;
  const { reviewText } = await import("../../reports/review/text.ts");
  const { headline, summary } = await import("../../reports/review/wording.ts");
  const text = (): string =>
    (html === undefined ? reviewText(made) : `✓ Wrote ${html}. ${headline(made)}. ${summary(made)}`) +
    (markRead ? "\n\n✓ Marked as read. The next review starts here." : "");
  return { json: made, text };
}

type Responses = typeof import("../../operations/respond.ts");

async function respond(
  call: Call<unknown>,
  id: string,
  verb: string,
  write: (responses: Responses, workspace: Workspace) => Promise<WriteResult>,
): Promise<Answer> {
  refuseAgents("answers and decides");
  const { workspaceHolding } = await import("../../review/desks.ts");
  const here = await call.workspace();
  const workspace = await workspaceHolding(here, await here.index(), id);
  return wrote(workspace.place, await write(await import("../../operations/respond.ts"), workspace), verb);
}

export function define(command: Command): void {
  command
    .description("show the evening review: what needs you, what closed, and what every agent did")
    .option("--since <when>", "a length (12h, 3d), a day or a time (default: the last read, else 24h)")
    .option("--until <when>", "where the period ends (default: now)")
    .addOption(
      new Option("--day <day>", "one day: yesterday, monday, 2027-01-31").conflicts(["since", "until"]),
    )
    .option("--html <file>", "write one page that works offline")
    .addOption(new Option("--mark-read", "start the next review where this one ends").conflicts("until"))
    .addHelpText(
      "after",
      examples(
        "nw-kb review --mark-read",
        "nw-kb review --since friday --html weekend.html",
        'nw-kb review answer ask-refunds "Within 24 hours only"',
      ),
    )
    .action(answer(review));
  command
    .command("answer")
    .description("answer a question, in the worktree that holds it")
    .argument("<id>", "the question")
    .argument("<text>", "your answer; - reads standard input")
    .addHelpText("after", examples('nw-kb review answer ask-refunds "Within 24 hours only"'))
    .action(
      answer((call, id: string, text: string) =>
        respond(call, id, "Answered", ({ answerQuestion }, at) => answerQuestion(at, id, textOrStdin(text))),
      ),
    );
  for (const name of ["accept", "reject"] as const) {
    const status = `${name}ed` as const;
    const verb = name === "accept" ? "Accepted" : "Rejected";
    command
      .command(name)
      .description(`${name} a decision as the architect, in the worktree that holds it`)
      .argument("<id>", "the decision")
      .addHelpText("after", examples(`nw-kb review ${name} dec-rounding`))
      .action(
        answer((call, id: string) => respond(call, id, verb, ({ decide }, at) => decide(at, id, status))),
      );
  }
}
