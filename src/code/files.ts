import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { git, readBlobs, OFFLINE, unlessFetching } from "../git/git.ts";
import { languageOf } from "./languages.ts";
import { LARGEST_SOURCE, readSource, type Source } from "./source.ts";
import { keyBy } from "../notes/group.ts";

/** One version of a file, by its path from the repository's root. */
export interface FileVersion {
  readonly path: string;
  readonly blob: string;
}

/** In order. Undefined for a file that is no source, or is too large; "absent" for one that a partial clone lacks. */
type Read = (files: readonly FileVersion[]) => Promise<(Source | "absent" | undefined)[]>;

export interface SourceReader {
  readonly read: Read;
  /** Reads these, and remembers them. The function that it returns finds one, if that is source. */
  readonly load: (files: readonly Partial<FileVersion>[]) => Promise<FindSource>;
}

export type FindSource = (path: string, blob: string | undefined) => Source | undefined;

async function sizesOf(root: string, blobs: readonly string[]): Promise<Map<string, number>> {
  if (blobs.length === 0) return new Map();
  const options = { input: `${blobs.join("\n")}\n`, env: OFFLINE };
  const listing = await git(root, ["cat-file", "--batch-check", "--buffer"], options).catch(unlessFetching);
  return new Map(
    [...(listing ?? "").matchAll(/^(\w+) blob (\d+)$/gm)].map(([, id = "", size]) => [id, Number(size)]),
  );
}

function fromDisk(root: string, path: string): Source | "absent" | undefined {
  try {
    const stats = statSync(join(root, path));
    const isSmallFile = stats.isFile() && stats.size <= LARGEST_SOURCE;
    return isSmallFile ? readSource(path, readFileSync(join(root, path), "utf8")) : undefined;
  } catch {
    return "absent";
  }
}

/** Reads from git, or from the working tree where git has not stored a file yet. */
export const fromRepository =
  (root: string): Read =>
  async (files) => {
    const sizes = await sizesOf(root, [...new Set(files.map(({ blob }) => blob))]);
    const small = [...sizes].filter(([, size]) => size <= LARGEST_SOURCE).map(([blob]) => blob);
    const blobs = await readBlobs(root, small);
    return files.map(({ path, blob }) => {
      if (!sizes.has(blob)) return fromDisk(root, path);
      const bytes = blobs.get(blob);
      return bytes && readSource(path, bytes.toString());
    });
  };

export function openSourceReader(fetch: Read): SourceReader {
  const known = new Map<string, Source | "absent" | undefined>();
  const keyOf = ({ path, blob }: FileVersion): string => blob + path;

  async function read(files: readonly FileVersion[]) {
    const unread = [
      ...keyBy(
        files.filter((file) => !known.has(keyOf(file)) && languageOf(file.path)),
        keyOf,
      ),
    ];
    const sources = unread.length > 0 ? await fetch(unread.map(([, file]) => file)) : [];
    const fetched = new Map(unread.map(([key], at) => [key, sources[at]]));
    return files.map((file) => fetched.get(keyOf(file)) ?? known.get(keyOf(file)));
  }

  async function load(given: readonly Partial<FileVersion>[]): Promise<FindSource> {
    const files = given.filter((file): file is FileVersion => !!file.path && !!file.blob);
    const sources = await read(files);
    files.forEach((file, at) => known.set(keyOf(file), sources[at]));
    return (path, blob) => {
      const source = blob === undefined ? undefined : known.get(keyOf({ path, blob }));
      return source === "absent" ? undefined : source;
    };
  }

  return { read, load };
}
