import { Option } from "commander";
import type { NextResult } from "../../crew/chunks/next.ts";
import { offerText } from "../../crew/chunks/offer-text.ts";
import { currentOffer, offerFor } from "../../crew/chunks/offer.ts";
import type { DiskWorkspace } from "../../workspace/workspace.ts";
import { type Call, type CliCommand, durationOption } from "../command.ts";
import { remark } from "../output.ts";

interface Options {
  claim?: boolean | string;
  wait?: boolean;
  timeout?: number;
  release?: string;
}

export function define(command: CliCommand): void {
  command
    .description("list the work that can be started now, the most urgent first, or claim some")
    .option(
      "--claim [id]",
      "take the first piece of work, or this one, so that no other agent gets it; given an arc, start it",
    )
    .option("--wait", "wait until some work is ready, or until a message comes for you")
    .addOption(
      durationOption("--timeout", "stop waiting after this long, with exit 1").implies({ wait: true }),
    )
    .addOption(new Option("--release <chunk>", "give a claimed chunk back").conflicts(["claim", "wait"]))
    .examples("nw-kb next", "nw-kb next --claim chunk-lockout", "nw-kb next --claim --wait --timeout 9m")
    .answer(async (call: Call<Options>) => {
      const { claim, wait, timeout = Infinity, release } = call.options;
      const workspace = await call.workspace();
      if (!claim && !wait && release === undefined) {
        const offer = await currentOffer(workspace);
        return { json: offer, text: () => offerText(offer) };
      }
      const { awaitNext, claimNext, outcomeText, releaseChunk } = await import("../../crew/chunks/next.ts");
      if (release !== undefined) {
        const id = await releaseChunk(workspace, release);
        return { json: { released: id }, text: `Gave ${id} back.` };
      }
      const look = (opened: DiskWorkspace): Promise<NextResult> =>
        claim ? claimNext(opened, claim === true ? undefined : claim) : offerFor(opened);
      const outcome = await (wait
        ? awaitNext(workspace, look, timeout, () => remark("No chunk is ready yet. Waiting…"))
        : look(workspace));
      // That no chunk is ready is an answer, like a search with no hits. A wait that ends without one has failed.
      const hasFailed = outcome.chunks.length === 0 && !outcome.step && (wait ?? outcome.needs);
      return { json: outcome, text: outcomeText(outcome), exit: hasFailed ? 1 : 0 };
    });
}
