// Reads a note as other lines of work hold it, and decides which version counts.
import { join, posix } from "node:path";
import { readNamedFiles } from "../../git/filters.ts";
import { mergeBase } from "../../git/git.ts";
import { readProperties } from "../../notes/frontmatter.ts";
import { type Heading, isMarkdown, NO_FACTS } from "../../notes/note.ts";
import { once } from "../../notes/remember.ts";
import { bodyOf, FENCED_CODE, withoutComments } from "../../notes/sections.ts";
import type { Config } from "../../scripture/config/config.ts";
import { statusOf, valuesOf, withStatus } from "../../scripture/properties.ts";
import { type BareScripture, typedNote, type TypedNote, withNotes } from "../../scripture/scripture.ts";
import { namesIn, readIfPresent, statOf, isFile } from "../../system/disk.ts";
import type { Place } from "../place.ts";
import { type LineOfWork, worktreeLine } from "./lines.ts";

/** A note as one line of work holds it. */
export interface NoteVersion<Line extends LineOfWork = LineOfWork> {
  readonly line: Line;
  readonly path: string;
  readonly text: string;
  /** Its properties, without its body. Missing if it has no type. */
  readonly note?: TypedNote;
}

/** The worktree that other lines are compared with. */
export interface Base<Part extends BareScripture = BareScripture> {
  readonly place: Place;
  readonly scripture: Part;
}

export const textIn = (vault: string, path: string): string | undefined =>
  isFile(join(vault, path)) ? readIfPresent(join(vault, path)) : undefined;

/** The first H1, which is the title of a note whose properties give none. */
function titleHeading(text: string): Heading[] {
  const prose = withoutComments(bodyOf(text)).replace(new RegExp(FENCED_CODE, "gm"), "");
  const [, marked, underlined] =
    /^ {0,3}(?:#[ \t]+(.+?)(?:[ \t]+#+)?|(\S.*)\r?\n=+)[ \t]*$/m.exec(prose) ?? [];
  const heading = marked ?? underlined;
  return heading ? [{ heading, level: 1, line: 1 }] : [];
}

/** A note with its properties and its title alone, which needs no Markdown parser. */
export function propertiesOnly(config: Config, path: string, text = ""): TypedNote | undefined {
  const { frontmatter, propertyLines, links, faults } = readProperties(text);
  const headings = frontmatter.title ? [] : titleHeading(text);
  return typedNote(config, { ...NO_FACTS, path, frontmatter, propertyLines, links, faults, headings });
}

/** Git may check a file out with other line endings than it stores. */
export const isSameText = (one?: string, other?: string): boolean =>
  one === other || one?.replaceAll("\r\n", "\n") === other?.replaceAll("\r\n", "\n");

const textAt = ({ scripture }: Base, path: string): string | undefined =>
  scripture.noteAt(path) && scripture.text(path);

export const folderOf = ({ config }: BareScripture, type: string): string =>
  config.schema[type]?.folder ?? "";

/** The paths of the base's notes of a type, and of all that other lines keep in that type's folder. */
export function pathsOfType({ scripture }: Base, lines: readonly LineOfWork[], type: string): string[] {
  const folder = folderOf(scripture, type);
  const filed = lines.flatMap((line) =>
    line.place
      ? namesIn(join(line.place.vault, folder)).map((name) => posix.join(folder, name))
      : [...line.touched].filter((path) => path.startsWith(folder)),
  );
  return [...scripture.ofType(type).map(({ path }) => path), ...filed.filter(isMarkdown)];
}

/** The versions of these notes that differ from the base's. Starts no process unless a line is a branch. */
export async function readVersions<Line extends LineOfWork>(
  base: Base,
  lines: readonly Line[],
  paths: readonly string[],
): Promise<NoteVersion<Line>[]> {
  const wanted = [...new Set(paths)];
  const objectOf = (tip: string, path: string): string => `${tip}:${base.place.prefix}${path}`;
  const blobs = await readNamedFiles(
    base.place.repo,
    lines.flatMap((line: LineOfWork) =>
      line.place ? [] : wanted.filter((path) => line.touched.has(path)).map((it) => objectOf(line.tip, it)),
    ),
  );
  return (lines.length > 0 ? wanted : []).flatMap((path) => {
    const own = once(() => textAt(base, path));
    return lines.flatMap((line) => {
      const text = line.place
        ? textIn(line.place.vault, path)
        : (line.texts?.get(base.place.prefix + path) ?? blobs.get(objectOf(line.tip, path))?.toString());
      if (text === undefined || isSameText(text, own())) return [];
      return { line, path, text, note: propertiesOnly(base.scripture.config, path, text) };
    });
  });
}

const stateOf = (note?: TypedNote): string =>
  note ? [statusOf(note), valuesOf(note, "owner"), valuesOf(note, "answer")].join("\n") : "";

const isSettled = withStatus("answered", "accepted", "rejected", "superseded", "done", "dropped");
const isStarted = withStatus("doing", "active");

/** How far a line has taken a note since the fork. 0 if its status, owner and answer are as they were. */
function progressOf(note: TypedNote | undefined, atFork: TypedNote | undefined): number {
  if (!note || stateOf(note) === stateOf(atFork)) return 0;
  return isSettled(note) ? 3 : isStarted(note) ? 2 : 1;
}

interface Contender extends NoteVersion {
  readonly progress: number;
}

/** The last commit that a line shares with the HEAD of `place`, if git knows of one. */
export async function forkOf({ repo }: Place, line: LineOfWork): Promise<string | undefined> {
  if (!line.place && line.fork) return line.fork;
  return repo && line.tip ? mergeBase(repo.root, "HEAD", line.tip).catch(() => undefined) : undefined;
}

const writtenAt = ({ line, path }: NoteVersion): number =>
  line.place ? (statOf(join(line.place.vault, path))?.mtimeMs ?? 0) : line.time;

/** The version that got further wins, then the later one. Of two that are equal, the first written is the original. */
function beats(one: Contender, other: Contender): boolean {
  if (one.progress !== other.progress) return one.progress > other.progress;
  if (!one.line.place !== !other.line.place) return !other.line.place;
  const age = writtenAt(one) - writtenAt(other);
  return isSameText(one.text, other.text) ? age < 0 : age > 0;
}

export interface ComparedVersions<Line extends LineOfWork> {
  /** The versions that their line changed after it forked from the base. The others only lag behind. */
  readonly changed: readonly NoteVersion<Line>[];
  /** By path, the one that counts, where that is not the base's own. */
  readonly counting: ReadonlyMap<string, NoteVersion<Line>>;
}

/** The one rule for which version of a note counts. Starts no process if there are no versions. */
export async function compareVersions<Line extends LineOfWork>(
  base: Base,
  versions: readonly NoteVersion<Line>[],
): Promise<ComparedVersions<Line>> {
  const { place, scripture } = base;
  const lines = [...new Set<LineOfWork>(versions.map(({ line }) => line))];
  const forks = new Map(await Promise.all(lines.map(async (it) => [it, await forkOf(place, it)] as const)));
  const objectOf = ({ line, path }: NoteVersion): string => `${forks.get(line) ?? ""}:${place.prefix}${path}`;
  const blobs = await readNamedFiles(
    place.repo,
    versions.filter(({ line }) => forks.get(line)).map(objectOf),
  );
  const changed: NoteVersion<Line>[] = [];
  const counting = new Map<string, Contender & NoteVersion<Line>>();
  for (const version of versions) {
    const { path } = version;
    const [forkText, text] = [blobs.get(objectOf(version))?.toString(), textAt(base, path)];
    if (isSameText(version.text, forkText)) continue;
    changed.push(version);
    const atFork = propertiesOnly(scripture.config, path, forkText);
    const contender = { ...version, progress: progressOf(version.note, atFork) };
    const own = text !== undefined &&
      !isSameText(text, forkText) && {
        line: worktreeLine(place),
        path,
        text,
        progress: progressOf(scripture.typedAt(path), atFork),
      };
    if ([own, counting.get(path)].every((rival) => !rival || beats(contender, rival)))
      counting.set(path, contender);
  }
  return { changed, counting };
}

/** The scripture with these versions in place of its own. They bring their properties and text, but no parsed body. */
export function withVersions<Part extends BareScripture>(
  scripture: Part,
  versions: Iterable<NoteVersion>,
): Part {
  const all = [...versions];
  const notes = all.flatMap(({ note }) => note?.note ?? []);
  const texts = new Map(all.map(({ path, text }) => [path, text]));
  return notes.length > 0 ? withNotes(scripture, notes, texts) : scripture;
}

/** The base's scripture, in which each note of these types is the version that counts. */
export async function acrossLines<Part extends BareScripture>(
  base: Base<Part>,
  lines: readonly LineOfWork[],
  ...types: string[]
): Promise<Part> {
  const paths = types.flatMap((type) => pathsOfType(base, lines, type));
  const versions = await readVersions(base, lines, paths);
  const ofType = versions.filter(({ note }) => note && types.includes(note.type));
  return withVersions(base.scripture, (await compareVersions(base, ofType)).counting.values());
}
