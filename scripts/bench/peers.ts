import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Operation } from "./operations.ts";
import type { Subject } from "./subject.ts";

/** The shell commands that start other tools. */
export interface Peers {
  readonly lychee?: string;
  readonly qmd?: string;
}

/** The same work by other tools, on the same notes. */
export function peerOperations({ root, env, words }: Subject, { lychee, qmd }: Peers): Operation[] {
  const links = "--offline --no-progress --include-fragments --include-wikilinks";
  const script = (name: string, line: string, more?: Partial<Operation>): Operation => ({
    name,
    program: "sh",
    args: ["-c", line, "sh", words, join(root, "vault")],
    ...more,
  });
  function dropIndex(): void {
    for (const folder of [".cache/qmd", ".config/qmd"])
      rmSync(join(env.HOME, folder), { recursive: true, force: true });
  }
  // lychee exits with 2 when it finds broken links. qmd's `search` is by keywords, and needs no model.
  return [
    ...(lychee
      ? [script("lychee: check", `${lychee} ${links} --base-url "$2" "$2" || [ $? = 2 ] || exit 3`)]
      : []),
    ...(qmd
      ? [
          script("qmd: first index", `${qmd} collection add "$2" --name vault || exit 3`, {
            cold: true,
            before: dropIndex,
          }),
          script("qmd: query", `${qmd} update && ${qmd} search "$1" || exit 3`),
          script("qmd: query, with no edit", `${qmd} search "$1" || exit 3`, { before: () => undefined }),
        ]
      : []),
  ];
}
