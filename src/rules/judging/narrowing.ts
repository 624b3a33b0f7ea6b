import { fetched, type Note } from "../../notes/note.ts";
import { derived } from "../../notes/remember.ts";
import type { Scripture, TypedNote } from "../../scripture/scripture.ts";
import type { Complaint } from "../rule.ts";
import { editedPaths } from "./difference.ts";
import { changedKeys, haveSameSettings, openView, type Part, type View } from "./view.ts";

/** Its message may draw on the whole vault, since the wording decides nothing. It is made only if it is shown. */
export type CheckComplaint = Omit<Complaint, "message"> & {
  readonly message: string | ((scripture: Scripture) => string);
};

export const messageIn = (scripture: Scripture, { message }: CheckComplaint): string =>
  typeof message === "string" ? message : message(scripture);

interface Subject {
  readonly path: string;
}

/** Judges one state of the vault, a subject at a time, and sees only that subject and the parts that it names. */
export interface Check {
  readonly parts: readonly Part[];
  readonly subjects: (scripture: Scripture) => readonly Subject[];
  readonly subjectAt: (scripture: Scripture, path: string) => Subject | undefined;
  readonly complain: (subject: Subject, view: View<Part>) => Iterable<CheckComplaint>;
}

const checkOf =
  <Kind extends Subject>(
    subjects: (vault: Scripture) => readonly Kind[],
    subjectAt: (vault: Scripture, path: string) => Kind | undefined,
  ) =>
  <Parts extends Part = never>(
    parts: readonly Parts[],
    complain: (subject: Kind, view: View<Parts>) => Iterable<CheckComplaint>,
  ): Check => ({ parts, subjects, subjectAt, complain: complain as unknown as Check["complain"] });

export const eachNote = checkOf<Note>(
  derived(({ notes }) => notes.map(fetched)),
  (vault, path) => {
    const note = vault.noteAt(path);
    return note && fetched(note);
  },
);

export const eachTypedNote = checkOf<TypedNote>(
  ({ typed }) => typed(),
  (vault, path) => vault.typedAt(path),
);

const VAULT: Subject = { path: "" };

/** A check that runs once, for what no single note shows. */
export const wholeVault = checkOf(
  () => [VAULT],
  (_, path) => (path === VAULT.path ? VAULT : undefined),
);

/** For each key, the subjects that have looked it up. */
type Readers = Map<string, Set<string>>;

/** A scripture hands these on to the next, so a run of commits makes one pass over the vault, not one each. */
const readersIn = derived<Scripture, Map<Check, Readers>>(() => new Map());

/** What a check says of these subjects. Their lookups are added to `readers`. */
export function runCheck(
  check: Check,
  scripture: Scripture,
  subjects = check.subjects(scripture),
  readers?: Readers,
): CheckComplaint[] {
  let path = "";
  const record = (key: string) => readers?.get(key)?.add(path) ?? readers?.set(key, new Set([path]));
  const view = openView(scripture, check.parts, readers && record);
  const complaints: CheckComplaint[] = [];
  for (const subject of subjects) {
    path = subject.path;
    for (const complaint of check.complain(subject, view)) complaints.push(complaint);
  }
  return complaints;
}

/**
 * What a check says after a change and before it, leaving out the subjects of which it must say the same: those that
 * were not edited, and whose lookups all get the same answers.
 */
export function runNarrowed(check: Check, before: Scripture, after: Scripture) {
  if (!haveSameSettings(before, after))
    return { now: runCheck(check, after), earlier: () => runCheck(check, before) };
  const keys = changedKeys(before, after, check.parts);
  let readers = readersIn(before).get(check);
  if (!readers && keys.size > 0) {
    // One pass over the whole vault records which note looks up what. If it finds nothing wrong, there is no more to do.
    readersIn(after).set(check, (readers = new Map<string, Set<string>>()));
    const all = runCheck(check, after, undefined, readers);
    if (all.length === 0) return { now: all, earlier: () => runCheck(check, before) };
  }
  const affected = [...keys].flatMap((key) => [...(readers?.get(key) ?? [])]);
  const paths = [...new Set([...editedPaths(before, after), ...affected])];
  const subjectsIn = (vault: Scripture) => paths.flatMap((path) => check.subjectAt(vault, path) ?? []);
  const now = runCheck(check, after, subjectsIn(after), readers);
  if (readers) readersIn(after).set(check, readers);
  return { now, earlier: () => runCheck(check, before, subjectsIn(before)) };
}
