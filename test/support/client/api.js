// The mock API. It runs inside the network namespace, and asks the test, over IPC, what to answer.
import { spawnSync } from "node:child_process";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { DIALECTS } from "./dialects.js";

const waiting = new Map();
let requests = 0;

const server = createServer(async (request, response) => {
  const agent = /^\/(\d+)\//.exec(request.url)?.[1];
  const dialect = DIALECTS.find(({ path }) => path.test(request.url));
  const body = agent && dialect && (await json(request).catch(() => undefined));
  if (!body) return response.writeHead(404).end();
  const id = ++requests;
  const reply = await new Promise((answer) => {
    waiting.set(id, answer);
    process.send({ id, agent: Number(agent), request: { body, messages: dialect.messages(body) } });
  });
  if (reply.status) {
    response.writeHead(reply.status, {
      "content-type": "application/json",
      "x-should-retry": "false",
      ...reply.headers,
    });
    return response.end(JSON.stringify({ type: "error", error: reply.error }));
  }
  const events = dialect.events(id, { tokens: 3000, model: body.model, ...reply });
  if (request.url.includes(":generateContent"))
    return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(events[0]));
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events)
    response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
  response.end();
});

process.on("message", ({ id, reply }) => waiting.get(id)(reply));
process.on("disconnect", () => {
  // Also when the test's process was killed: no client may outlive it.
  spawnSync("tmux", ["-S", process.argv[2], "kill-server"]);
  process.exit();
});
server.listen(0, "127.0.0.1", () => process.send({ port: server.address().port }));
