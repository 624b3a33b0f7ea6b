import Fuse from "fuse.js";

/** The names most like a mistyped one, best first.  */
export const nearestNames = (typed: string, names: readonly string[], limit = 3): string[] =>
  new Fuse(names, { threshold: 0.35, ignoreLocation: true })
    .search(typed.slice(0, 64), { limit })
    .map(({ item }) => item);
