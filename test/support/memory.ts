import { posix } from "node:path";
import { isNote } from "../../src/notes/note.ts";
import { readFacts } from "../../src/notes/read.ts";
import { DEFAULT_CONFIG } from "../../src/scripture/config/config.ts";
import { buildScripture } from "../../src/scripture/scripture.ts";
import { satteriParser } from "../../src/store/satteri.ts";

/**
 * A workspace over `files`, in the folder vault/ of a repository with no commit. A path that starts with ../ is
 * code. After `writes` writes it fails, as if its process had been killed.
 */
export function inMemory(given, writes = Infinity) {
  const files = { ...given };
  const spend = () => {
    if (writes-- <= 0) throw new Error("killed");
  };
  function now() {
    const texts = { ...files };
    const inVault = Object.keys(texts).filter((path) => !path.startsWith("../"));
    const absolute = (path) => posix.resolve("/up/repo/vault", path) + "/";
    return buildScripture({
      config: DEFAULT_CONFIG,
      prefix: "vault/",
      files: inVault,
      notes: inVault.filter(isNote).map((path) => ({ path, ...readFacts(path, texts[path], satteriParser) })),
      text: (path) => texts[path],
      exists: (path) =>
        absolute(path).startsWith("/up/repo/")
          ? Object.keys(texts).some((other) => absolute(other).startsWith(absolute(path)))
          : undefined,
    });
  }
  return {
    files,
    read: now,
    parser: satteriParser,
    scripture: async () => now(),
    pending: async () => ({ after: now() }),
    async update(path, edit) {
      spend();
      files[path] = edit(files[path]);
    },
    async move(from, to) {
      spend();
      files[to] = files[from];
      delete files[from];
    },
  };
}
