import { groupBy } from "../notes/group.ts";
import type { TrustIn } from "../reports/trust.ts";
import { citationsOf, describesThePresent } from "../scripture/citations.ts";
import { type BareScripture, ignoringCode } from "../scripture/scripture.ts";
import type { Workspace } from "./workspace.ts";

/** How far these notes can be trusted. Git is asked only if one is a ledger, or cites code. */
export async function trustIn(
  workspace: Workspace,
  read: BareScripture,
  paths: readonly string[],
): Promise<TrustIn> {
  const scripture = ignoringCode(read);
  const citing = [...new Set(paths)]
    .flatMap((path) => scripture.noteAt(path) ?? [])
    .filter((note) => citationsOf(scripture, note).length > 0 && describesThePresent(scripture, note));
  const hasLedger = paths.some((path) => scripture.typedAt(path)?.type === "ledger");
  const [drifts, found] = await Promise.all([
    hasLedger ? workspace.drifts?.() : undefined,
    citing.length > 0
      ? workspace.code?.().then((code) => code?.falseCitations(scripture, citing, "ever"))
      : [],
  ]);
  const byNote = groupBy(found ?? [], ({ path }) => path);
  return (path) => ({ stale: drifts?.[path], falseCitations: byNote.get(path) });
}
