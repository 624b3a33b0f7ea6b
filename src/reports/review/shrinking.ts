// Edits that the gate allows, since they take judgment, and that leave less to be done or audited.
import { bodyOf } from "../../notes/sections.ts";
import { later } from "../../rules/judging/identity.ts";
import { textLosses } from "../../rules/record-rewritten.ts";
import { ledgersOwning, requiresAudit } from "../../scripture/ledgers.ts";
import { count, some } from "../../scripture/phrases.ts";
import { coveredFiles } from "../../scripture/proof.ts";
import { isFinished, unfinished, valuesOf } from "../../scripture/properties.ts";
import { referrers, related } from "../../scripture/relations.ts";
import { goalOf, hasStarted } from "../../scripture/roadmap.ts";
import type { Scripture, TypedNote } from "../../scripture/scripture.ts";
import { withStanding } from "../../scripture/standing.ts";
import { edit, textEdits } from "./edits.ts";
import type { FullChange } from "./flags.ts";
import type { Edit } from "./model.ts";

export interface Shrinkage {
  readonly details?: readonly string[];
  readonly edits: readonly Edit[];
}

const STRUCK = /(?<!~)~~(?!~)[^]+?(?<!~)~~(?!~)|<(del|s|strike)>[^]*?<\/\1>/gi;

/** What a text no longer asks for. Words that are struck through count as gone. */
async function lostText(
  change: FullChange,
  what: string,
  old: string,
  current: string,
): Promise<Shrinkage[]> {
  const [was = "", is = ""] = [old, current].map((text) => text.replace(STRUCK, "\n"));
  return (await textLosses(change, was, is, true)).length > 0 ? [{ edits: textEdits(what, was, is) }] : [];
}

/** The unfinished notes that a relation no longer points to, though they are still there. */
function lostTargets(change: FullChange, old: TypedNote, note: TypedNote, key: string): Shrinkage[] {
  const [had, has] = [related(change.before, old, key), related(change.after, note, key)];
  const lost = had
    .flatMap((one) => later(change, one) ?? [])
    .filter((one) => !has.includes(one) && !isFinished(one));
  const ids = (notes: readonly TypedNote[]): string => notes.map(({ id }) => id).join(", ");
  return lost.length > 0 ? [{ edits: edit(key, ids(had), ids(has)) }] : [];
}

export const openArcsOn = (scripture: Scripture, ledger: TypedNote): TypedNote[] =>
  unfinished(referrers(scripture, ledger, "arc", "ledgers"));

/** The files that a ledger's `code` gave up. Handing them to a ledger that is held to as much loses nothing. */
function lostCode({ before, after }: FullChange, old: TypedNote, ledger: TypedNote): Shrinkage[] {
  const edits = edit("code", valuesOf(old, "code").join(", "), valuesOf(ledger, "code").join(", "));
  if (edits.length === 0) return [];
  const isHeir = (other: TypedNote): boolean =>
    !requiresAudit(old) ||
    (requiresAudit(other) &&
      openArcsOn(after, ledger).every((arc) => openArcsOn(after, other).includes(arc)));
  const lost = coveredFiles({ ...before, tree: after.tree }, old).filter(
    (path) => !ledgersOwning(after, path).some((owner) => owner === ledger || isHeir(owner)),
  );
  return lost.length > 0
    ? [{ details: [`It gave up ${count(lost.length, "file")}: ${some(lost)}.`], edits }]
    : [];
}

/** How an edit of a note shrinks the work. What moves a started arc's goalposts is told elsewhere. */
export async function shrinkagesOf(
  change: FullChange,
  old: TypedNote,
  note: TypedNote,
): Promise<Shrinkage[]> {
  const { before, after } = change;
  switch (note.type) {
    case "arc":
      return [
        ...(await lostText(change, "goal", goalOf(before, old), goalOf(after, note))),
        ...lostTargets(change, old, note, "after"),
        ...(hasStarted(old) ? [] : lostTargets(change, old, note, "ledgers")),
      ];
    case "criterion":
      return related(before, old, "arc").some(hasStarted)
        ? lostText(change, "text", bodyOf(before.text(old.path)), bodyOf(after.text(note.path)))
        : [];
    case "ledger": {
      const isEased = requiresAudit(old) && !requiresAudit(note) && !openArcsOn(before, old).some(hasStarted);
      return [
        ...lostCode(change, old, note),
        ...(isEased ? [{ edits: edit("audit", "required", "optional") }] : []),
      ];
    }
    case "question":
      return withStanding(after, "open", "unconfirmed")(note) ? lostTargets(change, old, note, "blocks") : [];
    default:
      return [];
  }
}
