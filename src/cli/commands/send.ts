import { catchUp, keptText } from "../../crew/remote/decide.ts";
import { Option } from "commander";
import { type Answer, type Call, type CliCommand, durationOption, textOrStdin, wrote } from "../command.ts";
import { remark } from "../output.ts";

interface Options {
  wait?: boolean;
  timeout: number;
  untrusted?: boolean;
  dispute?: boolean;
  title?: string;
  blocks?: string;
}

async function run(call: Call<Options>, to: string, words: string[]): Promise<Answer> {
  const { wait, timeout, untrusted, title, blocks } = call.options;
  const { joinCrew } = await import("../../crew/state.ts");
  const { sendAndWait, send, sentText } = await import("../../crew/mail/send.ts");
  const crew = await joinCrew(await call.place());
  const outgoing = { to, text: textOrStdin(words.join(" ")), untrusted };
  if (call.options.dispute) {
    const { dispute } = await import("../../crew/mail/dispute.ts");
    const written = await dispute(crew, await call.workspace(), { ...outgoing, title, blocks });
    const kept = keptText(await catchUp(crew));
    return wrote(crew, written, `Put both positions to the architect as ${written.id}, at`, kept);
  }
  if (!wait) {
    const sent = await send(crew, outgoing);
    return { json: sent, text: sentText(sent) };
  }
  const { mailReport } = await import("../../crew/mail/text.ts");
  const reply = await sendAndWait(crew, outgoing, timeout, (sent) =>
    remark(`${sentText(sent)} Waiting for the reply…`),
  );
  if (reply) return { ...mailReport(crew, reply.messages), printed: reply.confirm };
  const text = `No reply from ${to} in time. The message stays in its inbox, and a later reply will reach yours.`;
  return { json: { messages: [], timedOut: true }, text, exit: 1 };
}

export function define(command: CliCommand): void {
  command
    .description("send a message to another agent, which hears it at its next hook")
    .argument("<agent>", "a name from `nw-kb crew`, or @all")
    .argument("<text...>", "the message; - reads standard input")
    .option("--wait", "block until the agent replies; exit 1 if it does not in time")
    .addOption(durationOption("--timeout", "how long to wait", "100s").implies({ wait: true }))
    .option(
      "--untrusted",
      "mark the text as coming from outside, so that only `inbox` shows it, under a warning",
    )
    .addOption(
      new Option(
        "--dispute",
        "ask the architect: file a question with this text and the agent's last message",
      ).conflicts(["wait", "untrusted"]),
    )
    .addOption(
      new Option("--title <text>", "with --dispute: the title of the question").implies({ dispute: true }),
    )
    .addOption(
      new Option(
        "--blocks <ids>",
        "with --dispute: the chunks or arcs that must wait for the answer",
      ).implies({
        dispute: true,
      }),
    )
    .examples(
      'nw-kb send ada "May I rename Session.token?" --wait',
      'nw-kb send @all "main is red: do not rebase yet"',
      "fetch-mail | nw-kb send ada - --untrusted",
      'nw-kb send ada "Tokens must rotate" --dispute --title "Rotate tokens?"',
    )
    .answer(run);
}
