import { isNote } from "../notes/note.ts";
import { NOT_A_SECRET, REDACTED, secretsAdded, secretsNamed } from "../notes/secrets.ts";
import { lineFinder } from "../notes/source.ts";
import { vaultPathOf } from "../scripture/scripture.ts";
import { pathBefore } from "./judging/identity.ts";
import type { Change, Rule } from "./rule.ts";

export interface EditedText {
  readonly path: string;
  /** Empty for a new note. */
  readonly old: string;
  readonly text: string;
}

/** The notes that a change adds or edits, with those that the settings ignore. */
export function* editedTexts(change: Change): Iterable<EditedText> {
  const { before, after, touched } = change;
  const paths = [...touched].map((path) => vaultPathOf(after, path)).filter(isNote);
  if (paths.length === 0 || before === after) return;
  const files = new Set(after.files);
  for (const path of paths.filter((one) => files.has(one)))
    yield { path, old: before?.text(pathBefore(change, path)) ?? "", text: after.text(path) };
}

export const secret: Rule = {
  name: "secret",
  level: "error",
  summary: `A note or its name gains a token, a private key or a URL's password. A false alarm passes when its line, or the line above, says \`${NOT_A_SECRET}\`. See [Secrets](secrets.md).`,
  example: {
    before: { "Staging.md": "" },
    // In two parts, so that no scanner takes this file for a leak.
    wrong: { "Staging.md": ["Connect to postgres://app", "MADE-UP@db.example.com/shop\n"].join(":") },
    right: { "Staging.md": "Connect to postgres://app:$DB_PASSWORD@db.example.com/shop\n" },
  },
  alwaysJudged: true,
  *change(change) {
    for (const { path, old, text } of editedTexts(change)) {
      const inName = secretsAdded(old && pathBefore(change, path), path);
      if (inName.length > 0) {
        const message = `Its name holds ${secretsNamed(inName)}. Rename it with \`nw-kb mv\`.`;
        yield { path, line: 1, message, key: "name" };
      }
      const lineAt = lineFinder(text);
      for (const found of secretsAdded(old, text)) {
        const message = `This line gains ${secretsNamed([found])}. Replace it with ${REDACTED}, or say where it is kept. If it is a false alarm, add <!-- ${NOT_A_SECRET} --> to the line.`;
        yield { path, line: lineAt(found.start), message, key: found.kind };
      }
    }
  },
};
