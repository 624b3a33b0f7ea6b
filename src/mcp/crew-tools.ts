import { z } from "zod";
import { panelsOf, panelText } from "../crew/board.ts";
import { openInbox } from "../crew/mail/inbox.ts";
import { DEFAULT_HOLD, leaseName, release } from "../crew/leases/leases.ts";
import { done, doneText } from "../crew/chunks/done.ts";
import { claimNext, outcomeText } from "../crew/chunks/next.ts";
import { currentOffer } from "../crew/chunks/offer.ts";
import { hold, leaseLine, leaseRow } from "../crew/leases/queue.ts";
import { send, sentText } from "../crew/mail/send.ts";
import { joinCrew } from "../crew/state.ts";
import { BUDGET, type Tool, tool, writingTool } from "./tool.ts";
import { currentRoster } from "../watch/roster.ts";

const WIDTH = 160;

/** None of these waits: the server answers one call at a time. */
export const CREW_TOOLS: Readonly<Record<string, Tool>> = {
  crew: tool(
    "The other agents, their chunks and ledgers, open questions, leases and calls.",
    {},
    async (workspace) =>
      panelsOf(await currentRoster(workspace), WIDTH)
        .map(panelText)
        .join("\n\n"),
  ),
  next: writingTool(
    "The work that is ready, the most urgent first. With claim, take the first; with id, take that one.",
    { claim: z.boolean().optional(), id: z.string().optional() },
    async (workspace, { claim, id }) =>
      outcomeText(await (claim || id ? claimNext(workspace, id) : currentOffer(workspace))),
  ),
  done: writingTool(
    "End a step: mark the chunk done (default: the one in hand), log the text, write the handoff. With claim, take the next.",
    {
      text: z.string(),
      chunk: z.string().optional(),
      claim: z.boolean().optional(),
      next: z.string().optional(),
      keep: z.string().optional(),
    },
    async (workspace, request) =>
      doneText(await done(workspace, request), (path) => workspace.place.prefix + path),
  ),
  send: writingTool(
    "Send a message to an agent, or to @all.",
    { to: z.string(), text: z.string() },
    async (workspace, letter) => sentText(await send(await joinCrew(workspace.place), letter)),
  ),
  inbox: writingTool("Your unread messages.", {}, async (workspace) => {
    const { text, left, confirm } = await openInbox(workspace.place, BUDGET);
    confirm();
    return left > 0 ? `${text}\n\n…and ${left} more: call inbox again.` : text;
  }),
  lease: writingTool(
    "Hold a shared resource for some minutes, or release it.",
    {
      action: z.enum(["hold", "release"]),
      name: z.string(),
      reason: z.string().optional(),
      minutes: z.number().positive().max(10_000).optional(),
    },
    async (workspace, { action, reason = "", minutes, ...given }) => {
      const crew = await joinCrew(workspace.place);
      const name = leaseName(given.name);
      if (action === "release") return (await release(crew, name)).text;
      const wish = { name, reason, time: minutes ? minutes * 60_000 : DEFAULT_HOLD };
      return leaseLine(leaseRow(crew, await hold(crew, wish, { timeout: 0 })));
    },
  ),
};
