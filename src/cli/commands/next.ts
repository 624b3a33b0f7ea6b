import { Option } from "commander";
import type { NextResult } from "../../crew/chunks/next.ts";
import { offerFor, offerText } from "../../crew/chunks/offer.ts";
import { type Call, type CliCommand, durationOption } from "../command.ts";
import { remark } from "../output.ts";

interface Options {
  claim?: boolean;
  wait?: boolean;
  timeout?: number;
  release?: string;
}

export function define(command: CliCommand): void {
  command
    .description("list the chunks that can be started now, or claim one")
    .option("--claim", "take the first one, so that no other agent gets it")
    .option("--wait", "block until one is ready, or until mail comes for you")
    .addOption(
      durationOption("--timeout", "stop waiting after this long, with exit 1").implies({ wait: true }),
    )
    .addOption(new Option("--release <chunk>", "give a claimed chunk back").conflicts(["claim", "wait"]))
    .examples("nw-kb next", "nw-kb next --claim --wait --timeout 9m")
    .answer(async (call: Call<Options>) => {
      const { claim, wait, timeout = Infinity, release } = call.options;
      const workspace = await call.workspace();
      if (!claim && !wait && release === undefined) {
        const offer = await offerFor(workspace);
        return { json: offer, text: () => offerText(offer) };
      }
      const { awaitNext, claimNext, outcomeText, releaseChunk } = await import("../../crew/chunks/next.ts");
      if (release !== undefined) {
        const id = await releaseChunk(workspace, release);
        return { json: { released: id }, text: `Gave ${id} back.` };
      }
      const look = claim ? claimNext : offerFor;
      const outcome: NextResult = await (wait
        ? awaitNext(workspace, look, timeout, () => remark("No chunk is ready yet. Waiting…"))
        : look(workspace));
      // That no chunk is ready is an answer, like a search with no hits. A wait that ends without one has failed.
      const hasFailed = outcome.chunks.length === 0 && (wait ?? outcome.needs);
      return { json: outcome, text: outcomeText(outcome), exit: hasFailed ? 1 : 0 };
    });
}
