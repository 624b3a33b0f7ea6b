import { addTo } from "../notes/group.ts";
import { derived } from "../notes/remember.ts";
import { ledgersOwning } from "../scripture/ledgers.ts";
import { count, some } from "../scripture/phrases.ts";
import { lineOf } from "../scripture/properties.ts";
import type { TypedNote } from "../scripture/scripture.ts";
import { ledgersLeftBehind, WHOLE_FILE } from "../scripture/staleness.ts";
import { substanceOf } from "../scripture/wording.ts";
import { ledger as exampleLedger } from "./examples.ts";
import { earlier, isTouched } from "./judging/identity.ts";
import type { Change, Rule } from "./rule.ts";

function isEdited(change: Change, ledger: TypedNote): boolean {
  const old = earlier(change, ledger);
  if (!change.before || !old) return true;
  return (
    isTouched(change, old) &&
    substanceOf(change.before.text(old.path)) !== substanceOf(change.after.text(ledger.path))
  );
}

export const ledgerStale: Rule = {
  name: "ledger-stale",
  level: "warn",
  summary:
    "Code changed, and its ledger did not. Comments and layout do not count. Edit the ledger or, if it still holds, add [the trailer `Ledger-checked: ID`](vault.md#ledgers) to that commit or a later one.",
  example: {
    before: { "ledger-auth.md": exampleLedger("src/auth/**"), "src/auth/lock.ts": "const tries = 5;\n" },
    wrong: { "src/auth/lock.ts": "const tries = 3;\n" },
    right: {
      "src/auth/lock.ts": "const tries = 3;\n",
      "ledger-auth.md": exampleLedger("src/auth/**", "- Three failures lock an account.\n"),
    },
  },
  async *change(change) {
    const { after, mode, drifts, code } = change;
    const isUpdated = derived((ledger: TypedNote) => mode !== "replay" && isEdited(change, ledger));
    // In a replay, a commit in between may have checked the ledger, so only `drifts` counts.
    const paths = new Set(
      [...(mode === "replay" ? [] : change.touched)].filter(
        (path) => !ledgersOwning(after, path).every(isUpdated),
      ),
    );
    const edits = paths.size > 0 ? await code?.edits(after, (path) => paths.has(path)) : undefined;
    const pending = new Map<TypedNote, string[]>();
    for (const path of paths) {
      const edit = edits ? edits.get(path) : WHOLE_FILE;
      for (const [ledger, told] of edit ? ledgersLeftBehind(after, path, edit, isUpdated) : [])
        addTo(pending, ledger, told);
    }
    for (const ledger of after.ofType("ledger")) {
      const drift = drifts?.[ledger.path];
      const changes = [...new Set([...(pending.get(ledger) ?? []), ...(drift?.changes ?? [])])];
      if (changes.length === 0 || isUpdated(ledger)) continue;
      const message = `Its code changed without it${drift ? ` in ${count(drift.commits, "commit")}` : ""}: ${some(changes)}. Bring it up to date, or, if it still holds, add the commit trailer "Ledger-checked: ${ledger.id}".`;
      yield { path: ledger.path, line: lineOf(ledger, "code"), message, key: "" };
    }
  },
};
