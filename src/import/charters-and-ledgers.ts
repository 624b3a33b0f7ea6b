// Which drafts become charters and ledgers, by the plan, by what they were before, or by a guess.
import { originOf, propertyOf, textsOf } from "../notes/note.ts";
import { describesThePresent } from "../scripture/citations.ts";
import { globMatcher } from "../scripture/globs.ts";
import { splitList } from "../scripture/properties.ts";
import type { Scripture } from "../scripture/scripture.ts";
import { chartersAmong } from "./charters.ts";
import { choiceFinder, type Choices } from "./choices.ts";
import { isWhole, type NoteDraft } from "./draft.ts";
import { asLedger, ledgersByCitation, ledgersByFolder, ledgersByGuide, unownedFiles } from "./ledgers.ts";
import { isFolderGuide } from "./shapes/instructions.ts";
import type { ToolInput } from "./tools/tasks.ts";

type LedgerInput = Pick<ToolInput, "documentOf"> & { readonly scripture: Scripture };

/** Documents that cite much code, but describe no part of it: plans, reports and the front page of the project. */
const NO_REFERENCE =
  /^readme\.|(?:^|\/)contributing\.|(?:^|[/_ -])(?:plan|proposal|review|audit|research|report|summary|releas(?:es?|ing))\.\w+$/i;

const replacing = (drafts: readonly NoteDraft[], by: ReadonlyMap<string, NoteDraft>): NoteDraft[] =>
  drafts.map((draft) => by.get(draft.origin) ?? draft);

/** A document that was imported before stays what it is: only a new one is guessed to be a charter or a ledger. */
export function withChartersAndLedgers(
  given: readonly NoteDraft[],
  choices: Choices,
  { scripture }: LedgerInput,
): NoteDraft[] {
  const choiceOf = choiceFinder(choices);
  const notes = new Map(scripture.notes.map((note) => [originOf(note), note]));
  const isChosenCharter = (origin: string): boolean => Object.values(choices.charters).includes(origin);
  const isPlainDocument = (draft: NoteDraft): boolean =>
    isWhole(draft) && !draft.type && !draft.origin.startsWith(scripture.prefix || "\0");
  const forCharters = given.filter(
    (draft) =>
      isPlainDocument(draft) &&
      (isChosenCharter(draft.origin) ||
        /^(?:roadmap)?$/.test(choiceOf(draft.origin)?.word ?? draft.shape ?? "")),
  );
  const drafts = replacing(
    given,
    chartersAmong(scripture, forCharters, choices.charters, (origin) => !notes.has(origin)),
  ).map((draft) => {
    const [choice, note] = [choiceOf(draft.origin), notes.get(draft.origin)];
    if (choice?.word === "ledger" && choice.rest) return asLedger(draft, splitList(choice.rest));
    const wasLedger =
      note && scripture.typedAt(note.path)?.type === "ledger" && (choice?.word ?? "ledger") === "ledger";
    return wasLedger ? asLedger(draft, textsOf(propertyOf(note, "code"))) : draft;
  });
  const wanted = drafts.filter(
    ({ origin, type }) => choiceOf(origin)?.word === "ledger" && type !== "ledger",
  );
  const candidates = drafts.filter(
    (draft) =>
      isPlainDocument(draft) &&
      !draft.why &&
      !notes.has(draft.origin) &&
      describesThePresent(scripture, { ...draft.document.facts, path: draft.origin }) &&
      !NO_REFERENCE.test(draft.origin),
  );
  if (wanted.length + candidates.length === 0) return drafts;
  const guides = candidates.filter(({ origin }) => isFolderGuide(origin));
  const citing = candidates.filter(({ origin }) => !isFolderGuide(origin));
  const cited = replacing(
    drafts,
    ledgersByCitation(scripture, unownedFiles(scripture, drafts), citing, wanted),
  );
  return replacing(cited, ledgersByGuide(scripture, unownedFiles(scripture, cited), guides));
}

/** The ledgers of folders are made along with those of documents. Otherwise the plan only offers them. */
export function folderLedgers(
  drafts: readonly NoteDraft[],
  choices: Choices,
  { scripture, documentOf }: LedgerInput,
) {
  const [choiceOf, isExcluded] = [choiceFinder(choices), globMatcher(choices.exclude)];
  const known = new Set(scripture.notes.map(originOf));
  const isWanted = drafts.some(({ type, origin }) => type === "ledger" && !known.has(origin));
  const files = unownedFiles(scripture, drafts).filter((file) => !isExcluded(file));
  const all = ledgersByFolder(scripture, files, documentOf).filter(({ origin }) => !known.has(origin));
  return all.map((draft) => {
    const choice = choiceOf(draft.origin);
    const code = choice?.word === "ledger" && choice.rest ? splitList(choice.rest) : draft.properties?.code;
    return {
      draft: { ...draft, properties: { ...draft.properties, code } },
      isMade: isWanted || choice !== undefined,
    };
  });
}
