import type { Citation } from "../notes/note.ts";
import { looksLikeCode, partsOf } from "../scripture/citations.ts";
import { changedFileOf } from "./cited-paths.ts";
import type { Definition } from "./definitions.ts";
import {
  type Falsehood,
  MOST_VERSIONS,
  NO_SEARCH,
  type RemovalIndex,
  type Suspicion,
  versionsOf,
} from "./suspicion.ts";
import type { FindSource } from "./files.ts";
import { isTestOrExample } from "./languages.ts";
import type { Removal } from "./removals.ts";
import { renameOf } from "./renames.ts";
import { answers, type CodeQuestion } from "./search.ts";
import { type Source, wordPattern } from "./source.ts";
import { literalOf } from "./values.ts";

const looksLikeType = (name: string): boolean => /^[A-Z].*[a-z]/.test(name);

/** The newest removal whose earlier version has a definition of this name that passes the test. */
const lastTrue = (
  removals: readonly Removal[],
  name: string,
  find: FindSource,
  test: (definition: Definition, source: Source) => boolean,
): Removal | undefined =>
  removals.find(({ path, old }) => {
    const source = find(path, old);
    return source?.definitions().some((definition) => definition.name === name && test(definition, source));
  });

/** The citation with the name's successor, if the change that took the name shows one and today's file has it. */
function renamed(
  { text, path = "" }: Citation,
  name: string,
  removal: Removal,
  find: FindSource,
  { tree }: RemovalIndex,
) {
  const home = removal.movedTo ?? removal.path;
  const [before, after, today] = [
    find(removal.path, removal.old),
    find(home, removal.blob),
    find(home, tree.blob(home)),
  ];
  const rename = before && after && renameOf(name, before, after);
  if (!rename || !today || !answers(today, { verb: "defines", name: rename.name, inTests: true }))
    return undefined;
  const start = text.indexOf(path) + path.length;
  const rest = text.slice(start).replace(wordPattern([name]), () => rename.name);
  return { text: text.slice(0, start) + rest, certain: rename.certain };
}

const filesOf = (removals: readonly Removal[], { tree }: RemovalIndex) =>
  removals.flatMap((removal) => {
    const home = removal.movedTo ?? removal.path;
    return [...versionsOf(removal), { path: home, blob: tree.blob(home) }];
  });

/** The removals that may have taken the name that a note means. A test's names count only if they say that they are. */
function removalsOf(name: string, removed: RemovalIndex): readonly Removal[] {
  const isOfTests = /test|mock|fake|bench/i.test(name);
  return removed
    .ofName(name)
    .filter(({ path }) => isOfTests || !isTestOrExample(path))
    .slice(0, MOST_VERSIONS);
}

/** `heat_up`, or `Oven::heat_up` with its `owner`: no file has it any more. */
function suspectWord(
  citation: Citation,
  name: string,
  owner: string | undefined,
  removed: RemovalIndex,
): Suspicion[] {
  const removals = removalsOf(name, removed);
  if (removals.length === 0 || (citation.form === "block" && !looksLikeCode(name))) return [];
  const inTests = removals.some(({ path }) => isTestOrExample(path));
  const anywhere: CodeQuestion = { verb: "mentions", name, inTests };
  const inOwner: CodeQuestion = owner && looksLikeType(owner) ? { ...anywhere, owner } : anywhere;
  const ownerExists: CodeQuestion = { ...anywhere, name: inOwner.owner ?? name };
  const isMeant = ({ major }: Definition, { path, text }: Source): boolean =>
    owner
      ? wordPattern([owner], "i").test(`${path} ${text}`) &&
        (major || looksLikeCode(name) || looksLikeType(owner))
      : looksLikeCode(name) || (major && (/^[A-Z]/.test(name) || citation.text.includes("(")));
  return [
    {
      questions: [anywhere, inOwner, ownerExists],
      remains: (answerTo) => !answerTo(anywhere) || (!answerTo(inOwner) && !!answerTo(ownerExists)),
      files: () => filesOf(removals, removed),
      decide(find, answerTo) {
        const removal = lastTrue(removals, name, find, isMeant);
        const reason = answerTo(anywhere) ? `is gone from ${owner ?? ""}` : "is gone from the code";
        return (
          removal && {
            kind: "broken",
            reason,
            removal,
            instead: renamed(citation, name, removal, find, removed),
          }
        );
      },
    },
  ];
}

/** `src/oven.c#heat_up`: the file no longer has it, or only uses what is now defined in another. */
function suspectNameInFile(
  citation: Citation,
  name: string,
  from: string,
  removed: RemovalIndex,
): Suspicion[] {
  const path = changedFileOf(citation, from, removed);
  const removals = removed.ofName(name).filter((removal) => (removal.movedTo ?? removal.path) === path);
  if (!path || removals.length === 0) return [];
  const defined: CodeQuestion = { verb: "defines", name, inTests: isTestOrExample(path) };
  const decide: Suspicion["decide"] = (find, answerTo): Falsehood | undefined => {
    const today = find(path, removed.tree.blob(path));
    const removal = lastTrue(removals, name, find, () => true);
    if (!today || !removal || answers(today, defined)) return undefined;
    const home = answerTo(defined)?.path;
    const isUsed = answers(today, { ...defined, verb: "mentions" });
    // Another file's definition says that this one has moved, but only if the name is unlikely to occur twice.
    const hasMoved = home !== undefined && looksLikeCode(name);
    if (isUsed && !hasMoved) return undefined;
    const moved = hasMoved
      ? { text: citation.text.replace(citation.path ?? "", () => home), certain: false }
      : undefined;
    const instead =
      renamed(citation, name, removal, find, removed) ?? (citation.form === "link" ? undefined : moved);
    return { kind: "broken", reason: `is gone from ${path}`, removal, instead };
  };
  return [{ ...NO_SEARCH, questions: [defined], files: () => filesOf(removals, removed), decide }];
}

/** `MAX_TRAYS = 4`: the code once said so, and now every definition plainly says otherwise. */
function suspectValue(name: string, written: string, removed: RemovalIndex): Suspicion[] {
  const removals = removalsOf(name, removed);
  if (removals.length === 0) return [];
  const value = literalOf(written) ?? written;
  const allowed: CodeQuestion = { verb: "allows", name, value, inTests: false };
  const set: CodeQuestion = { verb: "sets", name, inTests: false };
  return [
    {
      questions: [allowed, set],
      remains: (answerTo) => !answerTo(allowed) && !!answerTo(set),
      files: (answerTo) => [answerTo(set) ?? {}, ...removals.flatMap(versionsOf)],
      decide(find, answerTo) {
        const isMeant = (old: Definition): boolean =>
          (old.major || looksLikeCode(name) || /^[A-Z]/.test(name)) && literalOf(old.value ?? "") === value;
        const removal = lastTrue(removals, name, find, isMeant);
        const { path = "", blob } = answerTo(set) ?? {};
        const now = find(path, blob)
          ?.definitions()
          .find((one) => one.name === name && one.value)?.value;
        return (
          removal && {
            kind: "outdated",
            reason: `no longer matches the code: the note says ${written}, but ${path} says ${now ?? ""}`,
            removal,
          }
        );
      },
    },
  ];
}

export function suspectName(citation: Citation, from: string, removed: RemovalIndex): Suspicion[] {
  if (!citation.name) return [];
  const [name = "", owner] = partsOf(citation.name).reverse();
  if (citation.path) return suspectNameInFile(citation, name, from, removed);
  return [
    ...suspectWord(citation, name, owner, removed),
    ...(owner && looksLikeType(owner) ? suspectWord(citation, owner, undefined, removed) : []),
    ...(citation.value ? suspectValue(name, citation.value, removed) : []),
  ];
}
