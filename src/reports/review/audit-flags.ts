// Ways to get past an audit, or past its findings, without the work that they ask for.
import { becomes, earlier } from "../../rules/judging/identity.ts";
import { ARCHITECT } from "../../scripture/authority.ts";
import { isSerious, requiresAudit } from "../../scripture/ledgers.ts";
import { someIds } from "../../scripture/phrases.ts";
import { hasCurrentProof, proofOf } from "../../scripture/proof.ts";
import { names, valueOf, valuesOf } from "../../scripture/properties.ts";
import { related } from "../../scripture/relations.ts";
import { chunksOf } from "../../scripture/roadmap.ts";
import { buildScripture, type Scripture, type CodeTree, type TypedNote } from "../../scripture/scripture.ts";
import type { UnattributedFlag, FullChange } from "./flags.ts";
import { raise } from "./refs.ts";
import { openArcsOn } from "./shrinking.ts";

/** The agents who own the work on a ledger's code: its open arcs, and their chunks. */
function authorsOf(scripture: Scripture, ledger: TypedNote): string[] {
  const arcs = openArcsOn(scripture, ledger);
  return [...arcs, ...arcs.flatMap((arc) => chunksOf(scripture, arc))].flatMap((work) =>
    valuesOf(work, "owner"),
  );
}

/** Why a clean audit that a ledger requires had no separate reviewer, if it had none. */
export function lackOfReviewer(scripture: Scripture, audit: TypedNote): string | undefined {
  const ledgers = related(scripture, audit, "scope").filter(requiresAudit);
  if (ledgers.length === 0 || valueOf(audit, "verdict") !== "clean") return undefined;
  const [reviewer, filer] = [valueOf(audit, "reviewer"), valueOf(audit, "agent")];
  if (names(audit, reviewer ? "reviewer" : "agent", ARCHITECT)) return undefined;
  const owners = ledgers.flatMap((ledger) => authorsOf(scripture, ledger));
  // Where the work has no owner, the agent who files the audit is taken to have done it.
  const authors = owners.length > 0 ? owners : filer ? [filer] : [];
  const isAuthor = (key: string): boolean => authors.some((author) => names(audit, key, author));
  if (reviewer)
    return isAuthor("reviewer") || /^(me|myself|self\b.*|none|n\/a)$/i.test(reviewer)
      ? `Its reviewer is the code's own author (${reviewer}).`
      : undefined;
  return filer && !isAuthor("agent")
    ? undefined
    : "It names no `reviewer`, so the code's own author judged it.";
}

/** Whether some word of a `regression` is a file of the repository, or the end of one's path. */
function namesFile(tree: CodeTree, regression: string): boolean {
  const words = [regression, ...regression.split(/[\s:#,;()[\]|`"']+/)].map((word) =>
    word.replace(/^\.*\/|\.$/g, ""),
  );
  return words.some(
    (word) => word && (tree.blob(word) ?? tree.paths().some((path) => path.endsWith(`/${word}`))),
  );
}

/** The code just before a finding was first committed. */
export type ReadCodeBefore = (finding: TypedNote) => Promise<CodeTree | undefined>;

async function isCodeUnchanged(
  change: FullChange,
  finding: TypedNote,
  codeBefore: ReadCodeBefore,
): Promise<boolean> {
  const { before, after } = change;
  const old = earlier(change, finding);
  // A finding that arrives fixed may tell of an earlier fix, unless its audit saw this very code.
  if (!old && !related(after, finding, "audit").some((audit) => hasCurrentProof(after, audit))) return false;
  const tree = old ? await codeBefore(old) : before.tree;
  if (!tree) return false;
  const then = buildScripture({ ...after, tree });
  return related(after, finding, "ledger").every(
    (ledger) => proofOf(then, ledger) === proofOf(after, ledger),
  );
}

/** The P0 and P1 findings that a change calls fixed, with nothing to show for it. */
export async function unfoundedFixes(
  change: FullChange,
  codeBefore: ReadCodeBefore,
): Promise<UnattributedFlag[]> {
  const { after } = change;
  const flags: UnattributedFlag[] = [];
  for (const finding of after
    .ofType("finding")
    .filter((one) => becomes(change, one, "fixed") && isSerious(one))) {
    const fixed = `${valueOf(finding, "severity") ?? ""}, set to fixed`;
    const ledgers = someIds(related(after, finding, "ledger"));
    const details = valuesOf(finding, "regression")
      .filter((regression) => after.tree && !namesFile(after.tree, regression))
      .map((regression) => `${fixed}, but its \`regression\` names no file: ${regression}`);
    if (ledgers && (await isCodeUnchanged(change, finding, codeBefore)))
      details.unshift(`${fixed}, but the code of ${ledgers} has not changed since it was found.`);
    if (details.length > 0) flags.push(raise("finding", finding, { details }));
  }
  return flags;
}
