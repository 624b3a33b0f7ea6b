import type { Facts } from "../notes/note.ts";
import { readFacts } from "../notes/read.ts";
import { satteriParser } from "./satteri.ts";

export const factsOf = (path: string, bytes: Buffer): Facts =>
  readFacts(path, bytes.toString(), satteriParser);
