import { groupBy } from "../notes/group.ts";
import { escapeRegExp } from "../notes/source.ts";
import type { CodeTree } from "../scripture/scripture.ts";
import type { FileVersion, SourceReader } from "./files.ts";
import { isTestOrExample, languageOf } from "./languages.ts";
import { type Source, wordPattern } from "./source.ts";
import { literalOf } from "./values.ts";

/** A question of today's code, which one file can answer with yes. */
export interface CodeQuestion {
  /**
   * mentions: outside comments and messages. quotes: as a string, or as the start of a path in one.
   * sets: to a literal. allows: to `value`, or to what only running tells.
   */
  readonly verb: "mentions" | "quotes" | "defines" | "sets" | "allows";
  readonly name: string;
  readonly value?: string;
  /** For "mentions": the type that it belongs to, which the file must mention too. */
  readonly owner?: string;
  /** Whether tests and examples count. Where they do not, one that defines the name still mentions it. */
  readonly inTests: boolean;
}

/** Earlier answers. A file is named by its content and path, so they stay true whatever changes. */
export interface Answers {
  /** By question, a file that answered yes. */
  readonly found: Record<string, FileVersion>;
  /** Questions to which all of `searched` answered no. */
  readonly unanswered: readonly string[];
  readonly searched: readonly string[];
}

export const NO_ANSWERS: Answers = { found: {}, unanswered: [], searched: [] };

const BATCH = 500;

/** A type that inherits may have any member. */
const inherits = (code: string, type: string): boolean =>
  new RegExp(`(?:class|struct|interface) ${type}\\b[^\\n{]*?(?:extends|\\(\\s*\\w|: *\\w| < )`).test(code);

export function answers(source: Source, question: CodeQuestion): boolean {
  const { verb, name, value, owner, inTests } = question;
  if (owner) {
    const code = source.bareCode();
    return wordPattern([owner]).test(code) && (wordPattern([name]).test(code) || inherits(code, owner));
  }
  if (!inTests && isTestOrExample(source.path))
    return verb === "mentions" && source.definitions().some((one) => one.name === name && one.major);
  if (verb === "mentions") return wordPattern([name]).test(source.bareCode());
  if (verb === "quotes")
    return (
      !source.language.data && new RegExp(`["'\`]/?${escapeRegExp(name)}["'\`/]`).test(source.bareCode())
    );
  return source.definitions().some((definition) => {
    if (definition.name !== name) return false;
    if (verb === "defines" || definition.value === undefined) return verb === "defines";
    const literal = literalOf(definition.value);
    return verb === "sets" ? literal !== undefined : literal === undefined || literal === value;
  });
}

export const questionKey = (question: CodeQuestion): string => JSON.stringify(question);

const idOf = ({ path, blob }: FileVersion): string => blob.slice(0, 16) + path;

/** Asks each file in turn, until all questions have an answer. False if some file could not be read. */
async function scan(
  reader: SourceReader,
  batches: readonly (readonly FileVersion[])[],
  keys: readonly string[],
  found: Answers["found"],
): Promise<boolean> {
  let isWhole = true;
  for (const files of batches) {
    const open = keys
      .filter((key) => !found[key])
      .map((key) => ({ key, ...(JSON.parse(key) as CodeQuestion) }));
    if (open.length === 0) break;
    const byName = groupBy(open, ({ name, owner }) => owner ?? name);
    const anyName = wordPattern(byName.keys(), "g");
    (await reader.read(files)).forEach((source, at) => {
      if (source === "absent") isWhole = false;
      if (typeof source !== "object") return;
      for (const name of new Set(source.text.match(anyName))) {
        for (const question of byName.get(name) ?? [])
          if (!found[question.key] && answers(source, question))
            found[question.key] = files[at] as FileVersion;
      }
    });
  }
  return isWhole;
}

/**
 * Answers questions of a tree, and reads only the files that earlier answers leave in doubt, `likely` ones first.
 * Undefined if a partial clone lacks some file, since a no would then mean nothing.
 */
export async function searchCode(
  reader: SourceReader,
  tree: CodeTree,
  questions: readonly CodeQuestion[],
  likely: ReadonlySet<string>,
  earlier: Answers,
): Promise<Answers | undefined> {
  const found = Object.fromEntries(
    Object.entries(earlier.found).filter(([, { path, blob }]) => tree.blob(path) === blob),
  );
  const open = [...new Set(questions.map(questionKey))].filter((key) => !found[key]);
  if (open.length === 0) return earlier;
  const files = tree
    .paths()
    .flatMap((path) => (languageOf(path) ? { path, blob: tree.blob(path) ?? "" } : []));
  const [searched, unanswered] = [new Set(earlier.searched), new Set(earlier.unanswered)];
  const inBatches = (all: readonly FileVersion[]): FileVersion[][] => {
    const rest = all.filter(({ path }) => !likely.has(path));
    const groups = [all.filter(({ path }) => likely.has(path)), rest];
    return groups.flatMap((group) =>
      Array.from({ length: Math.ceil(group.length / BATCH) }, (_, at) =>
        group.slice(at * BATCH, (at + 1) * BATCH),
      ),
    );
  };
  const fresh = open.filter((key) => !unanswered.has(key));
  const changed = files.filter((file) => !searched.has(idOf(file)));
  if (fresh.length === 0 && changed.length === 0) return earlier;
  if (!(await scan(reader, inBatches(files), fresh, found))) return undefined;
  if (!(await scan(reader, inBatches(changed), [...unanswered], found))) return undefined;
  return {
    found,
    unanswered: [...unanswered, ...fresh].filter((key) => !found[key]),
    searched: files.map(idOf),
  };
}
