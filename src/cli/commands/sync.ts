import { Option } from "commander";
import { count, some } from "../../scripture/phrases.ts";
import { crewPlaceOf, hasRemote } from "../../workspace/crew-place.ts";
import type { Answer, Call, CliCommand } from "../command.ts";

const MOST_ALERTS = 10;

async function run(call: Call<{ after?: string }>): Promise<Answer | undefined> {
  const place = await crewPlaceOf(await call.place());
  if (!hasRemote(place)) {
    const text =
      "This crew has no remote, so there is nothing to exchange. To set one: git config nw-kb.remote origin";
    return { json: { remote: null }, text };
  }
  const { joinCrew, openCrew } = await import("../../crew/state.ts");
  if (call.options.after !== undefined) {
    await (await import("../../crew/remote/keeper.ts")).shareAfter(openCrew(place), call.options.after);
    return undefined;
  }
  const [{ sync }, { watchOf }, { unread }, { remoteMembers }, { remoteEvents }] = await Promise.all([
    import("../../crew/remote/sync.ts"),
    import("../../watch/roster.ts"),
    import("../../crew/mail/mail.ts"),
    import("../../crew/members.ts"),
    import("../../workspace/remote/copy.ts"),
  ]);
  const [crew, start] = [await joinCrew(place), Date.now()];
  const written = await sync(place, watchOf);
  const agents = remoteMembers(place).map(({ name, host }) => ({ name, host }));
  const names = agents.map(({ name, host }) => `${name} on ${host}`);
  const alerts = remoteEvents(place, start, Infinity).flatMap(({ kind, agent, text }) =>
    kind === "alert" ? { agent, text } : [],
  );
  const mail = unread(crew).length;
  const lines = [
    `Synced with ${place.remote}. ${names.length > 0 ? `Elsewhere: ${some(names, 12)}.` : "No other machine has joined yet."}`,
    ...alerts.slice(-MOST_ALERTS).map(({ agent, text }) => `! The watch over ${agent} reports: ${text}`),
    written.length > 0 && `Wrote the architect's word in ${some(written, 8)}.`,
    mail > 0 && `You have ${count(mail, "unread message")}: nw-kb inbox`,
  ];
  return {
    json: { remote: place.remote, agents, alerts, written, unread: mail },
    text: lines.filter(Boolean).join("\n"),
  };
}

export function define(command: CliCommand): void {
  command
    .description("exchange branches, mail, claims, leases and the architect's answers with the crew's remote")
    .addOption(new Option("--after <presence>").hideHelp())
    .examples("git config nw-kb.remote origin && nw-kb sync")
    .answer(run);
}
