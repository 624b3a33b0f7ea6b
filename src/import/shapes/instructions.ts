import { slugOf } from "../../operations/destination.ts";
import { CONTRACT_BLOCK } from "../../notes/sections.ts";
import { type Document, type DocumentSection, holds, outermost, plain } from "../document.ts";
import { type NoteDraft, originMaker, splitInto, wholeOf } from "../draft.ts";

export const memoryFolderOf = (source: string): string | undefined =>
  /^(?:.*\/)?\.?(?:agent-)?memor(?:y|ies|y-bank)(?=\/)/i.exec(source)?.[0];

/** A folder's own instructions, such as `src/store/AGENTS.md`. Agents are given them only when they work there. */
export const isFolderGuide = (source: string): boolean =>
  /^(?:[^./][^/]*\/)+(?:CLAUDE|AGENTS?|GEMINI)\.md$/.test(source) && memoryFolderOf(source) === undefined;

/** A file that agents are given as their instructions, or one of a memory folder. */
export const isInstructions = (source: string): boolean =>
  /(?:^|\/)(?:(?:CLAUDE|AGENTS?|GEMINI|MEMORY)(?:\.local)?|copilot-instructions)\.md$/.test(source) ||
  memoryFolderOf(source) !== undefined;

/** The sections that a document falls into: those under its title, if it has one. */
function chaptersOf(sections: readonly DocumentSection[]): DocumentSection[] {
  const [first, ...rest] = sections;
  return outermost(first && rest.every(({ level }) => level > first.level) ? rest : sections);
}

/** One note for each chapter, so that a search finds the one that is needed. The rest lists them. */
export function instructions(document: Document, isChosen = false): NoteDraft[] | undefined {
  if (!isChosen && !isInstructions(document.source)) return undefined;
  const { name } = wholeOf(document);
  // nw-kb's own block must stay at start-up, so it is no chapter, and no part of the one above it.
  const found = CONTRACT_BLOCK.exec(document.text);
  const block = { start: found?.index ?? 0, end: found ? found.index + found[0].length : 0 };
  const sections = document.sections
    .filter(({ start }) => !holds(block, start))
    .map((section) =>
      found && holds(section, block.start) && section.end <= block.end
        ? { ...section, end: block.start }
        : section,
    );
  const all = chaptersOf(sections);
  const chapters = all.length > 1 ? all : [];
  const makeOrigin = originMaker(document);
  return splitInto(
    document,
    chapters,
    { shape: "chapters", why: "agents load it at the start" },
    (section) => {
      const title = plain(section.title).replace(/^\d+(?:\.\d+)*[.):]?\s+/, "");
      return { origin: makeOrigin(title), name: slugOf(title), folder: `imported/${name}` };
    },
  );
}
