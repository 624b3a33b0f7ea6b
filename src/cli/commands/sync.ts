import { Option } from "commander";
import { count, some } from "../../scripture/phrases.ts";
import { crewPlaceOf, hasRemote } from "../../workspace/crew-place.ts";
import type { Answer, Call, CliCommand } from "../command.ts";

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
  const [{ sync }, { watchOf }, { unread }, { isSame, remoteMembers }] = await Promise.all([
    import("../../crew/remote/sync.ts"),
    import("../../watch/roster.ts"),
    import("../../crew/mail/mail.ts"),
    import("../../crew/members.ts"),
  ]);
  const crew = await joinCrew(place);
  const written = await sync(place, watchOf);
  const agents = remoteMembers(place).map(({ name, host }) => ({ name, host }));
  const mail = unread(crew).length;
  const twin = remoteMembers(place).find(({ name, seen }) => seen && isSame(name, place.agent));
  const lines = [
    `Synced with ${place.remote}. ${
      agents.length > 0
        ? `On other machines: ${some(
            agents.map(({ name }) => name),
            12,
          )}.`
        : "No other machine has joined yet."
    }`,
    written.length > 0 && `Wrote the architect's word in ${some(written, 8)}.`,
    mail > 0 && `You have ${count(mail, "unread message")}: nw-kb inbox`,
    twin &&
      `! ${twin.host} has an agent named ${twin.name} too, and mail goes to the one seen last. Set NW_AGENT to a name of its own.`,
  ];
  return {
    json: { remote: place.remote, agents, written, unread: mail },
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
