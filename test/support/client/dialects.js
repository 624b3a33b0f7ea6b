// The model APIs that the clients speak. For each: its path, how to read a request, and how to put a scripted reply.
// A request is read as the messages since the model's last reply, and the rest. A reply is a list of events.

function anthropicEvents(id, { text, tool, input, tokens, model }) {
  const usage = { input_tokens: tokens, output_tokens: 0 };
  const [content_block, delta] = tool
    ? [
        { type: "tool_use", id: `toolu_${id}`, name: tool, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text },
      ];
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

/** A tool whose input is text, and no object, is one of the API's custom tools. */
function responsesEvents(id, { text, tool, namespace, input, tokens }) {
  const call = { id: `fc_${id}`, call_id: `call_${id}`, name: tool, namespace };
  const item = !tool
    ? { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] }
    : typeof input === "string"
      ? { type: "custom_tool_call", ...call, input }
      : { type: "function_call", ...call, arguments: JSON.stringify(input) };
  const usage = { input_tokens: tokens, output_tokens: 0, total_tokens: tokens };
  return [
    { type: "response.created", response: { id: `resp_${id}` } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: `resp_${id}`, usage } },
  ];
}

function geminiEvents(_, { text, tool, input, tokens }) {
  const part = tool ? { functionCall: { name: tool, args: input } } : { text };
  const usageMetadata = { promptTokenCount: tokens, candidatesTokenCount: 0, totalTokenCount: tokens };
  return [
    { candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }], usageMetadata },
  ];
}

function chatEvents(id, { text, tool, input, tokens, model }) {
  const call = { index: 0, id: `call_${id}`, type: "function" };
  const delta = tool
    ? {
        role: "assistant",
        tool_calls: [{ ...call, function: { name: tool, arguments: JSON.stringify(input) } }],
      }
    : { role: "assistant", content: text };
  const chunk = { id: `chat_${id}`, object: "chat.completion.chunk", created: 1, model };
  const usage = { prompt_tokens: tokens, completion_tokens: 1, total_tokens: tokens + 1 };
  return [
    { ...chunk, choices: [{ index: 0, delta }] },
    { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: tool ? "tool_calls" : "stop" }], usage },
  ];
}

export const DIALECTS = [
  {
    path: /\/v1\/messages(\?|$)/,
    messages: (body) => [body.system, ...body.messages],
    events: anthropicEvents,
  },
  { path: /\/responses$/, messages: (body) => [body.instructions, ...body.input], events: responsesEvents },
  {
    path: /:(streamG|g)enerateContent/,
    messages: (body) => [body.systemInstruction, ...body.contents],
    events: geminiEvents,
  },
  { path: /\/chat\/completions$/, messages: (body) => body.messages, events: chatEvents },
];

export const isFromModel = (message) =>
  /^(assistant|model)$/.test(message?.role) || /^(function|custom_tool)_call$/.test(message?.type);
