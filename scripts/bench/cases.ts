import { readFileSync } from "node:fs";

/** A line of a queries.jsonl. */
export interface Case {
  readonly query: string;
  /** Paths in the folder. */
  readonly relevant: readonly string[];
  /** A note to drop from the results, such as the one that the query was taken from. */
  readonly exclude?: string;
  /** A phrase that a snippet of a relevant note must hold to answer the query. */
  readonly answer?: string;
}

export const linesOf = (path: string): string[] =>
  readFileSync(path, "utf8")
    .split(/\r?\n/)
    .filter((line) => line.trim());

export const casesIn = (path: string): Case[] => linesOf(path).map((line) => JSON.parse(line) as Case);

export const mean = (values: readonly number[]): number =>
  Number((values.reduce((a, b) => a + b, 0) / values.length).toFixed(3));
