import { isFromModel } from "./dialects.js";

/** Steps of a script. A string is a reply that ends the turn. Add `tokens` or `model` to any other. */
export const say = (text, more = {}) => ({ text, ...more });
export const tool = (name, input, more = {}) => ({ tool: name, input, ...more });
export const bash = (command, more = {}) => ({ command, ...more });
export const apiError = (status, type, message = "Scripted failure") => ({
  status,
  error: { type, message },
});

const textOf = (value) =>
  typeof value === "object" && value ? Object.values(value).map(textOf).join("\n") : String(value);

function describeRequest({ body, messages }, asksForSummary) {
  const latest = textOf(messages.slice(Math.max(0, messages.findLastIndex(isFromModel)) + 1));
  // Codex asks for a title with all its tools on offer.
  const mayAct = body.tools?.length && !latest.includes("Do not answer the request");
  const kind = asksForSummary.test(latest) ? "summary" : mayAct ? "turn" : "aside";
  return { kind, body, latest, text: textOf(messages) };
}

/**
 * Stands in for the model, and records what reached it. Of a request, `text` is all of it and `latest` is what
 * came after the model's last reply. A step may be a function, also an async one, from the request to a step.
 */
export function scriptedModel({ asksForSummary, shell }) {
  const scripts = { turn: [], summary: [], aside: [] };
  const otherwise = { turn: "Nothing more.", summary: "<summary>Earlier work.</summary>", aside: "Title" };
  const received = { turn: [], summary: [], aside: [] };
  return {
    /** Requests in which the model may act, a subagent's too. */
    requests: received.turn,
    /** Requests to compact. */
    summaries: received.summary,
    script: (...steps) => void scripts.turn.push(...steps),
    scriptNext: (step) => void scripts.turn.unshift(step),
    scriptSummaries: (...steps) => void scripts.summary.push(...steps),
    async answer(sent) {
      const request = describeRequest(sent, asksForSummary);
      received[request.kind].push(request);
      const step = scripts[request.kind].shift() ?? otherwise[request.kind];
      const reply = typeof step === "function" ? await step(request) : step;
      if (typeof reply === "string") return say(reply);
      return reply.command ? { ...shell(reply.command), ...reply } : reply;
    },
  };
}
