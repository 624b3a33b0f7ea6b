// One session in each real client but Claude Code, with all five wired, asserting on what reaches the model.
import { expect, test } from "vitest";
import { clientNamed } from "../../src/clients/all.ts";
import { bash, describeWithClient, sandbox, tool, until } from "../support/client.ts";
import { LOCK, signIn } from "../support/sign-in.ts";

const INVARIANT = "Five failures lock an account.";
const IDEA = ["vault/Idea.md", "See [[no-such-note]].\n"];
const ENTRY = { text: "Written through MCP." };

/** The summary, and a digest with the handoff, which the first digest did not have. The shell fills in the 42. */
const HAND_OFF = 'nw-kb handoff --now "Reset is $((6 * 7))% done" --next "Send it"';
const isBriefedAgain = (text) =>
  text.includes("Earlier work.") && /nw-kb digest for main[^]*42% done/.test(text);

/** How the model reads, writes and calls an MCP tool in each client, and a context size that brings on a compaction. */
const CLIENTS = {
  codex: {
    read: () => bash(`cd src && sed -n 1,20p '${LOCK.slice("src/".length)}'`),
    write: () => tool("apply_patch", `*** Begin Patch\n*** Add File: ${IDEA[0]}\n+${IDEA[1]}*** End Patch\n`),
    log: tool("log", ENTRY, { namespace: "mcp__nw_kb" }),
    full: 900_000,
    args: ["--sandbox", "workspace-write"],
  },
  gemini: {
    read: () => tool("read_file", { file_path: LOCK }),
    write: () => tool("write_file", { file_path: IDEA[0], content: IDEA[1] }),
    log: tool("mcp_nw-kb_log", ENTRY),
    full: 600_000,
  },
  copilot: {
    read: (repo) => tool("view", { path: repo.path(LOCK) }),
    write: (repo) => tool("create", { path: repo.path(IDEA[0]), file_text: IDEA[1] }),
    log: tool("nw-kb-log", ENTRY),
    full: 85_000,
  },
  opencode: {
    read: (repo) => tool("read", { filePath: repo.path(LOCK) }),
    write: (repo) => tool("write", { filePath: repo.path(IDEA[0]), content: IDEA[1] }),
    log: tool("nw-kb_log", ENTRY),
    full: 99_000,
  },
};

/** `opencode run` exits when the agent stops, unless the session lives in a server, as it does under the terminal UI. */
async function serve(agent) {
  const address = "http://127.0.0.1:4096";
  void agent.run("opencode", "serve", "--port", "4096");
  const ask = `fetch("${address}/global/health", { signal: AbortSignal.timeout(3000) })`;
  await until(async () => (await agent.run("node", "-e", ask)).code === 0);
  return ["--attach", address];
}

describeWithClient(
  "what reaches the model",
  () => {
    test.each(Object.keys(CLIENTS))("through the real %s", async (name) => {
      const { read, write, log, full, args = [] } = CLIENTS[name];
      const repo = signIn();
      repo.kb("init", "--client", "codex,gemini,copilot,opencode");
      repo.kb("new", "chunk", "Reset by mail", "arc=arc-login");
      repo.commit("Wire");
      const ada = repo.worktree("ada");
      const agent = (await sandbox(repo)).agentOf(name, repo);
      // A client may summarise while the agent works on, so the agent works until the digest is back.
      const workOn = ({ text }) => {
        if (isBriefedAgain(text)) return read(repo);
        if (agent.requests.length < 40) agent.scriptNext(workOn);
        return bash(`sleep 0.2; echo ${agent.requests.length}`);
      };
      agent.script(
        read(repo),
        write(repo),
        bash("git commit -qam Skip --no-verify"),
        bash("git add -A && git commit -qm Broken"),
        bash("rm vault/Idea.md; nw-kb review confirm"),
        () => (ada.kb("send", "main", "Mind the lock."), log),
        bash(`nw-kb log "Written in the shell." && ${HAND_OFF}`),
        bash("nw-kb lease hold staging"),
        "That is enough.",
        bash("true", { tokens: full }),
        workOn,
      );
      await agent.kb("watch", "resume");
      const ran = await agent.headless("Go", ...args, ...(name === "opencode" ? await serve(agent) : []));
      expect(ran).toMatchObject({ code: 0 });
      const heard = () => agent.requests.slice(1).map(({ latest }) => latest);
      // The new context has not heard the invariant.
      await until(
        () =>
          heard()
            .slice(10)
            .some((latest) => latest.includes(INVARIANT)),
        () =>
          heard()
            .slice(0, 13)
            .map((latest) => latest.slice(-400))
            .join("\n-----\n"),
      );

      const [{ text: start, body }] = agent.requests;
      const [file, note, skip, commit, confirm, mail, , lease, held] = heard();
      expect.soft(start.match(/nw-kb digest for main/g)).toHaveLength(1);
      expect.soft(start.match(/The whole system is yours/g)).toHaveLength(1);
      expect.soft(JSON.stringify(body)).toContain("nw-kb-audit");
      expect.soft(start).not.toContain(INVARIANT);
      expect.soft(file.split(INVARIANT)).toHaveLength(2);
      expect.soft(note).toMatch(/vault\/Idea\.md:1 .*no-such-note.*link-broken/);
      expect.soft(skip).toContain("would skip the commit gate");
      expect.soft(commit).toMatch(name === "codex" ? /Read-only file system/ : /nw-kb refused the commit/);
      expect.soft(repo.git("log", "-1", "--format=%s")).toBe("Wire");
      expect.soft(confirm).toContain(clientNamed(name).shellVariable);
      expect.soft(mail).toContain("Mind the lock.");
      expect
        .soft(repo.run("sh", ["-c", "cat vault/journal/*"]).stdout)
        .toMatch(/through MCP[^]*in the shell/);
      if (name === "codex") expect.soft(lease).toMatch(/read-only here.*--add-dir/);
      expect.soft(held).toMatch(/work is left[^]*chunk-reset-by-mail/);
      expect.soft(agent.requests.findIndex(({ text }) => isBriefedAgain(text))).toBeGreaterThan(9);
    });
  },
  Object.keys(CLIENTS),
);
