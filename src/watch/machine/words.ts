/**
 * All that is ever typed into a pane. The mark tells hooks that it is not the user, and no line has a digit,
 * which would choose in a dialog that opened at that very moment.
 */
export const LINES = {
  compact: "/compact",
  start: "[nw-kb] The night watch is on. Work from the digest.",
  wake: "[nw-kb] Compacted. Go on from the digest and your handoff.",
  work: "[nw-kb] Work is ready. See nw-kb status, and go on.",
  mail: "[nw-kb] A message or an answer has come for you.",
  retry: "[nw-kb] Your turn was cut short. Go on where you were.",
  overdue: "[nw-kb] Commit, run nw-kb handoff, then nw-kb compact, and stop.",
  stop: "[nw-kb] The watch is ending. Commit, run nw-kb handoff, and stop.",
} as const;

export type Line = keyof typeof LINES;

const HAND_OFF = "run `nw-kb handoff --now TEXT --next TEXT`";

const COMPACT =
  `commit your work, ${HAND_OFF}, run \`nw-kb compact\`, and end your turn. ` +
  "You will be woken with the digest and your handoff.";

export const waterlineText = (percent: number, again: boolean): string =>
  `Night watch: the context is ${percent}% full, ${again ? "far past" : "past"} this project's waterline. ` +
  `${again ? "Now" : "At the next good moment"}: ${COMPACT}`;

export const reminderText = (summary: string, questionTool?: string): string => `Night watch: work is left.
${summary}

The architect's reasons to stop are only these:
- A decision is the architect's. File it with \`nw-kb new question "TITLE" blocks=CHUNK\`.${questionTool ? ` If no other work is ready, also ask it with ${questionTool}, which reaches their phone.` : ""}
- The user's question is answered.
- You must wait for something that no command can await.
If one holds, say which and stop. Otherwise go on.`;

export const AWAIT_TEXT =
  "Night watch: no chunk is ready, but some wait for other agents. " +
  "`nw-kb next --wait --claim` returns when one is yours.";

export const STOP_TEXT = `Night watch: the architect is ending this run. Commit your work, ${HAND_OFF}, and end your turn.`;

export const OVERDUE_TEXT = `Night watch: the compaction is overdue. Now: ${COMPACT}`;

export const NO_COMMIT_TITLE = "compacted twice with no new commit outside the vault";

export const HALT_TEXT =
  `Night watch: you have ${NO_COMMIT_TITLE}, so the architect has been asked how to go on. ` +
  `Say what holds you up (${HAND_OFF}), and end your turn. The answer will wake you.`;

export const diedText = (reason: string): string =>
  `Night watch: the last run died, and this is a restart. ${reason} ` +
  "Its handoff may be older than its work: `git status` and `git log` show what it left.";
