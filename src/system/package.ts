import { join } from "node:path";

/** A file that ships with nw-kb, by its path in the package. Every built file lies directly in dist/. */
export const shipped = (path: string): string => join(import.meta.dirname, "..", path);
