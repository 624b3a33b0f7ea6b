import { statedTitle } from "../notes/note.ts";
import { bodyOf } from "../notes/sections.ts";
import { CONFIRMATION, RELAYED_BY } from "../scripture/authority.ts";
import { brief } from "../scripture/phrases.ts";
import { keysOf, lineOf, statusOf, valueOf, withStatus } from "../scripture/properties.ts";
import type { TypedNote } from "../scripture/scripture.ts";
import { firstLoss } from "../scripture/wording.ts";
import { decision } from "./examples.ts";
import { typedOnlyIn } from "./judging/difference.ts";
import { isGarbled, isTouched, later, pathAfter } from "./judging/identity.ts";
import type { Change, Complaint, Rule } from "./rule.ts";

export const isRecord = (note: TypedNote): boolean =>
  note.schema["append-only"] ?? (note.type === "decision" && withStatus("accepted", "superseded")(note));

function wayForward({ type, id }: TypedNote): string {
  if (type === "decision") return `Restore it, and supersede it: nw-kb new decision TITLE supersedes=${id}`;
  if (type === "audit") return "Restore it, and file a new round: nw-kb new audit TITLE scope=LEDGER";
  if (type === "finding")
    return `Restore it, then add to it, or withdraw it: nw-kb set ${id} status=withdrawn reason=TEXT`;
  return "Restore it, and add a correction below.";
}

/** Each rewritten property, with what became of it. */
function* rewrittenProperties(old: TypedNote, current: TypedNote): Iterable<[string, string]> {
  if (old.type === "audit") {
    for (const key of ["verdict", "proof"])
      if (valueOf(old, key) !== valueOf(current, key)) yield [key, `its ${key} changed`];
  }
  if (old.type !== "decision") return;
  // An acceptance that an agent only passed on may be taken back.
  const wasRelayed = valueOf(old, RELAYED_BY) !== undefined && valueOf(old, CONFIRMATION) === undefined;
  if (statusOf(current) === "proposed" && !wasRelayed) yield ["status", "it was set back to proposed"];
  if (firstLoss(statedTitle(old.note) ?? "", current.title))
    yield ["title", `its title changed from "${old.title}"`];
}

function* rewrites(change: Change): Iterable<Complaint> {
  const { before, after } = change;
  if (!before || before === after) return;
  for (const old of typedOnlyIn(before, after)) {
    const current = later(change, old);
    if ((current && !isTouched(change, old)) || !isRecord(old) || isGarbled(change, old)) continue;
    const complaint = (key: string, what: string, line = 1) => {
      const message = `${old.id} is on record, and ${what}. ${wayForward(old)}`;
      return { path: pathAfter(change, old.path), line, message, key };
    };
    if (!current) {
      yield complaint("gone", `it was deleted, or is no longer of type ${old.type}`);
      continue;
    }
    for (const [key, what] of rewrittenProperties(old, current))
      yield complaint(key, what, lineOf(current, key));
    const text = before.text(old.path);
    const lost = firstLoss(bodyOf(text), bodyOf(after.text(current.path)));
    if (lost === undefined) continue;
    const line = text.slice(0, Math.max(0, text.lastIndexOf(lost))).split("\n").length;
    yield complaint("body", `it no longer says "${brief(lost, 80)}"`, line);
  }
}

export const recordRewritten: Rule = {
  name: "record-rewritten",
  level: "error",
  summary:
    "An accepted decision, an audit, a finding, a journal or a note of another `append-only` type is deleted, or its body loses or changes words. So too an audit's verdict and proof, and an accepted decision's title or its return to proposed. Records may be renamed and rewrapped, and may grow by whole sentences or at a sentence's end; their links may be retargeted or unlinked.",
  example: {
    before: { "dec-store.md": decision(["status: accepted"], "Sessions live in Redis.\n") },
    wrong: { "dec-store.md": decision(["status: accepted"], "Sessions live in Postgres.\n") },
    right: {
      "dec-store-in-postgres.md": decision(['supersedes: "[[dec-store]]"'], "Sessions live in Postgres.\n"),
    },
  },
  change: rewrites,
  // An accepted decision may be rejected, but not then rewritten as if it had never been on record.
  async *past(change, history) {
    for (const note of change.before.ofType("decision")) {
      if (!isTouched(change, note) || isRecord(note) || statusOf(note) === "proposed") continue;
      const span = await history.fromBefore(change, note, `${keysOf(note, "status")[0] ?? "status"}:`);
      if (span) yield* [...rewrites(span)].filter(({ path }) => path === pathAfter(change, note.path));
    }
  },
};
