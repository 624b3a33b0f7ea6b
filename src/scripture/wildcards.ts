// Most globs name a folder and need no library, so the command's build keeps this file in a chunk of its own.
import picomatch from "picomatch";

export const wildcardMatcher = (globs: string[]): ((path: string) => boolean) =>
  picomatch(globs, { dot: true });
