import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { describeWith, runs } from "../support/prerequisite.ts";
import { BIN } from "../support/project.ts";
import { signIn } from "../support/sign-in.ts";

test("bash completes commands, options, ids and values, and takes a file's name as text", () => {
  const repo = signIn({
    "vault/odd $(touch ran).md": "",
    "vault/bet-size.md": "---\ntype: prediction\n---\n",
    "vault/chunk-form.md": "---\ntype: chunk\n---\n",
  });
  const script = `nw-kb() { node "${BIN}" "$@"; }; eval "$(nw-kb completion bash)"; COMP_WORDBREAKS='= '
    COMP_LINE=$1 COMP_POINT=\${#1} _nw_kb; printf '%s|' "\${COMPREPLY[@]}"`;
  const offered = (line) => repo.run("bash", ["-c", script, "-", `nw-kb ${line}`]).stdout;
  expect(offered("veri")).toBe("verify |");
  expect(offered("check --format g")).toBe("github |");
  expect(offered("verify --check ")).toBe("exit-lockout |arc-login |");
  expect(offered("set arc-login sta")).toBe("status=|");
  expect(offered("set arc-login status=d")).toBe("done |dropped |");
  expect(offered('new chunk "Two words" arc=')).toBe("arc-login |");
  expect(offered("show odd")).toBe("odd\\ \\$\\(touch\\ ran\\) |");
  expect(offered("show odd\\ ")).toBe(offered("show odd"));
  expect(offered("review accept ")).toBe("dec-store |");
  expect(offered("review confirm dec")).toBe("dec-store |");
  expect(offered("review settle ")).toBe("bet-size |");
  expect(offered("review settle bet-size r")).toBe("right |");
  expect(offered("done ")).toBe("chunk-form |");
  expect(offered("watch status ")).not.toContain("arc-login");
  expect(offered("show --vault vault/arcs ")).toBe("arc-login |");
  expect(repo.has("ran")).toBe(false);
});

const SHELLS = {
  zsh: { start: "zsh -f", load: 'eval "$(nw-kb completion zsh)"' },
  fish: { start: "fish --no-config", load: "nw-kb completion fish | source" },
};

for (const [shell, { start, load }] of Object.entries(SHELLS)) {
  describeWith({ [shell]: runs(shell, "--version"), tmux: runs("tmux", "-V") }, shell, () => {
    test("Tab completes commands, values, odd names and files", async () => {
      const repo = signIn({ "vault/odd $(touch ran).md": "", "arc-unrelated.txt": "" });
      const env = { PATH: `${repo.path(".git/nw-kb-bin")}:${process.env.PATH}`, LANG: "C.UTF-8" };
      const tmux = (...args) =>
        repo.run("tmux", ["-f", "/dev/null", "-S", join(repo.home, "t"), ...args], { env }).stdout;
      const screen = () => expect.poll(() => tmux("capture-pane", "-p"), { timeout: 30_000 });
      onTestFinished(() => void tmux("kill-server"));
      tmux("new-session", "-d", "-x", "200", start);
      tmux("send-keys", `${load}; echo loaded | tr a-z A-Z`, "Enter");
      await screen().toContain("LOADED");
      for (const [typed, completed] of [
        ["veri", "verify"],
        ["check --form", "check --format"],
        ["status arc-", "status arc-login"],
        ["set arc-login sta\tdr", "set arc-login status=dropped"],
        ["show odd\\ ", "show odd\\ \\$\\(touch\\ ran\\)"],
        ["import arc-", "import arc-unrelated.txt"],
      ]) {
        tmux("send-keys", "C-u", `nw-kb ${typed}`, "Tab");
        await screen().toContain(`nw-kb ${completed}`);
      }
      expect(repo.has("ran")).toBe(false);
    });
  });
}
