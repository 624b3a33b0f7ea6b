// Written by nw-kb init. It passes OpenCode's events to `nw-kb hook`, and the answers to the agent.
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";

const COMMANDS = {};

export const NwKb = async ({ client, directory }) => {
  /** The session that each subagent's session works for. */
  const parents = new Map();
  /** The digest of each session's context. OpenCode makes the system prompt anew for every request. */
  const digests = new Map();
  const compacted = new Set();
  /** Sessions whose turn ended with an error, or was cut off by the user. Their stop is not held back. */
  const cutOff = new Set();

  /** Never fails: without nw-kb, the agent works on. */
  const hook = (name, session, more) =>
    new Promise((done) => {
      const command = name === "SessionStart" ? COMMANDS.start : COMMANDS.hook;
      const child = execFile("sh", ["-c", command], { cwd: directory, timeout: 300_000 }, (_, output) => {
        try {
          const answer = JSON.parse(output);
          done(answer.hookSpecificOutput ?? answer);
        } catch {
          done({});
        }
      });
      const who = parents.has(session)
        ? { session_id: parents.get(session), agent_id: session }
        : { session_id: session };
      child.stdin.on("error", () => {});
      child.stdin.end(JSON.stringify({ hook_event_name: name, cwd: directory, ...who, ...more }));
    });

  function digestOf(session) {
    const source = compacted.has(session) ? "compact" : "startup";
    if (!digests.has(session))
      digests.set(
        session,
        hook(parents.has(session) ? "SubagentStart" : "SessionStart", session, { source }),
      );
    return digests.get(session);
  }

  return {
    async config(config) {
      config.mcp = { "nw-kb": { type: "local", command: COMMANDS.server }, ...config.mcp };
    },
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      const { additionalContext } = sessionID ? await digestOf(sessionID) : {};
      if (additionalContext) system.push(additionalContext);
    },
    async "chat.message"({ sessionID }, { message, parts }) {
      cutOff.delete(sessionID);
      await digestOf(sessionID);
      const prompt = parts
        .flatMap((part) => (part.type === "text" && !part.synthetic ? part.text : []))
        .join("\n");
      const { additionalContext: text } = await hook("UserPromptSubmit", sessionID, { prompt });
      // Parts are sorted by id, so this one follows the user's.
      const id = `${parts.at(-1)?.id ?? "prt_"}${randomUUID().slice(0, 8)}`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    async "tool.execute.before"({ tool, sessionID }, { args }) {
      if (tool !== "bash") return;
      const answer = await hook("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (answer.permissionDecision === "deny") throw new Error(answer.permissionDecisionReason);
    },
    async "tool.execute.after"({ tool, sessionID, args }, result) {
      if (!result) return;
      const { additionalContext: text } = await hook("PostToolUse", sessionID, {
        tool_name: tool,
        tool_input: args,
      });
      // An MCP tool's result is a list of parts.
      if (text && Array.isArray(result.content)) result.content.push({ type: "text", text });
      else if (text) result.output += `\n\n${text}`;
    },
    async "experimental.session.compacting"({ sessionID }, { context }) {
      const { additionalContext } = await hook("PreCompact", sessionID, { trigger: "auto" });
      if (additionalContext) context.push(additionalContext);
    },
    async event({ event: { type, properties } }) {
      const { sessionID, info } = properties ?? {};
      if (type === "session.created" && info.parentID) parents.set(info.id, info.parentID);
      if (type === "session.error") cutOff.add(sessionID);
      if (type === "session.compacted") {
        compacted.add(sessionID);
        const told = hook("PostCompact", sessionID, { trigger: "auto" });
        digests.set(
          sessionID,
          told.then(() => (digests.delete(sessionID), digestOf(sessionID))),
        );
      }
      if (type !== "session.idle" || parents.has(sessionID) || cutOff.has(sessionID)) return;
      const { reason: text } = await hook("Stop", sessionID);
      if (text)
        await client.session.promptAsync({
          path: { id: sessionID },
          body: { parts: [{ type: "text", text }] },
        });
    },
  };
};
