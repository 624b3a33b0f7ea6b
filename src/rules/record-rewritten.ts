import { statedTitle } from "../notes/note.ts";
import { CONFIRMATION, RELAYED_BY } from "../scripture/authority.ts";
import { brief, shellWord } from "../scripture/phrases.ts";
import { keysOf, lineOf, statusOf, valueOf, withStatus } from "../scripture/properties.ts";
import type { Loss } from "../scripture/rewriting.ts";
import type { TypedNote } from "../scripture/scripture.ts";
import { decision } from "./examples.ts";
import { typedOnlyIn } from "./judging/difference.ts";
import { isGarbled, isTouched, later, pathAfter } from "./judging/identity.ts";
import type { Change, Complaint, Rule } from "./rule.ts";

export const isRecord = (note: TypedNote): boolean =>
  note.schema["append-only"] ?? (note.type === "decision" && withStatus("accepted", "superseded")(note));

function wayForward({ type, id }: TypedNote): string {
  if (type === "decision")
    return `Restore it, and supersede it: nw-kb new decision TITLE supersedes=${shellWord(id)}`;
  if (type === "audit") return "Restore it, and file a new round: nw-kb new audit TITLE scope=LEDGER";
  if (type === "finding")
    return `Restore it, then add to it, or withdraw it: nw-kb set ${shellWord(id)} status=withdrawn reason=TEXT`;
  return "Restore it, and add a correction below.";
}

/** Loaded late, since few commits edit a record. */
export async function textLosses(
  { parser }: Change,
  old: string,
  current: string,
  mayGrow = false,
): Promise<Loss[]> {
  if (old === current) return [];
  const { lossesIn } = await import("../scripture/rewriting.ts");
  const parse = parser ?? (await import("../notes/remark.ts")).remarkParser;
  return lossesIn(old, current, parse, mayGrow);
}

/** What a record's body has lost. Undefined if the record is gone. */
export async function lossesOf(change: Change, old: TypedNote): Promise<Loss[] | undefined> {
  const current = later(change, old);
  if (!current || !change.before) return undefined;
  if (!isTouched(change, old)) return [];
  const [was, is] = [change.before.text(old.path), change.after.text(current.path)];
  // Nearly every edit of a journal adds an entry, and needs no parser.
  if (old.type === "journal" && is.startsWith(was) && !/<!--|%%/.test(was)) return [];
  return textLosses(change, was, is, old.type !== "decision" && old.type !== "audit");
}

function told(old: TypedNote, { kind, said }: Loss): string {
  const shown = `${old.id} is on record, so the review will show`;
  if (kind === "code") return `${shown} that this code block changed.`;
  if (kind === "redacted") return `${shown} that words were redacted here.`;
  return `${old.id} is on record, and it no longer says "${brief(said, 80)}" in just those words. A whole new paragraph or item may be added. ${wayForward(old)}`;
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
}

async function* rewrites(change: Change): AsyncIterable<Complaint> {
  const { before, after } = change;
  if (!before || before === after) return;
  for (const old of typedOnlyIn(before, after)) {
    // Git keeps what a journal said, and the review flags a loss.
    if (old.type === "journal") continue;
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
    const title = old.type === "decision" && statedTitle(old.note);
    if (title && (await textLosses(change, title, current.title)).some(({ kind }) => kind === "text"))
      yield complaint("title", `its title changed from "${old.title}"`, lineOf(current, "title"));
    for (const loss of (await lossesOf(change, old)) ?? []) {
      const { kind, line } = loss;
      yield { path: current.path, line, message: told(old, loss), key: kind, mild: kind !== "text" };
    }
  }
}

export const recordRewritten: Rule = {
  name: "record-rewritten",
  level: "error",
  summary:
    "A record is deleted, or its text is changed. Records are accepted decisions, audits, findings and the notes of any `append-only` type. An audit also keeps its verdict and its proof, and an accepted decision keeps its title and cannot go back to proposed. [Correcting a record](gate.md#correcting-a-record) lists the edits that are allowed.",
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
      for await (const found of span ? rewrites(span) : [])
        if (found.path === pathAfter(change, note.path)) yield found;
    }
  },
};
