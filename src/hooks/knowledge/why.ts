import type { FileUse } from "../../clients/events.ts";
import { stampAt } from "../../crew/file-stamps.ts";
import { unlessFetching } from "../../git/git.ts";
import { trustIn } from "../../operations/trust.ts";
import { ledgerBrief, whyText } from "../../reports/why.ts";
import { CONFIG_FILE } from "../../scripture/config/config.ts";
import { basesOf, ledgersOwning } from "../../scripture/ledgers.ts";
import { brief } from "../../scripture/phrases.ts";
import { valueOf, valuesOf } from "../../scripture/properties.ts";
import { isOpenTo } from "../../scripture/roadmap.ts";
import { ignoringCode, type TypedNote } from "../../scripture/scripture.ts";
import { processStart } from "../../system/processes.ts";
import type { HookContext } from "./listener.ts";
import { ledgerKey, ownerKey, rememberOwners } from "./owners.ts";

const BUDGET = 2500;

const hasOwner = (ledger: TypedNote): boolean => valueOf(ledger, "owner") !== undefined;

function ownerNotice(ledger: TypedNote): string {
  const owners = valuesOf(ledger, "owner").map((owner) => brief(owner.replace(/^@|[[\]]/g, ""), 60));
  return `The file that you edited is in ${ledger.id}, which ${owners.join(" and ")} owns. To say what you changed: nw-kb send ${owners[0] ?? ""} "TEXT"\n\n`;
}

/** What governs a file, from those of its ledgers that this context has not been told of. */
export async function explain(
  { place, memory, room, workspace }: HookContext,
  use: FileUse,
): Promise<string> {
  const { path } = use;
  // Another listener may have read the notes at any time since the process began.
  const began = processStart();
  const opened = await workspace();
  const [scripture, index] = await Promise.all([
    opened.scripture({ typedOnly: true, noCode: true }).then(ignoringCode),
    opened.index(),
  ]);
  const all = scripture.ofType("ledger");
  // Any note may become a ledger, and an edit in place changes no stamp but the note's own.
  const { paths, stamps } = index.stamps();
  const root = `${place.vault}/`;
  const untold = ledgersOwning(scripture, path).filter((ledger) => memory.claim(ledgerKey(ledger.path)));
  for (const ledger of untold) memory.claim(`note ${ledger.path}`);
  rememberOwners(place, memory, use, {
    bases: all.flatMap((ledger) =>
      basesOf(ledger).map((base) => [ledger.path, base, hasOwner(ledger)] as const),
    ),
    at: began,
    root,
    paths: [CONFIG_FILE, ...paths],
    stamps: [stampAt(root + CONFIG_FILE, began), ...stamps],
  });
  const notice = (use.edited ? ledgersOwning(scripture, path).filter(hasOwner) : [])
    .filter((ledger) => memory.claim(ownerKey(ledger.path)) && !isOpenTo(ledger, place.agent))
    .map(ownerNotice)
    .join("");
  const heading = "From nw-kb, what governs this file:\n\n";
  const trust = await trustIn(
    opened,
    scripture,
    untold.map((ledger) => ledger.path),
  ).catch(unlessFetching);
  const ledgers = untold.map((ledger) => ledgerBrief(scripture, ledger, [path], trust?.(ledger.path) ?? {}));
  const text = whyText(
    { ledgers, citing: [], unowned: [] },
    Math.min(room - notice.length - heading.length, BUDGET),
  );
  return (notice + (text && heading + text)).trimEnd();
}
