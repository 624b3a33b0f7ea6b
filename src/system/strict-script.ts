import { spawnSync } from "node:child_process";

/** The descriptor on which a strict script tells the exit code of a pipeline's failed stage. */
export const STAGE_DESCRIPTOR = 3;

/**
 * `pipefail` would fail `yes | head -1`, and change what `if` and `&&` do after it. So a trap looks at the stages
 * of each pipeline that succeeded, and lets a SIGPIPE (141) pass. A subshell exits with the stage's code, as under
 * `pipefail`, and the script itself reports it.
 */
const PRELUDE = `exec 19>&${STAGE_DESCRIPTOR} ${STAGE_DESCRIPTOR}>&-
nw_kb_level=0
nw_kb_stages() {
  if [ "$BASH_SUBSHELL" != "$nw_kb_level" ]; then nw_kb_level=$BASH_SUBSHELL; eval "$nw_kb_at_exit"; fi
  [ "$1" = 0 ] && [ "\${!#}" = 0 ] || return 0
  local code
  for code; do
    case $code in 0 | 141) continue ;; esac
    [ "$BASH_SUBSHELL" = 0 ] || exit "$code"
    echo "$code" >&19
  done
}
nw_kb_look='nw_kb_stages $? "\${PIPESTATUS[@]}"'
nw_kb_at_exit='trap "$nw_kb_look" EXIT'
nw_kb_line() { [ "$1" = 0 ] || exit "$1"; }
eval "$nw_kb_at_exit"; trap "$nw_kb_look" DEBUG; set -T
`;

/** Bash itself says whether lines are whole commands, so that loops, quotes and here-documents stay in one piece. */
const isWhole = (lines: string): boolean => spawnSync("bash", ["-n", "-c", `{ :\n${lines}\n}`]).status === 0;

/** Whether a command acts on an exit code. Printing one is not acting on it. */
const readsExitCode = (command: string): boolean =>
  /\$\{?(\?|PIPESTATUS)/.test(command.replace(/\b(echo|printf)\b[^;&|\n]*/g, ""));

function commandsOf(script: string): string[] {
  const commands: string[] = [];
  let open: string[] = [];
  script.split(/\r?\n/).forEach((line, at, lines) => {
    open.push(line);
    const next = lines[at + 1];
    if (next !== undefined && (readsExitCode(next.split(";")[0] ?? "") || !isWhole(open.join("\n")))) return;
    commands.push(open.join("\n"));
    open = [];
  });
  return commands.filter((command) => !/^\s*(#.*)?$/.test(command));
}

/**
 * A bash script that fails when any line or any stage of a pipeline does. `set -e` alone would pass over a line
 * such as `a && b`. A command whose exit code the script goes on to test may fail.
 */
export const strictScript = (script: string): string =>
  PRELUDE +
  commandsOf(script)
    .map((command) => `set ${readsExitCode(command) ? "+" : "-"}e\n${command}\nnw_kb_line $?\n`)
    .join("");
